#include "ops/elementwise/elementwise.hpp"
#include "ops/elementwise/scalar.hpp"

#include <cmath>

namespace flashover::ops {
namespace {

using ir::Element;
using ir::Elements;
using ir::Function;
using ir::Maths;
using ir::Value;

template <Maths Which>
Element call_one(Elements x, DType type) {
    if (is_complex(type)) return scalar::complex_call(Which, x[0]);
    return Element::of(
        type, x.size() == 1 ? ir::call(Which, x[0].real) : ir::call(Which, x[0].real, x[1].real));
}

int cost_of(Maths function) {
    if (function == Maths::Sqrt || function == Maths::Rsqrt) return 6;
    return function <= Maths::Rint ? 1 : 20;
}

const Function& body_of(Maths function) {
    static const auto bodies = []<size_t... Which>(std::index_sequence<Which...>) {
        return std::array{
            Function{name(Maths{Which}), cost_of(Maths{Which}), call_one<Maths{Which}>}...};
    }(std::make_index_sequence<static_cast<size_t>(Maths::Remainder) + 1>());
    return bodies[static_cast<size_t>(function)];
}

}  // namespace

Array call(Maths function, const Array& x) {
    if (!scalar::has_complex_form(function)) require_real(x);
    return combine(body_of(function), x.type(), {x});
}

Array call(Maths function, const Array& x, const Array& y) {
    require_real(x);
    return combine(body_of(function), x.type(), {x, y});
}

Array absolute(const Array& x) {
    return is_complex(x.type()) ? cast(x, real_type(x.type())) : call(Maths::Absolute, x);
}

Array round_away(const Array& x) {
    static constexpr Function body{
        "round", 3, [](Elements in, DType type) {
            // A whole half would carry the number just below a half up to one.
            const double almost_half =
                is_double(type) ? std::nextafter(0.5, 0.0) : std::nextafter(0.5F, 0.0F);
            const Value value = in[0].real;
            return Element{
                type, ir::call(Maths::Trunc, value + copy_sign(value.like(almost_half), value))};
        }};
    require_real(x);
    return combine(body, x.type(), {x});
}

Array sign_bit(const Array& x) {
    static constexpr Function body{
        "sign_bit", 1, [](Elements in, DType) { return Element::flag(ir::sign_bit(in[0].real)); }};
    require_real(x);
    return combine(body, DType::B8, {x});
}

Array sigmoid(const Array& x) {
    static constexpr Function body{"sigmoid", 26, [](Elements in, DType type) {
                                       return Element::of(
                                           type, 1 / (1 + ir::call(Maths::Exp, -in[0].real)));
                                   }};
    require_real(x);
    return combine(body, x.type(), {x});
}

Array make_complex(const Array& real, const Array& imaginary) {
    static constexpr Function body{"complex", 0, [](Elements x, DType type) {
                                       return Element{type, x[0].real, x[1].real};
                                   }};
    return combine(body, complex_type(real.type()), {real, imaginary});
}

Array real_part(const Array& x) {
    static constexpr Function body{"real", 0, [](Elements in, DType type) {
                                       return Element{type, in[0].real};
                                   }};
    return is_complex(x.type()) ? combine(body, real_type(x.type()), {x}) : x;
}

Array imaginary_part(const Array& x) {
    static constexpr Function body{"imaginary", 0, [](Elements in, DType type) {
                                       return Element{type, in[0].imaginary};
                                   }};
    return is_complex(x.type()) ? combine(body, real_type(x.type()), {x})
                                : zeros(x.device(), x.type(), x.shape());
}

Array conjugate(const Array& x) {
    static constexpr Function body{"conjugate", 1, [](Elements in, DType type) {
                                       return Element{type, in[0].real, -in[0].imaginary};
                                   }};
    return is_complex(x.type()) ? combine(body, x.type(), {x}) : x;
}

}  // namespace flashover::ops
