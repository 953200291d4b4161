// One array element while tracing, and the two ways an operation says what it computes.
#pragma once

#include "base/dtype.hpp"
#include "base/layout.hpp"
#include "ir/value.hpp"

#include <span>

namespace flashover::ir {

/// What one component of `type` is in memory, and in registers. They differ only for f16.
Scalar stored_scalar(DType type);
Scalar working_scalar(DType type);

constexpr int part_count(DType type) { return is_complex(type) ? 2 : 1; }

struct Element {
    DType type = DType::F32;
    Value real;
    Value imaginary;  // of complex types only

    /// Rounds to `type`, so that a result is the same whether or not it is ever stored.
    static Element of(DType type, Value real, Value imaginary = {});
    static Element constant(Builder& builder, DType type, double real);
    static Element flag(Value holds);
    static Element from_stored(DType type, Value real, Value imaginary);

    Value part(int which) const { return which == 0 ? real : imaginary; }
    Value stored_part(int which) const;

    /// Applies `change` to each component; it must not need rounding.
    template <typename Change>
    Element each(Change change) const {
        return {type, change(real), is_complex(type) ? change(imaginary) : Value()};
    }
};

/// Floats saturate at 32 or 64 bits, with NaN as zero, and wrap from there into narrower integers.
/// A complex number becomes real by its magnitude.
Element cast(const Element& element, DType to);

Value is_true(const Element& element);
Value is_nan(const Element& element);
Element select(Value condition, const Element& then, const Element& otherwise);

using Elements = std::span<const Element>;

/// The body of an element-wise operation.
struct Function {
    const char* name;
    int cost;  // roughly, in additions
    Element (*apply)(Elements operands, DType result);
};

using State = SmallVector<Element, 2>;

/// The body of a fold. Its state has the types of its first `states` operands.
struct Reducer {
    const char* name;
    int states;
    State (*start)(Builder& builder, std::span<const DType> types);
    State (*step)(const State& state, Elements operands);

    /// What combines partial states, if this one's `step` does not.
    const Reducer* merging = nullptr;

    const Reducer& merger() const { return merging != nullptr ? *merging : *this; }
};

}  // namespace flashover::ir
