// ArrayFire's promotion rules, around the element-wise operations.
#include "api/c/sparse.hpp"
#include "ops/elementwise/elementwise.hpp"
#include "ops/elementwise/limits.hpp"
#include "plan/host.hpp"

#include <af/arith.h>

using namespace flashover;
using namespace flashover::api;
using ir::Maths;

namespace {

template <typename Operation>
Array in_type(DType type, Operation operation, const Array& a, const Array& b) {
    if (a.type() == type && b.type() == type) return operation(a, b);
    return operation(ops::cast(a, type), ops::cast(b, type));
}

template <typename Operation>
Array promoted(Operation operation, const Array& a, const Array& b) {
    return in_type(promote(a.type(), b.type()), operation, a, b);
}

/// An integer constant in the type of `x`, if comparing there gives what promotion would. Narrow
/// types compare several times faster.
std::optional<Array> narrowed(const Array& constant, const Array& x) {
    if (is_floating(x.type()) || !is_signed_integer(constant.type()) ||
        size_of(constant.type()) <= size_of(x.type()))
        return std::nullopt;
    const std::optional<Number> value = plan::known_constant(constant);
    if (!value || Number(x.type(), value->value()).value() != value->value()) return std::nullopt;
    return plan::constant(constant.device(), Number(x.type(), value->value()), constant.shape());
}

template <typename Operation>
Array compared(Operation operation, const Array& a, const Array& b) {
    return promoted(operation, narrowed(a, b).value_or(a), narrowed(b, a).value_or(b));
}

Array call(Maths function, const Array& a, const Array& b) {
    return promoted([&](const Array& x,
                        const Array& y) { return ops::call(function, floating(x), floating(y)); },
                    a, b);
}

Array root(const Array& degree, const Array& x) {
    return promoted([](const Array& n,
                       const Array& of) { return ops::power(of, ops::divide(ops::like(n, 1), n)); },
                    floating(degree), floating(x));
}

Array make_complex(const Array& real, const Array& imaginary) {
    ops::require_real(real);
    ops::require_real(imaginary);
    return in_type(real_type(complex_type(promote(real.type(), imaginary.type()))),
                   ops::make_complex, real, imaginary);
}

Array angle(const Array& x) {
    return is_complex(x.type()) ? ops::call(Maths::Atan2, ops::imaginary_part(x), ops::real_part(x))
                                : ops::imaginary_part(x);
}

Array factorial(const Array& x) { return ops::call(Maths::Tgamma, ops::add(x, ops::like(x, 1))); }

}  // namespace

#define DEFINE_BINARY(name, result)                                          \
    af_err af_##name(af_array* out, af_array first, af_array second, bool) { \
        return give(__func__, out, [&] {                                     \
            const Array &a = get(first), &b = get(second);                   \
            return tidy_empty(result);                                       \
        });                                                                  \
    }

#define DEFINE_ARITHMETIC(name, how, operation)                                                   \
    af_err af_##name(af_array* out, af_array first, af_array second, bool) {                      \
        return give(__func__, out, [&] {                                                          \
            if (has_sparse(first, second)) return combine_sparse(Arithmetic::how, first, second); \
            return make_handle(tidy_empty(promoted(operation, get(first), get(second))));         \
        });                                                                                       \
    }

#define DEFINE_UNARY(name, result)                     \
    af_err af_##name(af_array* out, af_array handle) { \
        return give(__func__, out, [&] {               \
            const Array& x = get(handle);              \
            return tidy_empty(result);                 \
        });                                            \
    }

#define DEFINE_MATHS(name, function) \
    DEFINE_UNARY(name, ops::call_with_limits(Maths::function, floating(x)))

DEFINE_ARITHMETIC(add, Add, ops::add)
DEFINE_ARITHMETIC(sub, Subtract, ops::subtract)
DEFINE_ARITHMETIC(mul, Multiply, ops::multiply)
DEFINE_ARITHMETIC(div, Divide, ops::divide)

