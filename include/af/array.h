/* Arrays. They are values, and lazy: work is recorded, and runs fused when a result is needed. */
#pragma once

#include <af/compilers.h>
#include <af/defines.h>
#include <af/device.h>
#include <af/exception.h>
#include <af/index.h>
#include <af/util.h>

#include <af/dim4.hpp>
#include <af/traits.hpp>

/* Older names. */
typedef long long intl;
typedef unsigned long long uintl;

#ifdef __cplusplus
#include <initializer_list>
#include <type_traits>

// clang-format off
/// Expands `X(op, Scalar)` for each host type that can stand beside an array.
#define AF_FOR_EACH_SCALAR(X, op) \
    X(op, bool) X(op, char) X(op, signed char) X(op, unsigned char) X(op, short) \
    X(op, unsigned short) X(op, int) X(op, unsigned) X(op, long) X(op, unsigned long) \
    X(op, long long) X(op, unsigned long long) X(op, float) X(op, double) X(op, cfloat) \
    X(op, cdouble)
// clang-format on

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are operators and types
#define AF_DECLARE_ASSIGNMENT(op, Value) self& operator op(const Value& value);
#define AF_DECLARE_UPDATE(op) \
    AF_FOR_EACH_SCALAR(AF_DECLARE_ASSIGNMENT, op) self& operator op(const array& value)

/// What an array and a part of one can both do. Rows, columns and slices lie along axes 0, 1 and 2.
#define AF_DECLARE_COMMON_MEMBERS                                               \
    /* A scalar fills the array, and takes its type, as it does in `x += 1`. */ \
    AF_DECLARE_UPDATE(=);                                                       \
    AF_DECLARE_UPDATE(+=);                                                      \
    AF_DECLARE_UPDATE(-=);                                                      \
    AF_DECLARE_UPDATE(*=);                                                      \
    AF_DECLARE_UPDATE(/=);                                                      \
    /* The handle, which the array still owns. */                               \
    af_array get();                                                             \
    af_array get() const;                                                       \
    dtype type() const;                                                         \
    /* The extents of all four axes. */                                         \
    dim4 dims() const;                                                          \
    dim_t dims(unsigned axis) const;                                            \
    /* Up to the last axis longer than 1; 0 if it is empty. */                  \
    unsigned numdims() const;                                                   \
    dim_t elements() const;                                                     \
    /* The size of the elements. */                                             \
    size_t bytes() const;                                                       \
    /* The size of the buffer that holds them. It evaluates the array. */       \
    size_t allocated() const;                                                   \
    bool isempty() const;                                                       \
    /* Whether it has one element. */                                           \
    bool isscalar() const;                                                      \
    /* Whether exactly one axis is longer than 1. */                            \
    bool isvector() const;                                                      \
    bool isrow() const;                                                         \
    bool iscolumn() const;                                                      \
    bool iscomplex() const;                                                     \
    bool isreal() const { return !iscomplex(); }                                \
    /* f64 or c64. */                                                           \
    bool isdouble() const;                                                      \
    /* f32 or c32. */                                                           \
    bool issingle() const;                                                      \
    bool ishalf() const;                                                        \
    /* f16, f32 or f64. */                                                      \
    bool isrealfloating() const;                                                \
    /* Any real or complex float. */                                            \
    bool isfloating() const;                                                    \
    /* Any signed or unsigned integer, but not b8. */                           \
    bool isinteger() const;                                                     \
    bool isbool() const;                                                        \
    bool issparse() const;                                                      \
    /* Launches the work for it, and stores it. */                              \
    void eval() const;                                                          \
    /* An equal array, which gets dense memory of its own. */                   \
    array copy() const;                                                         \
    /* A cast. */                                                               \
    array as(dtype type) const;                                                 \
    /* The transpose. */                                                        \
    array T() const;                                                            \
    /* The conjugate transpose. */                                              \
    array H() const;                                                            \
    /* Copies every element to the host, column by column. */                   \
    void host(void* to) const;                                                  \
    /* Likewise, into new memory for freeHost(). */                             \
    template <typename Host>                                                    \
    Host* host() const;                                                         \
    /* The first element. Host must be its type. */                             \
    template <typename Host>                                                    \
    Host scalar() const;                                                        \
    /* Locks it, and gives dense memory that no other array shares. */          \
    template <typename Host>                                                    \
    Host* device() const;                                                       \
    /* Your code may use its memory until unlock(). */                          \
    void lock() const;                                                          \
    void unlock() const;                                                        \
    bool isLocked() const;                                                      \
    AF_DECLARE_PARTS(row, rows) AF_DECLARE_PARTS(col, cols) AF_DECLARE_PARTS(slice, slices)

#define AF_DECLARE_PARTS(one, several)         \
    array_proxy one(int position);             \
    const array_proxy one(int position) const; \
    array_proxy several(int first, int last);  \
    const array_proxy several(int first, int last) const;

