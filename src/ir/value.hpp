// Values of a kernel being traced. Ordinary C++ expressions on them write its instructions.
#pragma once

#include "ir/kernel.hpp"

#include <concepts>

#include <optional>

namespace flashover::ir {

class Builder;

class Value {
public:
    Value() = default;
    Value(Builder* builder, int32_t id) : builder_(builder), id_(id) {}

    bool exists() const { return builder_ != nullptr; }
    Builder& builder() const { return *builder_; }
    int32_t id() const { return id_; }
    Scalar scalar() const;
    int lanes() const;

    /// The bits, if they are known while tracing.
    std::optional<uint64_t> known() const;

    /// A constant of this value's type.
    Value like(double number) const;

private:
    Builder* builder_ = nullptr;
    int32_t id_ = none;
};

/// A value, or a literal that takes the type of the value beside it.
class Operand {
public:
    Operand(Value value) : value_(value) {}
    template <std::integral Integer>
    Operand(Integer number) : integer_(static_cast<int64_t>(number)) {}
    Operand(double number) : real_(number) {}

    Value beside(const Operand& other) const;

    /// Itself, or the literal as an integer of the type `scalar`.
    Value in(Builder& builder, Scalar scalar) const;

private:
    Value value_;
    std::optional<int64_t> integer_;
    double real_ = 0;
};

// A single lane stretches to match a vector.
Value binary(Op op, const Operand& a, const Operand& b);
inline Value operator+(const Operand& a, const Operand& b) { return binary(Op::Add, a, b); }
inline Value operator-(const Operand& a, const Operand& b) { return binary(Op::Subtract, a, b); }
inline Value operator*(const Operand& a, const Operand& b) { return binary(Op::Multiply, a, b); }
inline Value operator/(const Operand& a, const Operand& b) { return binary(Op::Divide, a, b); }
inline Value operator%(const Operand& a, const Operand& b) { return binary(Op::Remainder, a, b); }
inline Value operator&(const Operand& a, const Operand& b) { return binary(Op::And, a, b); }
inline Value operator|(const Operand& a, const Operand& b) { return binary(Op::Or, a, b); }
inline Value operator^(const Operand& a, const Operand& b) { return binary(Op::Xor, a, b); }
inline Value operator<<(const Operand& a, const Operand& b) { return binary(Op::ShiftLeft, a, b); }
inline Value operator>>(const Operand& a, const Operand& b) { return binary(Op::ShiftRight, a, b); }
inline Value operator<(const Operand& a, const Operand& b) { return binary(Op::Less, a, b); }
inline Value operator<=(const Operand& a, const Operand& b) { return binary(Op::LessEqual, a, b); }
inline Value operator>(const Operand& a, const Operand& b) { return b < a; }
inline Value operator>=(const Operand& a, const Operand& b) { return b <= a; }
inline Value equal(const Operand& a, const Operand& b) { return binary(Op::Equal, a, b); }
inline Value differ(const Operand& a, const Operand& b) { return binary(Op::NotEqual, a, b); }
inline Value minimum(const Operand& a, const Operand& b) { return binary(Op::Minimum, a, b); }
inline Value maximum(const Operand& a, const Operand& b) { return binary(Op::Maximum, a, b); }
inline Value operator!(Value a) { return a ^ 1; }
inline Value is_nan(Value a) { return differ(a, a); }
Value operator-(Value a);

Value select(Value condition, const Operand& then, const Operand& otherwise);
Value convert(Value value, Scalar to);
Value bitcast(Value value, Scalar to);
Value from_half(Value bits);
Value to_half(Value value);

/// `a * b + c`, rounded once where the target can.
Value multiply_add(Value a, const Operand& b, const Operand& c);

/// The high and low words of the product of two u32 values.
std::pair<Value, Value> multiply_wide(Value a, const Operand& b);

// Of integers. The result has the operand's type, and is its width if no bit is set.
Value count_bits(Value x);
Value leading_zeros(Value x);
Value trailing_zeros(Value x);

/// `rule(a, b, c)`, which uses only &, | and ^ on u32 values. Where the target has an instruction
/// for any such rule this is that one, which its compiler would often cut up badly.
Value logic(Value a, Value b, Value c, Value (*rule)(Value, Value, Value));

// Only schedules use the rest.
Value splat(Value value, int lanes);
Value shuffle(Value first, Value second, const std::vector<int>& pattern);
Value extract(Value vector, int lane);
Value insert(Value vector, Value value, int lane);
Value exchange(Value value, int thread_bits);
Value slide(Value value, int threads);
Value vote(Value holds);
Value matrix_product(Value rows, Value columns, Value sums);

}  // namespace flashover::ir
