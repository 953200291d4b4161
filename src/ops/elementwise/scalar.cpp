#include "ops/elementwise/scalar.hpp"

#include <numbers>

namespace flashover::ops::scalar {
namespace {

using ir::Maths;

/// Whether a division may go ahead, and a divisor that is safe either way.
std::pair<Value, Value> safe_divisor(Value divisor) {
    Value is_safe = differ(divisor, 0);
    if (is_signed(divisor.scalar())) is_safe = is_safe & differ(divisor, -1);
    return {is_safe, select(is_safe, divisor, 1)};
}

Value integer_power(Value base, Value exponent) {
    Value result = base.like(1), square = base;
    for (int bit = 0; bit < 8 * size_of(base.scalar()); ++bit) {
        result = select(differ((exponent >> bit) & 1, 0), result * square, result);
        square = square * square;
    }
    if (!is_signed(base.scalar())) return result;
    const Value is_fraction = (exponent < 0) & differ(base, 1) & differ(base, -1);
    return select(is_fraction, 0, result);
}

Element complex_exp(const Element& z) {
    const Value size = call(Maths::Exp, z.real), real = size * call(Maths::Cos, z.imaginary);
    return {z.type, real,
            select(equal(z.imaginary, 0), z.imaginary, size * call(Maths::Sin, z.imaginary))};
}

Element complex_log(const Element& z) {
    return {z.type, call(Maths::Log, rank_of(z)), call(Maths::Atan2, z.imaginary, z.real)};
}

Element complex_sqrt(const Element& z) {
    const Value larger = call(Maths::Sqrt, 0.5 * rank_of(z) + 0.5 * absolute(z.real));
    const Value smaller = select(equal(larger, 0), 0, absolute(z.imaginary) / (2 * larger));
    const Value is_right = z.real >= 0;
    return {z.type, select(is_right, larger, smaller),
            copy_sign(select(is_right, smaller, larger), z.imaginary)};
}

Element complex_tanh(const Element& z) {
    // Beyond this limit the result is 1 to the last bit, and the hyperbolic sine would overflow.
    const Value s = call(Maths::Sinh, minimum(30, maximum(-30, z.real))),
                t = call(Maths::Tan, z.imaginary);
    const Value secant = 1 + t * t, scale = 1 + secant * s * s;
    return {z.type, secant * call(Maths::Sqrt, 1 + s * s) * s / scale, t / scale};
}

/// Kahan's forms, which keep to the right side of each branch cut.
Element complex_asin_or_acos(const Element& z, bool is_sine) {
    const Element a = complex_sqrt({z.type, 1 - z.real, -z.imaginary}),
                  b = complex_sqrt({z.type, 1 + z.real, z.imaginary});
    const Value stretch = call(Maths::Asinh, a.real * b.imaginary - a.imaginary * b.real);
    if (!is_sine) return {z.type, 2 * call(Maths::Atan2, a.real, b.real), -stretch};
    return {z.type, call(Maths::Atan2, z.real, a.real * b.real - a.imaginary * b.imaginary),
            stretch};
}

Element complex_atanh(const Element& z) {
    const Value x = absolute(z.real), y = z.imaginary, gap = 1 - x;
    const Value real = 0.25 * call(Maths::Log1p, 4 * x / (gap * gap + y * y));
    return {z.type, copy_sign(real, z.real),
            0.5 * call(Maths::Atan2, 2 * y, gap * (1 + x) - y * y)};
}

Element times_i(const Element& z) { return {z.type, -z.imaginary, z.real}; }
Element over_i(const Element& z) { return {z.type, z.imaginary, -z.real}; }

}  // namespace

Element add(const Element& a, const Element& b) {
    const Value real = a.real + b.real;
    return Element::of(a.type, real, is_complex(a.type) ? a.imaginary + b.imaginary : Value());
}

Element subtract(const Element& a, const Element& b) {
    const Value real = a.real - b.real;
    return Element::of(a.type, real, is_complex(a.type) ? a.imaginary - b.imaginary : Value());
}

Element multiply(const Element& a, const Element& b) {
    if (!is_complex(a.type)) return Element::of(a.type, a.real * b.real);
    return {a.type, a.real * b.real - a.imaginary * b.imaginary,
            a.real * b.imaginary + a.imaginary * b.real};
}

Element multiply_add(const Element& a, const Element& b, const Element& c) {
    const Value real = ir::multiply_add(a.real, b.real, c.real);
    if (!is_complex(a.type)) return Element::of(a.type, real);
    const Value imaginary = ir::multiply_add(a.real, b.imaginary, c.imaginary);
    return {a.type, ir::multiply_add(-a.imaginary, b.imaginary, real),
            ir::multiply_add(a.imaginary, b.real, imaginary)};
}

Element divide(const Element& a, const Element& b) {
    if (!is_floating(a.type)) {
        const auto [is_safe, divisor] = safe_divisor(b.real);
        const Value quotient = a.real / divisor;
        return {a.type, select(is_safe, quotient, a.real * b.real)};
    }
    if (!is_complex(a.type)) return Element::of(a.type, a.real / b.real);
    // Smith's method: dividing through by the larger part keeps the squares from overflowing.
    const Value is_wide = absolute(b.real) >= absolute(b.imaginary);
    const Element top = select(is_wide, a, over_i(a)), bottom = select(is_wide, b, over_i(b));
    const Value ratio = select(equal(bottom.imaginary, 0), 0, bottom.imaginary / bottom.real);
    const Value scale = bottom.real + bottom.imaginary * ratio;
    return {a.type, (top.real + top.imaginary * ratio) / scale,
            (top.imaginary - top.real * ratio) / scale};
}

Element modulo(const Element& a, const Element& b) {
    if (is_floating(a.type)) return {a.type, call(Maths::Fmod, a.real, b.real)};
    return {a.type, a.real % safe_divisor(b.real).second};
}

Element power(const Element& base, const Element& exponent) {
    if (!is_floating(base.type)) return {base.type, integer_power(base.real, exponent.real)};
    if (!is_complex(base.type))
        return Element::of(base.type, call(Maths::Pow, base.real, exponent.real));
    const Element general = complex_exp(multiply(complex_log(base), exponent));
    const Element of_zero = cast(Element::flag(!is_true(exponent)), base.type);
    return select((!is_true(base)) & (exponent.real >= 0), of_zero, general);
}

Value rank_of(const Element& x) {
    return is_complex(x.type) ? call(Maths::Hypot, x.real, x.imaginary) : x.real;
}

Value are_equal(const Element& a, const Element& b) {
    const Value real = equal(a.real, b.real);
    return is_complex(a.type) ? real & equal(a.imaginary, b.imaginary) : real;
}

bool has_complex_form(Maths function) {
    return function == Maths::Sqrt || function == Maths::Exp || function == Maths::Log ||
           (function >= Maths::Sin && function <= Maths::Atanh);
}

Element complex_call(Maths function, const Element& z) {
    auto hyperbolic = [&](Maths with_cosine, Maths with_sine) -> Element {
        return {z.type, call(with_cosine, z.real) * call(Maths::Cos, z.imaginary),
                call(with_sine, z.real) * call(Maths::Sin, z.imaginary)};
    };
    switch (function) {
    case Maths::Sqrt: return complex_sqrt(z);
    case Maths::Exp: return complex_exp(z);
    case Maths::Log: return complex_log(z);
    case Maths::Sinh: return hyperbolic(Maths::Sinh, Maths::Cosh);
    case Maths::Cosh: return hyperbolic(Maths::Cosh, Maths::Sinh);
    case Maths::Tanh: return complex_tanh(z);
    case Maths::Sin: return over_i(complex_call(Maths::Sinh, times_i(z)));
    case Maths::Cos: return complex_call(Maths::Cosh, times_i(z));
    case Maths::Tan: return over_i(complex_tanh(times_i(z)));
    case Maths::Asin: return complex_asin_or_acos(z, true);
    case Maths::Acos: return complex_asin_or_acos(z, false);
    case Maths::Atan: return over_i(complex_atanh(times_i(z)));
    case Maths::Asinh: return over_i(complex_asin_or_acos(times_i(z), true));
    case Maths::Acosh: {
        const Element angle = complex_asin_or_acos(z, false);
        return {z.type, absolute(angle.imaginary), copy_sign(angle.real, z.imaginary)};
    }
    default: return complex_atanh(z);
    }
}

}  // namespace flashover::ops::scalar
