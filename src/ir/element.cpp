#include "ir/element.hpp"

#include "ir/builder.hpp"
#include "ir/maths.hpp"

#include <cmath>

namespace flashover::ir {
namespace {

Value saturate(Value x, Scalar to) {
    if (size_of(to) < 4) return convert(saturate(x, Scalar::S32), to);
    const int bits = 8 * size_of(to) - (is_signed(to) ? 1 : 0);
    const double limit = std::ldexp(1.0, bits);
    const Value highest =
        x.builder().integer(to, static_cast<int64_t>(~uint64_t{0} >> (64 - bits)));
    const Value above = maximum(select(is_nan(x), 0, x), is_signed(to) ? -limit : 0.0);
    const Value inside = convert(above, to);
    return select(x >= limit, highest, inside);
}

}  // namespace

Scalar stored_scalar(DType type) {
    using enum Scalar;
    constexpr std::array scalars{F32, F32, F64, F64, U8, S32, U32, U8, S64, U64, S16, U16, U16, S8};
    return scalars[static_cast<int>(type)];
}

Scalar working_scalar(DType type) { return type == DType::F16 ? Scalar::F32 : stored_scalar(type); }

Element Element::of(DType type, Value real, Value imaginary) {
    return {type, type == DType::F16 ? from_half(to_half(real)) : real, imaginary};
}

Element Element::constant(Builder& builder, DType type, double real) {
    const Value value = builder.real(working_scalar(type), real);
    return of(type, value, is_complex(type) ? value.like(0) : Value());
}

Element Element::flag(Value holds) { return {DType::B8, convert(holds, Scalar::U8), {}}; }

Element Element::from_stored(DType type, Value real, Value imaginary) {
    return {type, type == DType::F16 ? from_half(real) : real, imaginary};
}

Value Element::stored_part(int which) const {
    return type == DType::F16 ? to_half(real) : part(which);
}

Element cast(const Element& element, DType to) {
    if (element.type == to) return element;
    if (to == DType::B8) return Element::flag(is_true(element));
    const Scalar scalar = working_scalar(to);
    Value real = element.real;
    if (is_complex(to)) {
        real = convert(real, scalar);
        const bool has_two = is_complex(element.type);
        return {to, real, has_two ? convert(element.imaginary, scalar) : real.like(0)};
    }
    if (is_complex(element.type)) real = call(Maths::Hypot, real, element.imaginary);
    const bool truncates = is_float(real.scalar()) && !is_float(scalar);
    return Element::of(to, truncates ? saturate(real, scalar) : convert(real, scalar));
}

Value is_true(const Element& element) {
    const Value real = differ(element.real, 0);
    return is_complex(element.type) ? real | differ(element.imaginary, 0) : real;
}

Value is_nan(const Element& element) {
    if (!is_floating(element.type)) return element.real.builder().truth(false);
    const Value real = is_nan(element.real);
    return is_complex(element.type) ? real | is_nan(element.imaginary) : real;
}

Element select(Value condition, const Element& then, const Element& otherwise) {
    Element chosen{then.type, select(condition, then.real, otherwise.real), {}};
    if (is_complex(then.type))
        chosen.imaginary = select(condition, then.imaginary, otherwise.imaginary);
    return chosen;
}

}  // namespace flashover::ir
