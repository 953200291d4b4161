#include "ops/elementwise/standard.hpp"

#include "ops/elementwise/elementwise.hpp"
#include "ops/elementwise/limits.hpp"
#include "ops/elementwise/scalar.hpp"

#include <numbers>

namespace flashover::ops {
namespace {

using ir::Element;
using ir::Elements;
using ir::Function;
using ir::Maths;
using ir::Value;

using scalar::is_finite;

/// Whether a truncating division that leaves `rest` has rounded up.
Value has_rounded_up(Value rest, Value divisor) {
    return differ(rest, 0) & ((rest < 0) ^ (divisor < 0));
}

Element quotient_rounded_down(Elements x, DType type) {
    const Value a = x[0].real, b = x[1].real, rest = scalar::modulo(x[0], x[1]).real;
    const Value excess = select(has_rounded_up(rest, b), a.like(1), a.like(0));
    if (!is_floating(type)) return {type, scalar::divide(x[0], x[1]).real - excess};
    // The plain quotient may round up to a whole number that the exact one does not reach.
    const Value plain = a / b, exact = ir::call(Maths::Rint, (a - rest) / b) - excess;
    return Element::of(type, select(is_finite(plain) & is_finite(b), ir::copy_sign(exact, plain),
                                    ir::call(Maths::Floor, plain)));
}

Element modulo_rounded_down(Elements x, DType type) {
    const Value b = x[1].real, rest = scalar::modulo(x[0], x[1]).real;
    const Value result = select(has_rounded_up(rest, b), rest + b, rest);
    return Element::of(type, is_floating(type) ? ir::copy_sign(result, b) : result);
}

Element neighbour(Elements x, DType type) {
    const Value from = x[0].real, to = x[1].real, stored = x[0].stored_part(0);
    const ir::Scalar word = type == DType::F16   ? ir::Scalar::U16
                            : type == DType::F32 ? ir::Scalar::U32
                                                 : ir::Scalar::U64;
    auto with_bits = [&](Value bits) {
        return Element::from_stored(type, bitcast(bits, stored.scalar()), {}).real;
    };
    // Magnitudes are in the order of their bits.
    const Value bits = bitcast(stored, word), grows = (from < to) ^ (from < 0);
    const Value moved = with_bits(select(grows, bits + 1, bits - 1));
    const Value next = select(equal(from, 0), ir::copy_sign(with_bits(bits.like(1)), to), moved);
    return {type,
            select(ir::is_nan(from), from, select(equal(from, to) | ir::is_nan(to), to, next))};
}

Element complex_exp_minus_one(Elements z, DType type) {
    const Value x = z[0].real, y = z[0].imaginary, half = ir::call(Maths::Sin, 0.5 * y);
    const Element plain = scalar::call_with_limits(Maths::Exp, z[0]);
    const Value near_zero = ir::call(Maths::Expm1, x) * ir::call(Maths::Cos, y) - 2 * half * half;
    const Value is_near = (ir::absolute(x) < 1) & (differ(x, 0) | differ(y, 0));
    return {type, select(is_near, near_zero, plain.real - 1), plain.imaginary};
}

Element complex_log_one_plus(Elements z, DType type) {
    const Value x = z[0].real, y = z[0].imaginary;
    const Element plain = scalar::complex_call(Maths::Log, {type, 1 + x, y});
    const Value near_zero = 0.5 * ir::call(Maths::Log1p, x * (2 + x) + y * y);
    return {type, select(ir::absolute(x) + ir::absolute(y) < 0.5, near_zero, plain.real),
            plain.imaginary};
}

Array complex_log(const Array& z, double scale) {
    const Array natural = call(Maths::Log, z), real = real_part(natural), by = like(real, scale);
    return make_complex(multiply(real, by), multiply(imaginary_part(natural), by));
}

}  // namespace

Array negate(const Array& x) {
    static constexpr Function body{"negate", 1, [](Elements in, DType) {
                                       return in[0].each([](Value part) { return -part; });
                                   }};
    return combine(body, x.type(), {x});
}

Array magnitude(const Array& x) {
    if (is_floating(x.type())) return absolute(x);
    return is_signed_integer(x.type()) ? maximum(x, negate(x)) : x;
}

Array sign(const Array& x) {
    static constexpr Function real{
        "sign", 2, [](Elements in, DType type) {
            const Value value = in[0].real;
            return Element{type, select(value > 0, 1,
                                        select(value < 0, -1, select(equal(value, 0), 0, value)))};
        }};
    static constexpr Function complex{
        "direction", 30, [](Elements in, DType) {
            const Value size = scalar::rank_of(in[0]);
            return in[0].each([&](Value part) { return select(equal(size, 0), 0, part / size); });
        }};
    return combine(is_complex(x.type()) ? complex : real, x.type(), {x});
}

Array floored_quotient(const Array& a, const Array& b) {
    static constexpr Function body{"floored_quotient", 30, quotient_rounded_down};
    require_real(a);
    return combine(body, a.type(), {a, b});
}

Array floored_modulo(const Array& a, const Array& b) {
    static constexpr Function body{"floored_modulo", 24, modulo_rounded_down};
    require_real(a);
    return combine(body, a.type(), {a, b});
}

Array strict_minimum(const Array& a, const Array& b) {
    static constexpr Function body{"strict_minimum", 2, [](Elements x, DType) {
                                       return select((x[1].real < x[0].real) | ir::is_nan(x[1]),
                                                     x[1], x[0]);
                                   }};
    require_real(a);
    return combine(body, a.type(), {a, b});
}

Array strict_maximum(const Array& a, const Array& b) {
    static constexpr Function body{"strict_maximum", 2, [](Elements x, DType) {
                                       return select((x[1].real > x[0].real) | ir::is_nan(x[1]),
                                                     x[1], x[0]);
                                   }};
    require_real(a);
    return combine(body, a.type(), {a, b});
}

Array copy_sign(const Array& size, const Array& sign) {
    static constexpr Function body{"copy_sign", 1, [](Elements x, DType type) {
                                       return Element{type, ir::copy_sign(x[0].real, x[1].real)};
                                   }};
    require_real(size);
    return combine(body, size.type(), {size, sign});
}

Array next_after(const Array& from, const Array& towards) {
    static constexpr Function body{"next_after", 8, neighbour};
    require_real(from);
    return combine(body, from.type(), {from, towards});
}

Array log_add_exp(const Array& a, const Array& b) {
    static constexpr Function body{
        "log_add_exp", 44, [](Elements x, DType type) {
            const Value first = x[0].real, second = x[1].real;
            // Equal infinities have no difference.
            const Value gap = select(equal(first, second), 0, -ir::absolute(first - second));
            return Element::of(type, select(first > second, first, second) +
                                         ir::call(Maths::Log1p, ir::call(Maths::Exp, gap)));
        }};
    require_real(a);
    return combine(body, a.type(), {a, b});
}

Array round_to_even(const Array& x) {
    if (!is_complex(x.type())) return call(Maths::Rint, x);
    return make_complex(round_to_even(real_part(x)), round_to_even(imaginary_part(x)));
}

Array exp_minus_one(const Array& x) {
    static constexpr Function body{"complex_expm1", 100, complex_exp_minus_one};
    return is_complex(x.type()) ? combine(body, x.type(), {x}) : call(Maths::Expm1, x);
}

Array log_one_plus(const Array& x) {
    static constexpr Function body{"complex_log1p", 80, complex_log_one_plus};
    return is_complex(x.type()) ? combine(body, x.type(), {x}) : call(Maths::Log1p, x);
}

Array log_two(const Array& x) {
    return is_complex(x.type()) ? complex_log(x, std::numbers::log2e) : call(Maths::Log2, x);
}

Array log_ten(const Array& x) {
    return is_complex(x.type()) ? complex_log(x, std::numbers::log10e) : call(Maths::Log10, x);
}

}  // namespace flashover::ops
