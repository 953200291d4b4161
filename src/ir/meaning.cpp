#include "ir/meaning.hpp"

#include "base/error.hpp"
#include "base/number.hpp"

#include <bit>
#include <cmath>

namespace flashover::ir {
namespace {

double call(Maths function, double a, double b) {
    switch (function) {
    case Maths::Absolute: return std::fabs(a);
    case Maths::Sqrt: return std::sqrt(a);
    case Maths::Floor: return std::floor(a);
    case Maths::Ceil: return std::ceil(a);
    case Maths::Trunc: return std::trunc(a);
    case Maths::Rint: return std::rint(a);
    case Maths::Rsqrt: return 1 / std::sqrt(a);
    case Maths::Cbrt: return std::cbrt(a);
    case Maths::Exp: return std::exp(a);
    case Maths::Exp2: return std::exp2(a);
    case Maths::Expm1: return std::expm1(a);
    case Maths::Log: return std::log(a);
    case Maths::Log1p: return std::log1p(a);
    case Maths::Log2: return std::log2(a);
    case Maths::Log10: return std::log10(a);
    case Maths::Sin: return std::sin(a);
    case Maths::Cos: return std::cos(a);
    case Maths::Tan: return std::tan(a);
    case Maths::Asin: return std::asin(a);
    case Maths::Acos: return std::acos(a);
    case Maths::Atan: return std::atan(a);
    case Maths::Sinh: return std::sinh(a);
    case Maths::Cosh: return std::cosh(a);
    case Maths::Tanh: return std::tanh(a);
    case Maths::Asinh: return std::asinh(a);
    case Maths::Acosh: return std::acosh(a);
    case Maths::Atanh: return std::atanh(a);
    case Maths::Erf: return std::erf(a);
    case Maths::Erfc: return std::erfc(a);
    case Maths::Tgamma: return std::tgamma(a);
    case Maths::Lgamma: return std::lgamma(a);
    case Maths::Atan2: return std::atan2(a, b);
    case Maths::Pow: return std::pow(a, b);
    case Maths::Hypot: return std::hypot(a, b);
    case Maths::Fmod: return std::fmod(a, b);
    case Maths::Remainder: return std::remainder(a, b);
    }
    fail(Cause::Internal, "unknown function");
}

template <typename Item>
bool compare(Op op, Item a, Item b) {
    if (op == Op::Less) return a < b;
    if (op == Op::LessEqual) return a <= b;
    return (a == b) == (op == Op::Equal);
}

bool compare(Op op, Scalar from, uint64_t a, uint64_t b) {
    if (is_float(from)) return compare(op, float_value(from, a), float_value(from, b));
    return is_signed(from) ? compare<int64_t>(op, a, b) : compare(op, a, b);
}

// Rounding a double's sum, product or quotient of floats gives the float's own.
double on_floats(const Instruction& in, double a, double b, double c) {
    switch (in.op) {
    case Op::Add: return a + b;
    case Op::Subtract: return a - b;
    case Op::Multiply: return a * b;
    case Op::Divide: return a / b;
    case Op::MultiplyAdd:
        if (in.scalar == Scalar::F64) return std::fma(a, b, c);
        return std::fma(static_cast<float>(a), static_cast<float>(b), static_cast<float>(c));
    default: return call(static_cast<Maths>(in.immediate), a, b);
    }
}

uint64_t divide(Op op, Scalar scalar, uint64_t a, uint64_t b) {
    ensure(b != 0, "a divisor other than zero");
    if (!is_signed(scalar)) return op == Op::Divide ? a / b : a % b;
    const auto dividend = static_cast<int64_t>(a), divisor = static_cast<int64_t>(b);
    ensure(divisor != -1 || a == 0 || canonical(scalar, -a) != a, "a quotient that fits");
    return op == Op::Divide ? dividend / divisor : dividend % divisor;
}

uint64_t on_integers(Op op, Scalar scalar, uint64_t a, uint64_t b) {
    if (op == Op::ShiftLeft || op == Op::ShiftRight)
        ensure(b < 8U * size_of(scalar), "a shift by less than the width");
    switch (op) {
    case Op::Add: return a + b;
    case Op::Subtract: return a - b;
    case Op::Multiply: return a * b;
    case Op::MultiplyHigh: return (a * b) >> 32;
    case Op::And: return a & b;
    case Op::Or: return a | b;
    case Op::Xor: return a ^ b;
    case Op::ShiftLeft: return a << b;
    case Op::ShiftRight: return is_signed(scalar) ? static_cast<int64_t>(a) >> b : a >> b;
    default: return divide(op, scalar, a, b);
    }
}

template <typename Integer>
uint64_t to_float(Scalar to, Integer value) {
    // Going through a double would round twice.
    if (to == Scalar::F32) return std::bit_cast<uint32_t>(static_cast<float>(value));
    return std::bit_cast<uint64_t>(static_cast<double>(value));
}

uint64_t convert(Scalar from, Scalar to, uint64_t bits) {
    if (!is_float(from)) {
        if (!is_float(to)) return canonical(to, bits);
        return is_signed(from) ? to_float(to, static_cast<int64_t>(bits)) : to_float(to, bits);
    }
    const double value = float_value(from, bits);
    if (is_float(to)) return float_bits(to, value);
    if (!(value >= -0x1p63 && value < 0x1p64)) return 0;
    return canonical(to, value < 0 ? static_cast<int64_t>(value) : static_cast<uint64_t>(value));
}

}  // namespace

uint64_t canonical(Scalar scalar, uint64_t bits) {
    if (scalar == Scalar::Bool) return bits & 1;
    const int unused = 64 - 8 * size_of(scalar);
    if (is_signed(scalar)) return static_cast<int64_t>(bits << unused) >> unused;
    return bits << unused >> unused;
}

uint64_t float_bits(Scalar scalar, double value) {
    if (scalar == Scalar::F64) return std::bit_cast<uint64_t>(value);
    return std::bit_cast<uint32_t>(static_cast<float>(value));
}

double float_value(Scalar scalar, uint64_t bits) {
    if (scalar == Scalar::F64) return std::bit_cast<double>(bits);
    return std::bit_cast<float>(static_cast<uint32_t>(bits));
}

uint64_t compute(const Instruction& in, Scalar from, uint64_t a, uint64_t b, uint64_t c) {
    if (is_comparison(in.op)) return compare(in.op, from, a, b) ? 1 : 0;
    switch (in.op) {
    case Op::Select: return a != 0 ? b : c;
    case Op::Minimum: return compare(Op::Less, from, a, b) ? a : b;
    case Op::Maximum: return compare(Op::Less, from, b, a) ? a : b;
    case Op::Convert: return convert(from, in.scalar, a);
    case Op::Bitcast: return canonical(in.scalar, a);
    case Op::CountBits: return std::popcount(a);
    case Op::LeadingZeros: return 8 * size_of(from) - std::bit_width(a);
    case Op::Logic: {
        uint64_t bits = 0;
        for (int row = 0; row < 8; ++row)
            if ((in.immediate >> row & 1) != 0)
                bits |= ((row & 4) != 0 ? a : ~a) & ((row & 2) != 0 ? b : ~b) &
                        ((row & 1) != 0 ? c : ~c);
        return canonical(in.scalar, bits);
    }
    case Op::FromHalf: return std::bit_cast<uint32_t>(half_to_float(static_cast<uint16_t>(a)));
    case Op::ToHalf: return float_to_half(std::bit_cast<float>(static_cast<uint32_t>(a)));
    default: break;
    }
    if (!is_float(from)) return canonical(from, on_integers(in.op, from, a, b));
    return float_bits(
        from, on_floats(in, float_value(from, a), float_value(from, b), float_value(from, c)));
}

}  // namespace flashover::ir
