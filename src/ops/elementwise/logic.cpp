#include "base/error.hpp"
#include "ops/elementwise/elementwise.hpp"
#include "ops/elementwise/scalar.hpp"

#include <limits>

namespace flashover::ops {
namespace {

using ir::Element;
using ir::Elements;
using ir::Function;
using ir::Value;
using scalar::rank_of;

Array on_bits(const Function& function, const plan::Operands& operands) {
    const DType type = operands[0].get().type();
    if (is_floating(type) && !operands[0].get().is_empty())
        fail(Cause::Type, "it needs integers, not {}", name(type));
    return combine(function, type, operands);
}

Element shift(Elements x, ir::Op op) {
    const Value value = x[0].real, count = x[1].real;
    const int last = 8 * size_of(value.scalar()) - 1;
    const Value fits = bitcast(count, unsigned_of(count.scalar())) <= last;
    const Value shifted = binary(op, value, count & last);
    const bool keeps_sign = op == ir::Op::ShiftRight && is_signed(value.scalar());
    return {x[0].type, select(fits, shifted, keeps_sign ? value >> last : value.like(0))};
}

}  // namespace

Array less(const Array& a, const Array& b) {
    static constexpr Function body{
        "less", 1, [](Elements x, DType) { return Element::flag(rank_of(x[0]) < rank_of(x[1])); }};
    return combine(body, DType::B8, {a, b});
}

Array less_equal(const Array& a, const Array& b) {
    static constexpr Function body{"less_equal", 1, [](Elements x, DType) {
                                       return Element::flag(rank_of(x[0]) <= rank_of(x[1]));
                                   }};
    return combine(body, DType::B8, {a, b});
}

Array equal(const Array& a, const Array& b) {
    static constexpr Function body{
        "equal", 1, [](Elements x, DType) { return Element::flag(scalar::are_equal(x[0], x[1])); }};
    return combine(body, DType::B8, {a, b});
}

Array not_equal(const Array& a, const Array& b) {
    static constexpr Function body{"not_equal", 1, [](Elements x, DType) {
                                       return Element::flag(!scalar::are_equal(x[0], x[1]));
                                   }};
    return combine(body, DType::B8, {a, b});
}

Array logical_and(const Array& a, const Array& b) {
    static constexpr Function body{
        "and", 1, [](Elements x, DType) { return Element::flag(is_true(x[0]) & is_true(x[1])); }};
    return combine(body, DType::B8, {a, b});
}

Array logical_or(const Array& a, const Array& b) {
    static constexpr Function body{
        "or", 1, [](Elements x, DType) { return Element::flag(is_true(x[0]) | is_true(x[1])); }};
    return combine(body, DType::B8, {a, b});
}

Array logical_not(const Array& x) {
    static constexpr Function body{
        "not", 1, [](Elements in, DType) { return Element::flag(!is_true(in[0])); }};
    return combine(body, DType::B8, {x});
}

Array bitwise_and(const Array& a, const Array& b) {
    static constexpr Function body{"bitwise_and", 1, [](Elements x, DType type) {
                                       return Element{type, x[0].real & x[1].real};
                                   }};
    return on_bits(body, {a, b});
}

Array bitwise_or(const Array& a, const Array& b) {
    static constexpr Function body{"bitwise_or", 1, [](Elements x, DType type) {
                                       return Element{type, x[0].real | x[1].real};
                                   }};
    return on_bits(body, {a, b});
}

Array bitwise_xor(const Array& a, const Array& b) {
    static constexpr Function body{"bitwise_xor", 1, [](Elements x, DType type) {
                                       return Element{type, x[0].real ^ x[1].real};
                                   }};
    return on_bits(body, {a, b});
}

Array bitwise_not(const Array& x) {
    static constexpr Function body{"bitwise_not", 1, [](Elements in, DType type) {
                                       return Element{type, in[0].real ^ -1};
                                   }};
    // Flipping the bits of a true byte would leave it true.
    return x.type() == DType::B8 ? logical_not(x) : on_bits(body, {x});
}

Array shift_left(const Array& x, const Array& by) {
    static constexpr Function body{"shift_left", 2,
                                   [](Elements in, DType) { return shift(in, ir::Op::ShiftLeft); }};
    return on_bits(body, {x, by});
}

Array shift_right(const Array& x, const Array& by) {
    static constexpr Function body{
        "shift_right", 2, [](Elements in, DType) { return shift(in, ir::Op::ShiftRight); }};
    return on_bits(body, {x, by});
}

Array is_nan(const Array& x) {
    static constexpr Function body{
        "is_nan", 1, [](Elements in, DType) { return Element::flag(ir::is_nan(in[0])); }};
    return combine(body, DType::B8, {x});
}

Array is_infinite(const Array& x) {
    static constexpr Function body{
        "is_infinite", 2, [](Elements in, DType) {
            const Element parts = in[0].each([](Value part) {
                return ir::equal(ir::absolute(part), std::numeric_limits<double>::infinity());
            });
            return Element::flag(is_complex(parts.type) ? parts.real | parts.imaginary
                                                        : parts.real);
        }};
    return is_floating(x.type()) ? combine(body, DType::B8, {x}) : is_nan(x);
}

Array select(const Array& condition, const Array& then, const Array& otherwise) {
    static constexpr Function body{
        "select", 1, [](Elements x, DType) { return ir::select(is_true(x[0]), x[1], x[2]); }};
    return combine(body, then.type(), {condition, then, otherwise});
}

}  // namespace flashover::ops
