/* Making arrays and rearranging them. None of these copies anything until it is evaluated. */
#pragma once

#include <af/array.h>
#include <af/defines.h>

#ifdef __cplusplus
namespace af {

template <typename T>
AFAPI array constant(T value, const dim4& dims,
                     dtype type = static_cast<dtype>(dtype_traits<T>::ctype));
template <typename T>
array constant(T value, dim_t d0, dtype type = static_cast<dtype>(dtype_traits<T>::ctype)) {
    return constant(value, dim4(d0), type);
}
template <typename T>
array constant(T value, dim_t d0, dim_t d1,
               dtype type = static_cast<dtype>(dtype_traits<T>::ctype)) {
    return constant(value, dim4(d0, d1), type);
}
template <typename T>
array constant(T value, dim_t d0, dim_t d1, dim_t d2,
               dtype type = static_cast<dtype>(dtype_traits<T>::ctype)) {
    return constant(value, dim4(d0, d1, d2), type);
}
template <typename T>
array constant(T value, dim_t d0, dim_t d1, dim_t d2, dim_t d3,
               dtype type = static_cast<dtype>(dtype_traits<T>::ctype)) {
    return constant(value, dim4(d0, d1, d2, d3), type);
}

/// Each element's index along `axis`; by default axis 0.
AFAPI array range(const dim4& dims, int axis = -1, dtype type = f32);
AFAPI array range(dim_t d0, dim_t d1 = 1, dim_t d2 = 1, dim_t d3 = 1, int axis = -1,
                  dtype type = f32);

/// Counts from zero through `dims`, and then repeats that block.
AFAPI array iota(const dim4& dims, const dim4& repeats = dim4(1), dtype type = f32);

AFAPI array tile(const array& x, const dim4& repeats);
AFAPI array tile(const array& x, unsigned r0, unsigned r1 = 1, unsigned r2 = 1, unsigned r3 = 1);

/// Each argument names the axis of `x` that takes that place.
AFAPI array reorder(const array& x, unsigned a0, unsigned a1 = 1, unsigned a2 = 2, unsigned a3 = 3);

AFAPI array moddims(const array& x, const dim4& dims);
AFAPI array moddims(const array& x, dim_t d0, dim_t d1 = 1, dim_t d2 = 1, dim_t d3 = 1);
AFAPI array moddims(const array& x, unsigned rank, const dim_t* dims);
AFAPI array flat(const array& x);
AFAPI array flip(const array& x, unsigned axis);

/// A scalar takes the type of the other choice.
AFAPI array select(const array& condition, const array& then, const array& otherwise);
AFAPI array select(const array& condition, const array& then, const double& otherwise);
AFAPI array select(const array& condition, const double& then, const array& otherwise);
AFAPI array select(const array& condition, const array& then, long long otherwise);
AFAPI array select(const array& condition, long long then, const array& otherwise);
AFAPI array select(const array& condition, const array& then, unsigned long long otherwise);
AFAPI array select(const array& condition, unsigned long long then, const array& otherwise);

}  // namespace af
#endif

AF_BEGIN_C

AFAPI af_err af_constant(af_array* out, double value, unsigned rank, const dim_t* dims,
                         af_dtype type);
AFAPI af_err af_constant_complex(af_array* out, double real, double imaginary, unsigned rank,
                                 const dim_t* dims, af_dtype type);
AFAPI af_err af_constant_long(af_array* out, long long value, unsigned rank, const dim_t* dims);
AFAPI af_err af_constant_ulong(af_array* out, unsigned long long value, unsigned rank,
                               const dim_t* dims);
AFAPI af_err af_range(af_array* out, unsigned rank, const dim_t* dims, int axis, af_dtype type);
AFAPI af_err af_iota(af_array* out, unsigned rank, const dim_t* dims, unsigned repeats_rank,
                     const dim_t* repeats, af_dtype type);

AFAPI af_err af_tile(af_array* out, af_array x, unsigned r0, unsigned r1, unsigned r2, unsigned r3);
AFAPI af_err af_reorder(af_array* out, af_array x, unsigned a0, unsigned a1, unsigned a2,
                        unsigned a3);
AFAPI af_err af_moddims(af_array* out, af_array x, unsigned rank, const dim_t* dims);
AFAPI af_err af_flat(af_array* out, af_array x);
AFAPI af_err af_flip(af_array* out, af_array x, unsigned axis);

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

AF_END_C
