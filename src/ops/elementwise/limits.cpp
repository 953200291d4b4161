#include "ops/elementwise/limits.hpp"

#include "ops/elementwise/elementwise.hpp"
#include "ops/elementwise/scalar.hpp"

#include <limits>
#include <numbers>

namespace flashover::ops {
namespace {

using ir::Element;
using ir::Maths;
using ir::Value;

constexpr double infinity = std::numeric_limits<double>::infinity();
constexpr double right_angle = std::numbers::pi / 2;

Value is_unbounded(Value x) { return equal(ir::absolute(x), infinity); }
Value signed_like(double size, Value sign) { return ir::copy_sign(sign.like(size), sign); }

/// A circular function is its hyperbolic twin, turned through a right angle.
Element circular(Maths twin, const Element& z) {
    const Element w = scalar::call_with_limits(twin, {z.type, -z.imaginary, z.real});
    return twin == Maths::Cosh ? w : Element{z.type, w.imaginary, -w.real};
}

template <Maths Which>
Element body(ir::Elements z, DType) {
    return scalar::call_with_limits(Which, z[0]);
}

}  // namespace

Value scalar::is_finite(Value x) { return ir::absolute(x) < infinity; }

Element scalar::call_with_limits(Maths function, const Element& z) {
    switch (function) {
    case Maths::Sin: return circular(Maths::Sinh, z);
    case Maths::Cos: return circular(Maths::Cosh, z);
    case Maths::Tan: return circular(Maths::Tanh, z);
    case Maths::Asin: return circular(Maths::Asinh, z);
    case Maths::Atan: return circular(Maths::Atanh, z);
    default: break;
    }
    const Element w = complex_call(function, z);
    const Value x = z.real, y = z.imaginary, u = w.real, v = w.imaginary;
    const Value is_real = equal(y, 0), is_imaginary = equal(x, 0), has_no_phase = !is_finite(y);
    const Value is_far = is_unbounded(x) | is_unbounded(y);
    const Value spirals = is_unbounded(x) & has_no_phase;
    auto limit = [&](Value holds, Value real, Value imaginary, Value other_real,
                     Value other_imaginary) {
        return Element{z.type, select(holds, real, other_real),
                       select(holds, imaginary, other_imaginary)};
    };
    switch (function) {
    case Maths::Exp: return limit(spirals, select(x < 0, 0, x), select(x < 0, 0, v), u, v);
    case Maths::Sinh:
        return {z.type, select(spirals | (is_imaginary & has_no_phase), x, u),
                select(is_real, y, v)};
    case Maths::Cosh:
        return {z.type, select(spirals, infinity, u),
                select(is_real, select(ir::is_nan(x), y, y * signed_like(1, x)),
                       select(is_imaginary & has_no_phase, 0, v))};
    case Maths::Tanh:
        return limit(is_unbounded(x), signed_like(1, x),
                     select(ir::is_nan(y), 0, signed_like(0, y)), select(is_imaginary, x, u),
                     select(is_real, y, v));
    case Maths::Acos:
        return limit(is_far, ir::call(Maths::Atan2, ir::absolute(y), x), -signed_like(infinity, y),
                     select(is_imaginary, right_angle, u), v);
    case Maths::Acosh:
        return limit(is_far, x.like(infinity), ir::call(Maths::Atan2, y, x), u,
                     select(is_imaginary, signed_like(right_angle, y), v));
    case Maths::Asinh:
        return limit(is_far, signed_like(infinity, x), ir::call(Maths::Atan2, y, ir::absolute(x)),
                     u, select(is_real & ir::is_nan(x), y, v));
    case Maths::Atanh:
        return limit(is_far, signed_like(0, x),
                     select(ir::is_nan(y), y, signed_like(right_angle, y)),
                     select(is_imaginary, x, u), v);
    case Maths::Sqrt: return limit(is_unbounded(y), x.like(infinity), y, u, v);
    default: return w;
    }
}

Array call_with_limits(Maths function, const Array& x) {
    static constexpr auto bodies = []<size_t... Which>(std::index_sequence<Which...>) {
        return std::array{ir::Function{"complex_call", 90, body<Maths{Which}>}...};
    }(std::make_index_sequence<static_cast<size_t>(Maths::Atanh) + 1>());
    if (!is_complex(x.type()) || !scalar::has_complex_form(function)) return call(function, x);
    return combine(bodies[static_cast<size_t>(function)], x.type(), {x});
}

}  // namespace flashover::ops
