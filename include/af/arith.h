/* Element-wise functions. Two operands broadcast, and are promoted to one type. */
#pragma once

#include <af/array.h>
#include <af/defines.h>

#ifdef __cplusplus
namespace af {

/// The lesser or greater of each pair. A NaN gives way to a number. A scalar takes the array's
/// type.
AFAPI array min(const array& a, const array& b);
AFAPI array min(const array& a, double b);
AFAPI array min(double a, const array& b);
AFAPI array max(const array& a, const array& b);
AFAPI array max(const array& a, double b);
AFAPI array max(double a, const array& b);

/// Holds `x` between two limits.
AFAPI array clamp(const array& x, const array& low, const array& high);
AFAPI array clamp(const array& x, const array& low, double high);
AFAPI array clamp(const array& x, double low, const array& high);
AFAPI array clamp(const array& x, double low, double high);

/// What a truncating division leaves.
AFAPI array mod(const array& a, const array& b);
AFAPI array mod(const array& a, double b);
AFAPI array mod(double a, const array& b);

/// For floats, what is left when the quotient is rounded to the nearest. For integers, mod().
AFAPI array rem(const array& a, const array& b);
AFAPI array rem(const array& a, double b);
AFAPI array rem(double a, const array& b);

/// The length of (a, b), without overflow on the way.
AFAPI array hypot(const array& a, const array& b);
AFAPI array hypot(const array& a, double b);
AFAPI array hypot(double a, const array& b);

/// The angle of the point (x, y), from -pi to pi.
AFAPI array atan2(const array& y, const array& x);
AFAPI array atan2(const array& y, double x);
AFAPI array atan2(double y, const array& x);

/// A power. With a scalar it keeps the array's type, and integer powers are exact.
AFAPI array pow(const array& base, const array& exponent);
AFAPI array pow(const array& base, double exponent);
AFAPI array pow(double base, const array& exponent);

/// `x` to the power of one over `degree`.
AFAPI array root(const array& degree, const array& x);
AFAPI array root(const array& degree, double x);
AFAPI array root(double degree, const array& x);

/// Complex numbers from their parts.
AFAPI array complex(const array& real, const array& imaginary);
AFAPI array complex(const array& real, double imaginary);
AFAPI array complex(double real, const array& imaginary);

/// The magnitude, which is real. Integers give f32.
AFAPI array abs(const array& x);

/// 1 where the sign bit is set, else 0. Integers give f32.
AFAPI array sign(const array& x);

/// The nearest whole number, with a half rounded away from zero. Integers give f32.
AFAPI array round(const array& x);

/// Whole numbers: towards zero, down and up. Integers give f32.
AFAPI array trunc(const array& x);
AFAPI array floor(const array& x);
AFAPI array ceil(const array& x);

/// Of real or complex values. Integers give f32.
AFAPI array sqrt(const array& x);
AFAPI array exp(const array& x);
AFAPI array log(const array& x);
AFAPI array sin(const array& x);
AFAPI array cos(const array& x);
AFAPI array tan(const array& x);
AFAPI array asin(const array& x);
AFAPI array acos(const array& x);
AFAPI array atan(const array& x);
AFAPI array sinh(const array& x);
AFAPI array cosh(const array& x);
AFAPI array tanh(const array& x);
AFAPI array asinh(const array& x);
AFAPI array acosh(const array& x);
AFAPI array atanh(const array& x);

/// Of real values only. Integers give f32.
AFAPI array rsqrt(const array& x);
AFAPI array cbrt(const array& x);
AFAPI array expm1(const array& x);
AFAPI array log1p(const array& x);
AFAPI array log2(const array& x);
AFAPI array log10(const array& x);
AFAPI array sigmoid(const array& x);
AFAPI array erf(const array& x);
AFAPI array erfc(const array& x);
AFAPI array tgamma(const array& x);
AFAPI array lgamma(const array& x);
AFAPI array factorial(const array& x);

/// Two to the power of `x`, in its own type.
AFAPI array pow2(const array& x);

/// With an imaginary part of zero.
AFAPI array complex(const array& x);

/// The parts, the conjugate and the angle of complex values. A real one has no imaginary part and
/// no angle.
AFAPI array real(const array& x);
AFAPI array imag(const array& x);
AFAPI array conjg(const array& x);
AFAPI array arg(const array& x);

/// A test of each element, as b8.
AFAPI array iszero(const array& x);
AFAPI array isInf(const array& x);
AFAPI array isNaN(const array& x);

}  // namespace af
#endif

AF_BEGIN_C

