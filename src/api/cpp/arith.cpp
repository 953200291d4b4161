#include "api/cpp/wrap.hpp"

#include <af/arith.h>
#include <af/device.h>
#include <cmath>

namespace af {

using namespace wrap;

namespace {

array in_own_type(const array& x, double value) { return constant(value, dim4(1), x.type()); }
array as_float(const array& x, double value) { return operand_beside(x, value); }

/// A fraction is not cut down to fit an array of integers.
array exactly(const array& x, double value) {
    const bool fits = x.isfloating() || value == std::trunc(value);
    return fits ? in_own_type(x, value)
                : constant(value, dim4(1), isDoubleAvailable(-1) ? f64 : f32);
}

/// A root that should be whole may come out a last bit short, and must not truncate to one less.
array power_as(const array& power, dtype type) {
    if (power.type() == type) return power;
    return (power * (1 + (power.isdouble() ? 0x1p-50 : 0x1p-21))).as(type);
}

}  // namespace

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are operators and types
#define DEFINE_WITH_SCALAR(op, Scalar)                   \
    array operator op(const array& a, const Scalar& b) { \
        return operator op(a, operand_beside(a, b));     \
    }                                                    \
    array operator op(const Scalar& a, const array& b) { \
        return operator op(operand_beside(b, a), b);     \
    }

#define DEFINE_OPERATOR(op, function)                                                        \
    array operator op(const array& a, const array& b) { return call(function, a, b, true); } \
    AF_FOR_EACH_SCALAR(DEFINE_WITH_SCALAR, op)
// NOLINTEND(bugprone-macro-parentheses)

#define DEFINE_BINARY(name, function, scalar)                                         \
    array name(const array& a, const array& b) { return call(function, a, b, true); } \
    array name(const array& a, double b) { return name(a, scalar(a, b)); }            \
    array name(double a, const array& b) { return name(scalar(b, a), b); }

#define DEFINE_RENAMED(name, function) \
    array name(const array& x) { return call(function, x); }
#define DEFINE_UNARY(name) DEFINE_RENAMED(name, af_##name)

DEFINE_OPERATOR(+, af_add)
DEFINE_OPERATOR(-, af_sub)
DEFINE_OPERATOR(*, af_mul)
DEFINE_OPERATOR(/, af_div)
DEFINE_OPERATOR(%, af_mod)
DEFINE_OPERATOR(==, af_eq)
DEFINE_OPERATOR(!=, af_neq)
DEFINE_OPERATOR(<, af_lt)
DEFINE_OPERATOR(<=, af_le)
DEFINE_OPERATOR(>, af_gt)
DEFINE_OPERATOR(>=, af_ge)
DEFINE_OPERATOR(&&, af_and)
DEFINE_OPERATOR(||, af_or)
DEFINE_OPERATOR(&, af_bitand)
DEFINE_OPERATOR(|, af_bitor)
DEFINE_OPERATOR(^, af_bitxor)
DEFINE_OPERATOR(<<, af_bitshiftl)
DEFINE_OPERATOR(>>, af_bitshiftr)

DEFINE_BINARY(min, af_minof, in_own_type)
DEFINE_BINARY(max, af_maxof, in_own_type)
DEFINE_BINARY(mod, af_mod, exactly)
DEFINE_BINARY(rem, af_rem, exactly)
DEFINE_BINARY(hypot, af_hypot, as_float)
DEFINE_BINARY(atan2, af_atan2, as_float)
DEFINE_BINARY(root, af_root, as_float)
DEFINE_BINARY(complex, af_cplx2, as_float)

array pow(const array& base, const array& exponent) { return call(af_pow, base, exponent, true); }
array pow(const array& base, double exponent) {
    return power_as(pow(base, exactly(base, exponent)), base.type());
}
array pow(double base, const array& exponent) {
    return power_as(pow(exactly(exponent, base), exponent), exponent.type());
}

array clamp(const array& x, const array& low, const array& high) {
    return call(af_clamp, x, low, high, true);
}
array clamp(const array& x, const array& low, double high) {
    return clamp(x, low, in_own_type(x, high));
}
array clamp(const array& x, double low, const array& high) {
    return clamp(x, in_own_type(x, low), high);
}
array clamp(const array& x, double low, double high) { return clamp(x, low, in_own_type(x, high)); }

DEFINE_RENAMED(complex, af_cplx)
DEFINE_RENAMED(isInf, af_isinf)
DEFINE_RENAMED(isNaN, af_isnan)
DEFINE_UNARY(abs)
DEFINE_UNARY(sign)
DEFINE_UNARY(round)
DEFINE_UNARY(trunc)
DEFINE_UNARY(floor)
DEFINE_UNARY(ceil)
DEFINE_UNARY(sqrt)
DEFINE_UNARY(exp)
DEFINE_UNARY(log)
DEFINE_UNARY(sin)
DEFINE_UNARY(cos)
DEFINE_UNARY(tan)
DEFINE_UNARY(asin)
DEFINE_UNARY(acos)
DEFINE_UNARY(atan)
DEFINE_UNARY(sinh)
DEFINE_UNARY(cosh)
DEFINE_UNARY(tanh)
DEFINE_UNARY(asinh)
DEFINE_UNARY(acosh)
DEFINE_UNARY(atanh)
DEFINE_UNARY(rsqrt)
DEFINE_UNARY(cbrt)
DEFINE_UNARY(expm1)
DEFINE_UNARY(log1p)
DEFINE_UNARY(log2)
DEFINE_UNARY(log10)
DEFINE_UNARY(sigmoid)
DEFINE_UNARY(erf)
DEFINE_UNARY(erfc)
DEFINE_UNARY(tgamma)
DEFINE_UNARY(lgamma)
DEFINE_UNARY(factorial)
DEFINE_UNARY(pow2)
DEFINE_UNARY(real)
DEFINE_UNARY(imag)
DEFINE_UNARY(conjg)
DEFINE_UNARY(arg)
DEFINE_UNARY(iszero)

}  // namespace af
