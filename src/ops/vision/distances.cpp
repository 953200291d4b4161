#include "ops/vision/distances.hpp"

#include "base/error.hpp"
#include "ir/builder.hpp"
#include "ops/elementwise/elementwise.hpp"
#include "ops/elementwise/scalar.hpp"
#include "ops/reduce/reduce.hpp"
#include "ops/shape/shape.hpp"
#include "plan/views.hpp"

#include <cmath>

namespace flashover::ops {
namespace {

using ir::Element;
using ir::Elements;
using ir::Reducer;
using ir::State;
using ir::Value;

/// How many words have their differing bits counted together.
constexpr int64_t word_group = 8;

Value gap_between(Value a, Value b) {
    return is_float(a.scalar()) ? ir::absolute(a - b) : maximum(a, b) - minimum(a, b);
}

template <Metric Which>
State add_difference(const State& total, Elements x) {
    const Value a = x[0].real, b = x[1].real, sum = total[0].real;
    if (Which == Metric::Squared) return {{x[0].type, multiply_add(a - b, a - b, sum)}};
    return {{x[0].type, sum + (Which == Metric::Hamming ? count_bits(a ^ b) : gap_between(a, b))}};
}

uint64_t greatest_of(DType type) {
    return UINT64_MAX >> (64 - 8 * size_of(type) + (is_signed_integer(type) ? 1 : 0));
}

Value without_sign(Value x) { return bitcast(x, unsigned_of(x.scalar())); }

State add_saturating(const State& total, Elements x) {
    const Value term = x[0].real;
    return {{x[0].type, minimum(total[0].real, greatest_of(x[0].type) - term) + term}};
}

template <Metric Which>
State add_difference_saturating(const State& total, Elements x) {
    const uint64_t greatest = greatest_of(x[0].type);
    const auto root = static_cast<uint64_t>(std::sqrt(static_cast<double>(greatest)) - 0.01);
    const Value gap = without_sign(gap_between(x[0].real, x[1].real));
    const Value term =
        Which == Metric::Squared ? select(gap > root, greatest, gap * gap) : minimum(gap, greatest);
    return add_saturating(total, std::array{Element{x[0].type, bitcast(term, x[0].real.scalar())}});
}

const Reducer& saturating_sum_of_differences(Metric metric) {
    const auto zero = sum_of_products.start;
    static const Reducer adding{"saturating_sum", 1, zero, add_saturating},
        absolute{"saturating_absolute", 1, zero, add_difference_saturating<Metric::Absolute>,
                 &adding},
        squared{"saturating_squared", 1, zero, add_difference_saturating<Metric::Squared>, &adding};
    return metric == Metric::Squared ? squared : absolute;
}

/// The operands are pairs of running parities. Counting bits is several times slower than logic on
/// most devices, so adders first turn three words into two, one of which counts double. The
/// parities are the sums of a first chain of adders, and give its carries too.
Element count_differing_bits(Elements x, DType type) {
    auto parity = [&](size_t word) {
        return logic(x[2 * word].real, x[2 * word + 1].real, x[2 * word].real,
                     [](Value a, Value b, Value) { return a ^ b; });
    };
    const size_t last = x.size() / 2 - 1;
    std::vector<Value> words;
    for (size_t i = 0; i < last; i += 2)
        words.push_back(logic(parity(i), parity(i + 1), parity(std::min(i + 2, last)),
                              [](Value a, Value b, Value c) { return (a | b) ^ (b & c); }));
    Value total = count_bits(parity(last));
    for (int place = 1; !words.empty(); ++place) {
        std::vector<Value> carries;
        for (; words.size() >= 3; words.resize(words.size() - 2)) {
            const Value a = words.end()[-1], b = words.end()[-2], c = words.end()[-3];
            carries.push_back(
                logic(a, b, c, [](Value p, Value q, Value r) { return (p & q) | ((p ^ q) & r); }));
            words.end()[-3] = logic(a, b, c, [](Value p, Value q, Value r) { return p ^ q ^ r; });
        }
        for (Value word : words) total = total + (count_bits(word) << place);
        words = carries;
    }
    return {type, total};
}

/// Matrix units count bits themselves, and need them as they are.
bool keeps_parities(const Array& points) { return !points.device().target.has_matrix_units; }

Array hamming_distance(const Array& a, const Array& b) {
    static constexpr ir::Function differing{"differing_bits", 24, count_differing_bits};
    if (!keeps_parities(a))
        return plan::fold(sum_of_differences(Metric::Hamming),
                          *broadcast_shapes(a.shape(), b.shape()), {0}, {a, b});
    const int64_t group = std::min(a.extent(0), word_group);
    const std::array sides{plan::copy(a), plan::copy(b)};  // whose views share one address
    std::vector<Array> words;
    for (int64_t word = 0; word < group; ++word)
        for (const Array& side : sides)
            words.push_back(slice(side, {{word, a.extent(0) / group, group}}));
    return sum(combine(differing, DType::U32, {words.begin(), words.end()}), {0});
}

Array padded_to_multiple(const Array& matrix, int64_t multiple) {
    const int64_t missing = round_up(matrix.extent(0), multiple) - matrix.extent(0);
    return missing == 0 ? matrix : plan::pad(matrix, {0}, {missing}, Border::Zero);
}

/// Each word's exclusive-or with those before it in its group. That of two points' parities is the
/// parity of their differences.
Array running_parities(const Array& words) {
    static const Reducer parity{"parity", 1, sum_of_products.start,
                                [](const State& total, Elements x) {
                                    return State{{x[0].type, total[0].real ^ x[0].real}};
                                }};
    const int64_t group = std::min(words.extent(0), word_group);
    const Array whole = padded_to_multiple(words, group);
    const Array groups = reshape(whole, {1, group, whole.extent(0) / group, whole.extent(1)});
    auto place = [&](int axis) { return index_along(words.device(), {group, group, 1, 1}, axis); };
    const Array earlier = select(less_equal(place(1), place(0)), groups, like(words, 0));
    return reshape(plan::fold(parity, earlier.shape(), {1}, {earlier}), whole.shape());
}

}  // namespace

const Reducer& sum_of_differences(Metric metric) {
    auto summing = [](const char* name, State (*step)(const State&, Elements)) {
        return Reducer{name, 1, sum_of_products.start, step, sum_of_products.merging};
    };
    static const std::array reducers{summing("sum_absolute", add_difference<Metric::Absolute>),
                                     summing("sum_squared", add_difference<Metric::Squared>),
                                     summing("sum_hamming", add_difference<Metric::Hamming>)};
    return reducers[static_cast<size_t>(metric)];
}

Array as_unsigned(const Array& x) {
    if (is_floating(x.type()))
        fail(Cause::Type, "the Hamming distance needs integers, not {}", name(x.type()));
    const int bytes = size_of(x.type());
    if (bytes <= 2) return cast(x, bytes == 1 ? DType::U8 : DType::U16);
    return cast(x, bytes == 4 ? DType::U32 : DType::U64);
}

Array as_words(const Array& matrix) {
    const int bytes = size_of(matrix.type());
    const int64_t count = matrix.extent(1), parts = bytes == 8 ? 2 : 4 / bytes;
    if (parts == 1) return matrix;
    const Array part = index_along(matrix.device(), {parts, 1, 1}, 0);
    const Array shifts = multiply(part, like(part, 8 * std::min(bytes, 4)));
    if (bytes == 8) {
        const Array halves =
            shift_right(reshape(matrix, {1, matrix.extent(0), count}), cast(shifts, DType::U64));
        return reshape(cast(halves, DType::U32), {2 * matrix.extent(0), count});
    }
    const int64_t words = divide_up(matrix.extent(0), parts);
    const Array pieces = reshape(padded_to_multiple(matrix, parts), {parts, words, count});
    return reshape(sum(shift_left(cast(pieces, DType::U32), cast(shifts, DType::U32)), {0}),
                   {words, count});
}

Array as_points(const Array& matrix, Metric metric) {
    require_real(matrix);
    if (metric != Metric::Hamming) return matrix;
    const Array words = as_words(as_unsigned(matrix));
    return keeps_parities(matrix) ? running_parities(words) : words;
}

Array distance(const Array& a, const Array& b, Metric metric) {
    if (metric == Metric::Hamming) return hamming_distance(a, b);
    DType type = a.type();
    const double widest_term = std::exp2(size_of(type) * (metric == Metric::Squared ? 16 : 8));
    if (size_of(type) < 4)
        type = is_floating(type) ? DType::F32 : is_signed_integer(type) ? DType::S32 : DType::U32;
    const bool may_overflow = !is_floating(type) && widest_term * a.extent(0) > INT32_MAX;
    const Array first = cast(a, type), second = cast(b, type);
    return plan::fold(
        may_overflow ? saturating_sum_of_differences(metric) : sum_of_differences(metric),
        *broadcast_shapes(a.shape(), b.shape()), {0}, {first, second});
}

}  // namespace flashover::ops
