#include "ir/value.hpp"

#include "base/error.hpp"
#include "ir/builder.hpp"

namespace flashover::ir {
namespace {

/// The bool that `value` is a 0-or-1 copy of, if it is one.
Value flag_behind(Value value) {
    const Instruction& in = value.builder().instruction(value);
    if (in.op != Op::Convert) return {};
    const Value source(&value.builder(), in.operands[0]);
    return source.scalar() == Scalar::Bool ? source : Value();
}

/// The integer identities that index arithmetic relies on.
Value simplify(Op op, Value a, Value b) {
    const std::optional<uint64_t> known = b.known();
    if (!known || is_float(a.scalar())) return {};
    const bool is_flag = a.scalar() == Scalar::Bool;
    if (*known == 0) {
        if (op == Op::Multiply || op == Op::And) return b;
        if (op == Op::NotEqual) return flag_behind(a);
        if (op == Op::Add || op == Op::Subtract || (op >= Op::Or && op <= Op::ShiftRight)) return a;
    } else if (*known == 1) {
        if (op == Op::Multiply || op == Op::Divide || (is_flag && op == Op::And)) return a;
        if (is_flag && op == Op::Or) return b;
    }
    return {};
}

Value lane_operation(Op op, Value value, int lanes, Value second, int64_t immediate) {
    return value.builder().emit({.op = op,
                                 .scalar = value.scalar(),
                                 .lanes = static_cast<uint16_t>(lanes),
                                 .operands = {value.id(), second.id(), none},
                                 .immediate = immediate});
}

/// Threads pass one another whole words. A vector is left for pack_bytes().
Value from_thread(Op op, Value value, int which) {
    const Scalar scalar = value.scalar();
    if (value.lanes() > 1 || scalar == Scalar::U32)
        return lane_operation(op, value, value.lanes(), {}, which);
    if (size_of(scalar) < 4)
        return convert(from_thread(op, convert(value, Scalar::S32), which), scalar);
    const Value bits = bitcast(value, unsigned_of(scalar));
    if (size_of(scalar) == 4) return bitcast(from_thread(op, bits, which), scalar);
    auto half = [&](int shift) {
        const Value word = from_thread(op, convert(bits >> shift, Scalar::U32), which);
        return convert(word, Scalar::U64) << shift;
    };
    const Value low = half(0);
    return bitcast(low | half(32), scalar);
}

/// Narrow integers gain leading zeros.
Value on_word(Op op, Value x) {
    const Scalar word = size_of(x.scalar()) == 8 ? Scalar::U64 : Scalar::U32;
    const Value bits = convert(bitcast(x, unsigned_of(x.scalar())), word);
    return convert(x.builder().lanewise(op, word, {bits}), x.scalar());
}

}  // namespace

Scalar Value::scalar() const { return builder_->instruction(*this).scalar; }
int Value::lanes() const { return builder_->instruction(*this).lanes; }
Value Value::like(double number) const { return builder_->real(scalar(), number); }

std::optional<uint64_t> Value::known() const {
    const Instruction& in = builder_->instruction(*this);
    if (in.op != Op::Constant) return std::nullopt;
    return in.immediate;
}

Value Operand::beside(const Operand& other) const {
    if (value_.exists()) return value_;
    ensure(other.value_.exists(), "a value beside a literal");
    if (!integer_) return other.value_.like(real_);
    return other.value_.builder().integer(other.value_.scalar(), *integer_);
}

Value Operand::in(Builder& builder, Scalar scalar) const {
    return beside(builder.integer(scalar, 0));
}

Value binary(Op op, const Operand& a, const Operand& b) {
    Value first = a.beside(b), second = b.beside(a);
    const bool commutes = op == Op::Add || op == Op::Multiply || op == Op::And || op == Op::Or;
    if (commutes && first.known()) std::swap(first, second);
    if (const Value simple = simplify(op, first, second); simple.exists()) return simple;
    // Logic on two flags gives a flag, which stays as cheap as they are.
    if (op == Op::And || op == Op::Or || op == Op::Xor) {
        const Value one = flag_behind(first), other = flag_behind(second);
        if (one.exists() && other.exists()) return convert(binary(op, one, other), first.scalar());
    }
    const Scalar result = is_comparison(op) ? Scalar::Bool : first.scalar();
    return first.builder().lanewise(op, result, {first, second});
}

Value operator-(Value a) { return is_float(a.scalar()) ? -0.0 - a : 0 - a; }

Value select(Value condition, const Operand& then, const Operand& otherwise) {
    const Value a = then.beside(otherwise), b = otherwise.beside(then);
    if (const auto known = condition.known()) return *known != 0 ? a : b;
    return a.builder().lanewise(Op::Select, a.scalar(), {condition, a, b});
}

Value convert(Value value, Scalar to) {
    if (value.scalar() == to) return value;
    if (const Value flag = flag_behind(value); flag.exists()) value = flag;
    if (value.scalar() == Scalar::Bool && is_float(to))
        return select(value, value.builder().real(to, 1), 0);
    return value.builder().lanewise(Op::Convert, to, {value});
}

Value bitcast(Value value, Scalar to) {
    return value.scalar() == to ? value : value.builder().lanewise(Op::Bitcast, to, {value});
}

Value from_half(Value bits) { return bits.builder().lanewise(Op::FromHalf, Scalar::F32, {bits}); }
Value to_half(Value value) { return value.builder().lanewise(Op::ToHalf, Scalar::U16, {value}); }

Value multiply_add(Value a, const Operand& b, const Operand& c) {
    if (!is_float(a.scalar()) || !a.builder().target().has_fused_multiply_add) return a * b + c;
    return a.builder().lanewise(Op::MultiplyAdd, a.scalar(), {a, b.beside(a), c.beside(a)});
}

std::pair<Value, Value> multiply_wide(Value a, const Operand& b) {
    return {binary(Op::MultiplyHigh, a, b), a * b};
}

Value count_bits(Value x) { return on_word(Op::CountBits, x); }

Value leading_zeros(Value x) {
    return on_word(Op::LeadingZeros, x) - std::max(32 - 8 * size_of(x.scalar()), 0);
}

Value trailing_zeros(Value x) { return count_bits((x - 1) & (x ^ -1)); }

Value logic(Value a, Value b, Value c, Value (*rule)(Value, Value, Value)) {
    if (a.builder().target().subgroup_threads == 0) return rule(a, b, c);
    const uint64_t table = *rule(a.like(0xf0), a.like(0xcc), a.like(0xaa)).known() & 0xff;
    return a.builder().lanewise(Op::Logic, Scalar::U32, {a, b, c}, static_cast<int64_t>(table));
}

Value vote(Value holds) {
    return holds.builder().emit(
        {.op = Op::Vote, .scalar = Scalar::U32, .operands = {holds.id(), none, none}});
}

Value matrix_product(Value rows, Value columns, Value sums) {
    return sums.builder().emit({.op = Op::MatrixProduct,
                                .scalar = sums.scalar(),
                                .lanes = 4,
                                .operands = {rows.id(), columns.id(), sums.id()}});
}

Value splat(Value value, int lanes) {
    return value.lanes() == lanes ? value : lane_operation(Op::Splat, value, lanes, {}, 0);
}

Value shuffle(Value first, Value second, const std::vector<int>& pattern) {
    return lane_operation(Op::Shuffle, first, count_of(pattern), second,
                          first.builder().pattern(pattern));
}

Value extract(Value vector, int lane) {
    return vector.lanes() == 1 ? vector : lane_operation(Op::Extract, vector, 1, {}, lane);
}

Value insert(Value vector, Value value, int lane) {
    return lane_operation(Op::Insert, vector, vector.lanes(), value, lane);
}

Value exchange(Value value, int thread_bits) {
    return from_thread(Op::Exchange, value, thread_bits);
}

Value slide(Value value, int threads) { return from_thread(Op::Slide, value, threads); }

}  // namespace flashover::ir
