/* Making arrays and rearranging them. All but a large join wait until they are evaluated. */
#pragma once

#include <af/array.h>
#include <af/defines.h>

#ifdef __cplusplus
namespace af {

/// One value throughout. It takes no memory until it is evaluated.
template <typename T>
AFAPI array constant(T value, const dim4& dims,
                     dtype type = static_cast<dtype>(dtype_traits<T>::ctype));
template <typename T>
AFAPI array constant(T value, dim_t d0, dtype type = static_cast<dtype>(dtype_traits<T>::ctype));
template <typename T>
AFAPI array constant(T value, dim_t d0, dim_t d1,
                     dtype type = static_cast<dtype>(dtype_traits<T>::ctype));
template <typename T>
AFAPI array constant(T value, dim_t d0, dim_t d1, dim_t d2,
                     dtype type = static_cast<dtype>(dtype_traits<T>::ctype));
template <typename T>
AFAPI array constant(T value, dim_t d0, dim_t d1, dim_t d2, dim_t d3,
                     dtype type = static_cast<dtype>(dtype_traits<T>::ctype));

/// Ones on the diagonal of each matrix. One extent gives a column.
AFAPI array identity(const dim4& dims, dtype type = f32);
AFAPI array identity(dim_t d0, dtype type = f32);
AFAPI array identity(dim_t d0, dim_t d1, dtype type = f32);
AFAPI array identity(dim_t d0, dim_t d1, dim_t d2, dtype type = f32);
AFAPI array identity(dim_t d0, dim_t d1, dim_t d2, dim_t d3, dtype type = f32);

/// Each element's index along `axis`; by default axis 0.
AFAPI array range(const dim4& dims, int axis = -1, dtype type = f32);
AFAPI array range(dim_t d0, dim_t d1 = 1, dim_t d2 = 1, dim_t d3 = 1, int axis = -1,
                  dtype type = f32);

/// Counts from zero through `dims`, and then repeats that block.
AFAPI array iota(const dim4& dims, const dim4& repeats = dim4(1), dtype type = f32);

/// Repeats `x` along each axis.
AFAPI array tile(const array& x, const dim4& repeats);
AFAPI array tile(const array& x, unsigned r0, unsigned r1 = 1, unsigned r2 = 1, unsigned r3 = 1);

/// Each argument names the axis of `x` that takes that place.
AFAPI array reorder(const array& x, unsigned a0, unsigned a1 = 1, unsigned a2 = 2, unsigned a3 = 3);

/// The same elements in the same order, under another shape.
AFAPI array moddims(const array& x, const dim4& dims);
AFAPI array moddims(const array& x, dim_t d0, dim_t d1 = 1, dim_t d2 = 1, dim_t d3 = 1);
AFAPI array moddims(const array& x, unsigned rank, const dim_t* dims);

/// All the elements, as a column.
AFAPI array flat(const array& x);

/// Reverses one axis.
AFAPI array flip(const array& x, unsigned axis);

/// Empty arrays are left out. The others have one type, and differ only along `axis`.
AFAPI array join(int axis, const array& first, const array& second);
AFAPI array join(int axis, const array& first, const array& second, const array& third);
AFAPI array join(int axis, const array& first, const array& second, const array& third,
                 const array& fourth);

/// Moves elements up each axis; those that leave come in at the other end.
AFAPI array shift(const array& x, int by0, int by1 = 0, int by2 = 0, int by3 = 0);

/// The widths are for all four axes, so write `dim4(1, 1, 0, 0)`. AF_PAD_SYM repeats the edge.
AFAPI array pad(const array& x, const dim4& before, const dim4& after, borderType border);

/// Takes a diagonal of each matrix, or makes a matrix from each column. A positive `offset` lies
/// above the main diagonal.
AFAPI array diag(const array& x, int offset = 0, bool extract = true);

/// A triangle of each matrix, with zeros for the rest.
AFAPI array lower(const array& x, bool has_unit_diagonal = false);
AFAPI array upper(const array& x, bool has_unit_diagonal = false);

/// `then` where the condition is true, else `otherwise`. A scalar takes the type of the other
/// choice.
AFAPI array select(const array& condition, const array& then, const array& otherwise);
AFAPI array select(const array& condition, const array& then, const double& otherwise);
AFAPI array select(const array& condition, const double& then, const array& otherwise);
AFAPI array select(const array& condition, const array& then, long long otherwise);
AFAPI array select(const array& condition, long long then, const array& otherwise);
AFAPI array select(const array& condition, const array& then, unsigned long long otherwise);
AFAPI array select(const array& condition, unsigned long long then, const array& otherwise);

/// Changes `x` where `keep` is false.
AFAPI void replace(array& x, const array& keep, const array& otherwise);
AFAPI void replace(array& x, const array& keep, const double& otherwise);
AFAPI void replace(array& x, const array& keep, long long otherwise);
AFAPI void replace(array& x, const array& keep, unsigned long long otherwise);

}  // namespace af
#endif