DEFINE_BINARY(mod, promoted(ops::modulo, a, b))
DEFINE_BINARY(rem, promoted(ops::remainder, a, b))
DEFINE_BINARY(pow, promoted(ops::power, a, b))
DEFINE_BINARY(root, root(a, b))
DEFINE_BINARY(minof, promoted(ops::minimum, a, b))
DEFINE_BINARY(maxof, promoted(ops::maximum, a, b))
DEFINE_BINARY(hypot, call(Maths::Hypot, a, b))
DEFINE_BINARY(atan2, call(Maths::Atan2, a, b))
DEFINE_BINARY(cplx2, make_complex(a, b))
DEFINE_BINARY(lt, compared(ops::less, a, b))
DEFINE_BINARY(gt, compared(ops::less, b, a))
DEFINE_BINARY(le, compared(ops::less_equal, a, b))
DEFINE_BINARY(ge, compared(ops::less_equal, b, a))
DEFINE_BINARY(eq, compared(ops::equal, a, b))
DEFINE_BINARY(neq, compared(ops::not_equal, a, b))
DEFINE_BINARY(bitshiftl, promoted(ops::shift_left, a, b))
DEFINE_BINARY(bitshiftr, promoted(ops::shift_right, a, b))
DEFINE_BINARY(and, ops::logical_and(a, b))
DEFINE_BINARY(or, ops::logical_or(a, b))
DEFINE_BINARY(bitand, promoted(ops::bitwise_and, a, b))
DEFINE_BINARY(bitor, promoted(ops::bitwise_or, a, b))
DEFINE_BINARY(bitxor, promoted(ops::bitwise_xor, a, b))

DEFINE_UNARY(not, ops::logical_not(x))
DEFINE_UNARY(bitnot, ops::bitwise_not(x))
DEFINE_UNARY(abs, ops::absolute(floating(x)))
DEFINE_UNARY(sign, ops::cast(ops::sign_bit(floating(x)), floating(x).type()))
DEFINE_UNARY(round, ops::round_away(floating(x)))
DEFINE_UNARY(sigmoid, ops::sigmoid(floating(x)))
DEFINE_UNARY(factorial, factorial(floating(x)))
DEFINE_UNARY(pow2, ops::power(ops::like(x, 2), x))
DEFINE_UNARY(cplx, make_complex(x, ops::like(x, 0)))
DEFINE_UNARY(real, ops::real_part(x))
DEFINE_UNARY(imag, ops::imaginary_part(x))
DEFINE_UNARY(conjg, ops::conjugate(x))
DEFINE_UNARY(arg, angle(x))
DEFINE_UNARY(iszero, ops::logical_not(x))
DEFINE_UNARY(isinf, ops::is_infinite(x))
DEFINE_UNARY(isnan, ops::is_nan(x))

DEFINE_MATHS(trunc, Trunc)
DEFINE_MATHS(floor, Floor)
DEFINE_MATHS(ceil, Ceil)
DEFINE_MATHS(sqrt, Sqrt)
DEFINE_MATHS(rsqrt, Rsqrt)
DEFINE_MATHS(cbrt, Cbrt)
DEFINE_MATHS(exp, Exp)
DEFINE_MATHS(expm1, Expm1)
DEFINE_MATHS(log, Log)
DEFINE_MATHS(log1p, Log1p)
DEFINE_MATHS(log2, Log2)
DEFINE_MATHS(log10, Log10)
DEFINE_MATHS(sin, Sin)
DEFINE_MATHS(cos, Cos)
DEFINE_MATHS(tan, Tan)
DEFINE_MATHS(asin, Asin)
DEFINE_MATHS(acos, Acos)
DEFINE_MATHS(atan, Atan)
DEFINE_MATHS(sinh, Sinh)
DEFINE_MATHS(cosh, Cosh)
DEFINE_MATHS(tanh, Tanh)
DEFINE_MATHS(asinh, Asinh)
DEFINE_MATHS(acosh, Acosh)
DEFINE_MATHS(atanh, Atanh)
DEFINE_MATHS(erf, Erf)
DEFINE_MATHS(erfc, Erfc)
DEFINE_MATHS(tgamma, Tgamma)
DEFINE_MATHS(lgamma, Lgamma)

af_err af_clamp(af_array* out, af_array x, af_array low, af_array high, bool) {
    return give(__func__, out, [&] {
        return tidy_empty(
            promoted(ops::minimum, promoted(ops::maximum, get(x), get(low)), get(high)));
    });
}

af_err af_cast(af_array* out, af_array x, af_dtype type) {
    return give(__func__, out, [&] {
        if (is_floating(to_type(type))) require_no_loss(outline(x), to_type(type));
        if (find_sparse(x) != nullptr) return cast_sparse(x, to_type(type));
        return make_handle(ops::cast(get(x), to_type(type)));
    });
}
