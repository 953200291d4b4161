// The commonest f32 functions are written out for targets that would otherwise call a library:
// a call spills every vector register. The polynomials are weighted minimax fits.
#include "ir/maths.hpp"

#include "ir/builder.hpp"

#include <limits>
#include <numbers>

namespace flashover::ir {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();

// ln 2 in two parts; whole multiples of the first are exact.
constexpr double ln2_high = 0.693359375;
constexpr double ln2_low = std::numbers::ln2 - ln2_high;

// Adding this rounds to a whole number, and leaves that in the low bits.
constexpr double rounder = 0x1.8p23;
constexpr int rounder_bits = 0x4b400000;

/// Coefficients run from the constant term upwards.
Value polynomial(Value x, std::initializer_list<double> coefficients) {
    auto coefficient = std::rbegin(coefficients);
    Value sum = x.like(*coefficient);
    while (++coefficient != std::rend(coefficients)) sum = multiply_add(sum, x, *coefficient);
    return sum;
}

Value power_of_two(Value power) { return bitcast((power + 127) << 23, Scalar::F32); }

Value exponential(Value unlimited) {
    // As the second operand, a NaN passes through the limits.
    const Value x = minimum(89.0, maximum(-104.0, unlimited));
    const Value shifted = multiply_add(x, std::numbers::log2e, rounder), whole = shifted - rounder;
    const Value r = multiply_add(whole, -ln2_low, multiply_add(whole, -ln2_high, x));
    const Value tail =
        polynomial(r, {0.499999934, 0.166665206, 0.0416683879, 0.00836871522, 0.00138146018});
    const Value fraction = multiply_add(tail, r * r, r) + 1,
                power = bitcast(shifted, Scalar::S32) - rounder_bits;
    // Two factors, because one cannot reach infinity or the subnormals.
    const Value half = power >> 1, partial = fraction * power_of_two(half);
    return partial * power_of_two(power - half);
}

Value logarithm(Value x) {
    const Value tiny = x < 0x1p-126;
    const Value bits = bitcast(select(tiny, x * 0x1p23, x), Scalar::S32);
    const Value power = (bits - 0x3f3504f3) >> 23;  // leaves a fraction from sqrt(1/2) to sqrt(2)
    const Value f = bitcast(bits - (power << 23), Scalar::F32) - 1;
    const Value bias = select(tiny, x.like(23), 0), exponent = convert(power, Scalar::F32) - bias;
    const Value tail = polynomial(f, {-0.5, 0.333333317, -0.25000821, 0.200012269, -0.166233573,
                                      0.142017582, -0.131601831, 0.127615756, -0.0763449303});
    const Value low = multiply_add(exponent, ln2_low, multiply_add(tail, f * f, f));
    const Value finite = multiply_add(exponent, ln2_high, low);
    const Value positive = select(x < infinity, finite, x);
    const Value rest =
        select(equal(x, 0), x.like(-infinity), std::numeric_limits<double>::quiet_NaN());
    return select(x > 0, positive, rest);
}

/// 1 - 2^t, where t is the logarithm of erfc. Near zero the whole part of t is zero, and the 1
/// cancels exactly.
Value error_function(Value x) {
    const Value size = minimum(4.0, absolute(x));
    const Value slope =
        polynomial(size, {-1.62790704, -0.918447626, -0.148277058, 0.0276320028, 0.000231449342,
                          -0.00240505605, 0.000913013315, -0.000169726565, 1.33546219e-05});
    const Value shifted = multiply_add(size, slope, rounder),
                r = multiply_add(size, slope, rounder - shifted);
    const Value growth = polynomial(
        r, {0.693147188, 0.240226511, 0.0555035711, 0.00961803077, 0.00133908669, 0.000154697346});
    const Value scale = power_of_two(bitcast(shifted, Scalar::S32) - rounder_bits);
    return copy_sign(multiply_add(scale * r, growth, scale - 1), x);
}

Value hypotenuse(Value x, Value y) {
    // Scaling by a power of two keeps the squares in range and costs no accuracy.
    constexpr int exponent = 0x7f800000;
    const Value a = bitcast(absolute(x), Scalar::S32), b = bitcast(absolute(y), Scalar::S32);
    const Value scale = minimum(maximum(maximum(a, b) & exponent, 1 << 23), 253 << 23);
    const Value inverse = bitcast((254 << 23) - scale, Scalar::F32), p = x * inverse,
                q = y * inverse;
    const Value length = call(Maths::Sqrt, multiply_add(p, p, q * q)) * bitcast(scale, Scalar::F32);
    const Value a_is_infinite = equal(a, exponent);
    return select(a_is_infinite | equal(b, exponent), infinity, length);
}

/// `x - quotient * y` is a multiple of y's last place, so it is exact if it comes out smaller than
/// y. Only a vector with a huge quotient, or with no answer, needs the library's long division.
Value remainder_of(Maths function, Value x, Value y) {
    Builder& builder = x.builder();
    const bool truncates = function == Maths::Fmod;
    const Value a = absolute(x), b = absolute(y);
    const Value rest = multiply_add(-call(truncates ? Maths::Trunc : Maths::Rint, a / b), b, a);
    const Value fails = !(absolute(truncates ? rest : rest + rest) < b);
    const Value result = builder.variable(x.scalar(), rest.lanes());
    builder.set(result,
                (truncates ? select(rest < 0, rest + b, rest) : rest) * copy_sign(x.like(1), x));
    builder.when(fails.lanes() > 1 ? differ(vote(fails), 0) : fails, [&] {
        builder.set(result,
                    builder.lanewise(Op::Call, x.scalar(), {x, y}, static_cast<int64_t>(function)));
    });
    return builder.get(result);
}

bool is_written_out(Value x) {
    return x.scalar() == Scalar::F32 && !x.builder().target().has_native_maths;
}

Value sign_mask(Value x) {
    return x.builder().integer(unsigned_of(x.scalar()), 1) << (8 * size_of(x.scalar()) - 1);
}

}  // namespace

Value call(Maths function, Value x) {
    if (function == Maths::Rsqrt && !x.builder().target().has_native_maths)
        return 1 / call(Maths::Sqrt, x);
    if (is_written_out(x)) {
        if (function == Maths::Exp) return exponential(x);
        if (function == Maths::Log) return logarithm(x);
        if (function == Maths::Erf) return error_function(x);
    }
    return x.builder().lanewise(Op::Call, x.scalar(), {x}, static_cast<int64_t>(function));
}

Value call(Maths function, Value x, Value y) {
    const Target& target = x.builder().target();
    if ((function == Maths::Fmod || function == Maths::Remainder) && !target.has_thread_groups &&
        target.has_fused_multiply_add && std::max(x.lanes(), y.lanes()) <= 32)
        return remainder_of(function, x, y);
    if (function == Maths::Hypot && is_written_out(x)) return hypotenuse(x, y);
    return x.builder().lanewise(Op::Call, x.scalar(), {x, y}, static_cast<int64_t>(function));
}

Value sign_bit(Value x) {
    return bitcast(x, size_of(x.scalar()) == 4 ? Scalar::S32 : Scalar::S64) < 0;
}

Value copy_sign(Value magnitude, Value sign) {
    const Value mask = sign_mask(sign), bit = bitcast(sign, mask.scalar()) & mask;
    return bitcast(bitcast(absolute(magnitude), mask.scalar()) | bit, sign.scalar());
}

}  // namespace flashover::ir