/* Operands broadcast whatever `batch` is. Dividing an integer by zero gives zero. */
AFAPI af_err af_add(af_array* out, af_array a, af_array b, bool batch);
AFAPI af_err af_sub(af_array* out, af_array a, af_array b, bool batch);
AFAPI af_err af_mul(af_array* out, af_array a, af_array b, bool batch);
AFAPI af_err af_div(af_array* out, af_array a, af_array b, bool batch);
AFAPI af_err af_mod(af_array* out, af_array a, af_array b, bool batch);
AFAPI af_err af_rem(af_array* out, af_array a, af_array b, bool batch);
AFAPI af_err af_pow(af_array* out, af_array a, af_array b, bool batch);
AFAPI af_err af_root(af_array* out, af_array a, af_array b, bool batch);
AFAPI af_err af_minof(af_array* out, af_array a, af_array b, bool batch);
AFAPI af_err af_maxof(af_array* out, af_array a, af_array b, bool batch);
AFAPI af_err af_hypot(af_array* out, af_array a, af_array b, bool batch);
AFAPI af_err af_atan2(af_array* out, af_array a, af_array b, bool batch);
AFAPI af_err af_cplx2(af_array* out, af_array a, af_array b, bool batch);
AFAPI af_err af_lt(af_array* out, af_array a, af_array b, bool batch);
AFAPI af_err af_gt(af_array* out, af_array a, af_array b, bool batch);
AFAPI af_err af_le(af_array* out, af_array a, af_array b, bool batch);
AFAPI af_err af_ge(af_array* out, af_array a, af_array b, bool batch);
AFAPI af_err af_eq(af_array* out, af_array a, af_array b, bool batch);
AFAPI af_err af_neq(af_array* out, af_array a, af_array b, bool batch);
AFAPI af_err af_and(af_array* out, af_array a, af_array b, bool batch);
AFAPI af_err af_or(af_array* out, af_array a, af_array b, bool batch);
AFAPI af_err af_bitand(af_array* out, af_array a, af_array b, bool batch);
AFAPI af_err af_bitor(af_array* out, af_array a, af_array b, bool batch);
AFAPI af_err af_bitxor(af_array* out, af_array a, af_array b, bool batch);
AFAPI af_err af_bitshiftl(af_array* out, af_array a, af_array b, bool batch);
AFAPI af_err af_bitshiftr(af_array* out, af_array a, af_array b, bool batch);

AFAPI af_err af_clamp(af_array* out, af_array x, af_array low, af_array high, bool batch);

/* Floats saturate at 32 or 64 bits, with NaN as 0, and wrap from there into narrower integers. */
AFAPI af_err af_cast(af_array* out, af_array x, af_dtype type);

/* The logical not, as b8, and the complement of an integer's bits. */
AFAPI af_err af_not(af_array* out, af_array x);
AFAPI af_err af_bitnot(af_array* out, af_array x);

AFAPI af_err af_abs(af_array* out, af_array x);
AFAPI af_err af_sign(af_array* out, af_array x);
AFAPI af_err af_round(af_array* out, af_array x);
AFAPI af_err af_trunc(af_array* out, af_array x);
AFAPI af_err af_floor(af_array* out, af_array x);
AFAPI af_err af_ceil(af_array* out, af_array x);
AFAPI af_err af_sqrt(af_array* out, af_array x);
AFAPI af_err af_exp(af_array* out, af_array x);
AFAPI af_err af_log(af_array* out, af_array x);
AFAPI af_err af_sin(af_array* out, af_array x);
AFAPI af_err af_cos(af_array* out, af_array x);
AFAPI af_err af_tan(af_array* out, af_array x);
AFAPI af_err af_asin(af_array* out, af_array x);
AFAPI af_err af_acos(af_array* out, af_array x);
AFAPI af_err af_atan(af_array* out, af_array x);
AFAPI af_err af_sinh(af_array* out, af_array x);
AFAPI af_err af_cosh(af_array* out, af_array x);
AFAPI af_err af_tanh(af_array* out, af_array x);
AFAPI af_err af_asinh(af_array* out, af_array x);
AFAPI af_err af_acosh(af_array* out, af_array x);
AFAPI af_err af_atanh(af_array* out, af_array x);
AFAPI af_err af_rsqrt(af_array* out, af_array x);
AFAPI af_err af_cbrt(af_array* out, af_array x);
AFAPI af_err af_expm1(af_array* out, af_array x);
AFAPI af_err af_log1p(af_array* out, af_array x);
AFAPI af_err af_log2(af_array* out, af_array x);
AFAPI af_err af_log10(af_array* out, af_array x);
AFAPI af_err af_sigmoid(af_array* out, af_array x);
AFAPI af_err af_erf(af_array* out, af_array x);
AFAPI af_err af_erfc(af_array* out, af_array x);
AFAPI af_err af_tgamma(af_array* out, af_array x);
AFAPI af_err af_lgamma(af_array* out, af_array x);
AFAPI af_err af_factorial(af_array* out, af_array x);
AFAPI af_err af_pow2(af_array* out, af_array x);

/* With an imaginary part of zero. */
AFAPI af_err af_cplx(af_array* out, af_array x);

AFAPI af_err af_real(af_array* out, af_array x);
AFAPI af_err af_imag(af_array* out, af_array x);
AFAPI af_err af_conjg(af_array* out, af_array x);
AFAPI af_err af_arg(af_array* out, af_array x);
AFAPI af_err af_iszero(af_array* out, af_array x);
AFAPI af_err af_isinf(af_array* out, af_array x);
AFAPI af_err af_isnan(af_array* out, af_array x);

AF_END_C
