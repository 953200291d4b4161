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
#define AF_DECLARE_COMMON_MEMBERS                \
    AF_DECLARE_UPDATE(=);                        \
    AF_DECLARE_UPDATE(+=);                       \
    AF_DECLARE_UPDATE(-=);                       \
    AF_DECLARE_UPDATE(*=);                       \
    AF_DECLARE_UPDATE(/=);                       \
    af_array get();                              \
    af_array get() const;                        \
    dtype type() const;                          \
    dim4 dims() const;                           \
    dim_t dims(unsigned axis) const;             \
    unsigned numdims() const;                    \
    dim_t elements() const;                      \
    size_t bytes() const;                        \
    size_t allocated() const;                    \
    bool isempty() const;                        \
    bool isscalar() const;                       \
    bool isvector() const;                       \
    bool isrow() const;                          \
    bool iscolumn() const;                       \
    bool iscomplex() const;                      \
    bool isreal() const { return !iscomplex(); } \
    bool isdouble() const;                       \
    bool issingle() const;                       \
    bool ishalf() const;                         \
    bool isrealfloating() const;                 \
    bool isfloating() const;                     \
    bool isinteger() const;                      \
    bool isbool() const;                         \
    bool issparse() const;                       \
    void eval() const;                           \
    array copy() const;                          \
    array as(dtype type) const;                  \
    array T() const;                             \
    array H() const;                             \
    void host(void* to) const;                   \
    template <typename Host>                     \
    Host* host() const;                          \
    template <typename Host>                     \
    Host scalar() const;                         \
    template <typename Host>                     \
    Host* device() const;                        \
    void lock() const;                           \
    void unlock() const;                         \
    bool isLocked() const;                       \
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

class AFAPI array {
    using self = array;

public:
    /// A part of an array, which can be read as an array or assigned to.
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

        /// A part has no memory of its own: it is never locked, and `device<T>()` is a copy's.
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

    array operator-() const;
    array operator!() const;
    array operator~() const;

    int nonzeros() const;

    /// `host<T>()` returns memory for freeHost(), and `scalar<T>()` the first element.
    /// `device<T>()` locks the array's memory until `unlock()`. In `x += 1`, the scalar takes the
    /// type of `x`.
    AF_DECLARE_COMMON_MEMBERS

private:
    array_proxy part(unsigned axis, int first, int last) const;

    af_array handle_;
};

// A scalar takes the type of a floating array. Beside integers, a real scalar counts as f32.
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

/// Computes the arrays together, so that they share kernels.
AFAPI void eval(int count, array** arrays);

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

AFAPI af_err af_create_array(af_array* out, const void* data, unsigned rank, const dim_t* dims,
                             af_dtype type);
AFAPI af_err af_create_handle(af_array* out, unsigned rank, const dim_t* dims, af_dtype type);

/* Both give a new handle to the same values. A copy gets dense memory of its own when evaluated. */
AFAPI af_err af_retain_array(af_array* out, af_array x);
AFAPI af_err af_copy_array(af_array* out, af_array x);

/* Releasing a null handle does nothing. */
AFAPI af_err af_release_array(af_array x);

AFAPI af_err af_write_array(af_array x, const void* data, size_t bytes, af_source where);

/* These copy to the host: every element, and the first. */
AFAPI af_err af_get_data_ptr(void* to, af_array x);
AFAPI af_err af_get_scalar(void* to, af_array x);

AFAPI af_err af_eval(af_array x);
AFAPI af_err af_eval_multiple(int count, af_array* arrays);

AFAPI af_err af_set_manual_eval_flag(bool flag);
AFAPI af_err af_get_manual_eval_flag(bool* flag);

/* How many arrays share the memory of `x`. */
AFAPI af_err af_get_data_ref_count(int* count, af_array x);

AFAPI af_err af_get_type(af_dtype* type, af_array x);
AFAPI af_err af_get_dims(dim_t* d0, dim_t* d1, dim_t* d2, dim_t* d3, af_array x);
AFAPI af_err af_get_numdims(unsigned* rank, af_array x);
AFAPI af_err af_get_elements(dim_t* count, af_array x);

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
