#include "api/cpp/wrap.hpp"

#include <af/arith.h>
#include <af/device.h>
#include <cmath>

namespace af {

using namespace wrapping;

namespace {

array in_own_type(const array& x, double value) { return scalar_beside(x, value, x.type()); }
array as_float(const array& x, double value) { return operand_beside(x, value); }

bool fits(const array& x, double value) { return x.isfloating() || value == std::trunc(value); }

/// A fraction is not cut down to fit an array of integers.
array exactly(const array& x, double value) {
    return fits(x, value) ? in_own_type(x, value)
                          : scalar_beside(x, value, isDoubleAvailable(-1) ? f64 : f32);
}

/// The whole part of a root of integers. A floating-point root can fall on either side of a whole
/// number, so one that is near it is checked by raising it again.
array whole_root(const array& x, int degree) {
    const array root = pow(x, exactly(x, 1.0 / degree)), rounded = round(root);
    const array nearest = rounded.as(x.type());
    const array checked = nearest - (nearest > x / pow(nearest, degree - 1));
    return select(abs(root - rounded) < 1.0 / 64, checked, root.as(x.type()));
}

/// Integers to a power that is not whole. The result is whole only for a ratio and a perfect power,
/// and then it must not fall a last bit short and truncate to one less.
array fractional_power(const array& x, double exponent) {
    array truncated = pow(x, exactly(x, exponent)).as(x.type());
    for (int degree = 2; degree < 64; ++degree) {
        const double count = std::round(exponent * degree);
        if (count < 1 || count > INT8_MAX || count / degree != exponent) continue;
        array root = whole_root(x, degree);
        return count == 1 ? root : select(pow(root, degree) == x, pow(root, count), truncated);
    }
    return truncated;
}

/// Likewise, a fraction's power is whole only if it is one over an integer.
array power_of_fraction(double base, const array& exponent) {
    array truncated = pow(exactly(exponent, base), exponent).as(exponent.type());
    const double inverse = std::round(1 / base);
    if (1 / inverse != base) return truncated;
    const array whole = pow(inverse, -exponent.as(s64)).as(exponent.type());
    return select(exponent < 0, whole, truncated);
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
    return fits(base, exponent) ? pow(base, in_own_type(base, exponent))
                                : fractional_power(base, exponent);
}
array pow(double base, const array& exponent) {
    return fits(exponent, base) ? pow(in_own_type(exponent, base), exponent)
                                : power_of_fraction(base, exponent);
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