#define AF_DECLARE_WITH_SCALAR(op, Scalar)                    \
    AFAPI array operator op(const array& a, const Scalar& b); \
    AFAPI array operator op(const Scalar& a, const array& b);
#define AF_DECLARE_OPERATOR(op)                              \
    AFAPI array operator op(const array& a, const array& b); \
    AF_FOR_EACH_SCALAR(AF_DECLARE_WITH_SCALAR, op)
// NOLINTEND(bugprone-macro-parentheses)

namespace af {

/// Elements of one type along four axes, of which axis 0 is the fastest in memory. Copying one is
/// cheap, and writing to one never changes another.
class AFAPI array {
    using self = array;

public:
    /// A part of an array, which can be read as an array or assigned to. It has no memory of its
    /// own: it is never locked, and `device<T>()` is a copy's.
    class AFAPI array_proxy {
        using self = array_proxy;

    public:
        /// With `is_linear`, the first index runs through all the elements.
        array_proxy(array& whole, af_index_t* indices, bool is_linear = false);
        array_proxy(const array_proxy& other);
        array_proxy(array_proxy&& other) noexcept;
        ~array_proxy();

        operator array();
        operator array() const;

        /// Assigning one part to another copies its values.
        array_proxy& operator=(array_proxy&& value);
        array_proxy& operator=(const array_proxy& value);
        array_proxy& operator+=(const array_proxy& value);
        array_proxy& operator-=(const array_proxy& value);
        array_proxy& operator*=(const array_proxy& value);
        array_proxy& operator/=(const array_proxy& value);

        AF_DECLARE_COMMON_MEMBERS

    private:
        struct state;
        array_proxy part(unsigned axis, int first, int last) const;
        state* state_;
    };

    /// Empty.
    array();

    /// Takes over a handle.
    explicit array(af_array handle);
    void set(af_array handle);

    /// A copy shares the memory until one of the two is written.
    array(const array& other);
    array(array&& other) noexcept;

    array& operator=(array&& other) noexcept;
    ~array();

    /// Filled with zeros.
    explicit array(const dim4& dims, dtype type = f32);
    explicit array(dim_t d0, dtype type = f32);
    explicit array(dim_t d0, dim_t d1, dtype type = f32);
    explicit array(dim_t d0, dim_t d1, dim_t d2, dtype type = f32);
    explicit array(dim_t d0, dim_t d1, dim_t d2, dim_t d3, dtype type = f32);

    /// Copied from the host, column by column. With `afDevice`, the array takes the memory over.
    template <typename Host>
    explicit array(const dim4& dims, const Host* data, source where = afHost);
    template <typename Host>
    explicit array(dim_t d0, const Host* data, source where = afHost);
    template <typename Host>
    explicit array(dim_t d0, dim_t d1, const Host* data, source where = afHost);
    template <typename Host>
    explicit array(dim_t d0, dim_t d1, dim_t d2, const Host* data, source where = afHost);
    template <typename Host>
    explicit array(dim_t d0, dim_t d1, dim_t d2, dim_t d3, const Host* data, source where = afHost);

    /// From a list, as a column or in a given shape.
    template <typename Host,
              typename = typename std::enable_if<std::is_arithmetic<Host>::value>::type>
    array(std::initializer_list<Host> values)
        : array(static_cast<dim_t>(values.size()), values.begin()) {}
    template <typename Host,
              typename = typename std::enable_if<std::is_arithmetic<Host>::value>::type>
    array(const dim4& dims, std::initializer_list<Host> values) : array(array(values), dims) {}

    /// The same elements under another shape.
    array(const array& other, const dim4& dims);
    array(const array& other, dim_t d0, dim_t d1 = 1, dim_t d2 = 1, dim_t d3 = 1);

    /// Replaces the first elements. Copies of this array keep their values.
    template <typename Host>
    void write(const Host* data, size_t bytes, source where = afHost);

    /// One index runs through all the elements and gives a column, but a vector keeps its
    /// direction.
    array_proxy operator()(const index& i0);
    const array_proxy operator()(const index& i0) const;
    array_proxy operator()(const index& i0, const index& i1, const index& i2 = span,
                           const index& i3 = span);
    const array_proxy operator()(const index& i0, const index& i1, const index& i2 = span,
                                 const index& i3 = span) const;

    /// Negation, the logical not as b8, and the complement of an integer's bits.
    array operator-() const;
    array operator!() const;
    array operator~() const;

    /// How many elements are not zero. It waits for the device.
    int nonzeros() const;

    AF_DECLARE_COMMON_MEMBERS

private:
    array_proxy part(unsigned axis, int first, int last) const;