AF_BEGIN_C

/* One value throughout. The `long` forms give s64 and u64. */
AFAPI af_err af_constant(af_array* out, double value, unsigned rank, const dim_t* dims,
                         af_dtype type);
AFAPI af_err af_constant_complex(af_array* out, double real, double imaginary, unsigned rank,
                                 const dim_t* dims, af_dtype type);
AFAPI af_err af_constant_long(af_array* out, long long value, unsigned rank, const dim_t* dims);
AFAPI af_err af_constant_ulong(af_array* out, unsigned long long value, unsigned rank,
                               const dim_t* dims);

AFAPI af_err af_identity(af_array* out, unsigned rank, const dim_t* dims, af_dtype type);
AFAPI af_err af_range(af_array* out, unsigned rank, const dim_t* dims, int axis, af_dtype type);
AFAPI af_err af_iota(af_array* out, unsigned rank, const dim_t* dims, unsigned repeats_rank,
                     const dim_t* repeats, af_dtype type);

AFAPI af_err af_tile(af_array* out, af_array x, unsigned r0, unsigned r1, unsigned r2, unsigned r3);
AFAPI af_err af_reorder(af_array* out, af_array x, unsigned a0, unsigned a1, unsigned a2,
                        unsigned a3);
AFAPI af_err af_moddims(af_array* out, af_array x, unsigned rank, const dim_t* dims);
AFAPI af_err af_flat(af_array* out, af_array x);
AFAPI af_err af_flip(af_array* out, af_array x, unsigned axis);
AFAPI af_err af_join(af_array* out, int axis, af_array first, af_array second);

/* As af_join, for any number of parts. */
AFAPI af_err af_join_many(af_array* out, int axis, unsigned count, const af_array* parts);

AFAPI af_err af_shift(af_array* out, af_array x, int by0, int by1, int by2, int by3);
AFAPI af_err af_pad(af_array* out, af_array x, unsigned before_count, const dim_t* before,
                    unsigned after_count, const dim_t* after, af_border_type border);

/* A matrix from each column, and a diagonal of each matrix. A positive `offset` lies above the main
 * one. */
AFAPI af_err af_diag_create(af_array* out, af_array columns, int offset);
AFAPI af_err af_diag_extract(af_array* out, af_array x, int offset);

AFAPI af_err af_lower(af_array* out, af_array x, bool has_unit_diagonal);
AFAPI af_err af_upper(af_array* out, af_array x, bool has_unit_diagonal);

/* `then` where the condition is true, else `otherwise`. A scalar takes the type of the other
 * choice. */
AFAPI af_err af_select(af_array* out, af_array condition, af_array then, af_array otherwise);
AFAPI af_err af_select_scalar_r(af_array* out, af_array condition, af_array then, double otherwise);
AFAPI af_err af_select_scalar_l(af_array* out, af_array condition, double then, af_array otherwise);
AFAPI af_err af_select_scalar_r_long(af_array* out, af_array condition, af_array then,
                                     long long otherwise);
AFAPI af_err af_select_scalar_l_long(af_array* out, af_array condition, long long then,
                                     af_array otherwise);
AFAPI af_err af_select_scalar_r_ulong(af_array* out, af_array condition, af_array then,
                                      unsigned long long otherwise);
AFAPI af_err af_select_scalar_l_ulong(af_array* out, af_array condition, unsigned long long then,
                                      af_array otherwise);

/* The handle `x` itself changes. */
AFAPI af_err af_replace(af_array x, af_array keep, af_array otherwise);
AFAPI af_err af_replace_scalar(af_array x, af_array keep, double otherwise);
AFAPI af_err af_replace_scalar_long(af_array x, af_array keep, long long otherwise);
AFAPI af_err af_replace_scalar_ulong(af_array x, af_array keep, unsigned long long otherwise);

AF_END_C