    af_array handle_;
};

// Operators. A scalar takes the type of a floating array. Beside integers, a real scalar counts as
// f32.

AF_DECLARE_OPERATOR(+)
AF_DECLARE_OPERATOR(-)
AF_DECLARE_OPERATOR(*)
AF_DECLARE_OPERATOR(/)
AF_DECLARE_OPERATOR(%)
AF_DECLARE_OPERATOR(==)
AF_DECLARE_OPERATOR(!=)
AF_DECLARE_OPERATOR(<)
AF_DECLARE_OPERATOR(<=)
AF_DECLARE_OPERATOR(>)
AF_DECLARE_OPERATOR(>=)
AF_DECLARE_OPERATOR(&&)
AF_DECLARE_OPERATOR(||)
AF_DECLARE_OPERATOR(&)
AF_DECLARE_OPERATOR(|)
AF_DECLARE_OPERATOR(^)
AF_DECLARE_OPERATOR(<<)
AF_DECLARE_OPERATOR(>>)

// Evaluation.

/// Computes the arrays together, so that they share kernels.
AFAPI void eval(int count, array** arrays);

/// Computes the arrays together, so that they share kernels.
template <typename... Others>
void eval(const array& first, const array& second, const Others&... others) {
    array all[] = {first, second, others...};
    array* pointers[2 + sizeof...(others)];
    int count = 0;
    for (array& one : all) pointers[count++] = &one;
    eval(count, pointers);
}

/// The flag is only remembered: a graph that grows too large is always evaluated.
AFAPI void setManualEvalFlag(bool flag);
AFAPI bool getManualEvalFlag();

/// Computes `x`, and returns it.
inline array& eval(array& x) { return x.eval(), x; }
inline const array& eval(const array& x) { return x.eval(), x; }

}  // namespace af

#undef AF_DECLARE_ASSIGNMENT
#undef AF_DECLARE_UPDATE
#undef AF_DECLARE_COMMON_MEMBERS
#undef AF_DECLARE_PARTS
#undef AF_DECLARE_WITH_SCALAR
#undef AF_DECLARE_OPERATOR
#endif

AF_BEGIN_C

/* Copies `data` from the host, column by column. */
AFAPI af_err af_create_array(af_array* out, const void* data, unsigned rank, const dim_t* dims,
                             af_dtype type);

/* An array of zeros. */
AFAPI af_err af_create_handle(af_array* out, unsigned rank, const dim_t* dims, af_dtype type);

/* Both give a new handle to the same values. A copy gets dense memory of its own when evaluated. */
AFAPI af_err af_retain_array(af_array* out, af_array x);
AFAPI af_err af_copy_array(af_array* out, af_array x);

/* Releasing a null handle does nothing. */
AFAPI af_err af_release_array(af_array x);

/* Replaces the first elements. Other handles keep their values. */
AFAPI af_err af_write_array(af_array x, const void* data, size_t bytes, af_source where);

/* These copy to the host: every element, and the first. */
AFAPI af_err af_get_data_ptr(void* to, af_array x);
AFAPI af_err af_get_scalar(void* to, af_array x);

/* Computes and stores arrays. Those of one call share kernels. */
AFAPI af_err af_eval(af_array x);
AFAPI af_err af_eval_multiple(int count, af_array* arrays);

AFAPI af_err af_set_manual_eval_flag(bool flag);
AFAPI af_err af_get_manual_eval_flag(bool* flag);

/* How many arrays share the memory of `x`. */
AFAPI af_err af_get_data_ref_count(int* count, af_array x);

/* The type, the extents, the number of axes up to the last that is longer than 1, and the number of
 * elements. */
AFAPI af_err af_get_type(af_dtype* type, af_array x);
AFAPI af_err af_get_dims(dim_t* d0, dim_t* d1, dim_t* d2, dim_t* d3, af_array x);
AFAPI af_err af_get_numdims(unsigned* rank, af_array x);
AFAPI af_err af_get_elements(dim_t* count, af_array x);

/* As the members of af::array with these names. */
AFAPI af_err af_is_empty(bool* out, af_array x);
AFAPI af_err af_is_scalar(bool* out, af_array x);
AFAPI af_err af_is_vector(bool* out, af_array x);
AFAPI af_err af_is_row(bool* out, af_array x);
AFAPI af_err af_is_column(bool* out, af_array x);
AFAPI af_err af_is_complex(bool* out, af_array x);
AFAPI af_err af_is_real(bool* out, af_array x);
AFAPI af_err af_is_double(bool* out, af_array x);
AFAPI af_err af_is_single(bool* out, af_array x);
AFAPI af_err af_is_half(bool* out, af_array x);
AFAPI af_err af_is_realfloating(bool* out, af_array x);
AFAPI af_err af_is_floating(bool* out, af_array x);
AFAPI af_err af_is_integer(bool* out, af_array x);
AFAPI af_err af_is_bool(bool* out, af_array x);
AFAPI af_err af_is_sparse(bool* out, af_array x);

AF_END_C
