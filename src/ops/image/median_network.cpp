// A window's columns are sorted, and then merged. The kernel builder emits equal instructions once
// and drops unused ones. So neighbouring pixels of a block share whatever they ask for alike, and a
// merge costs only the ranks that can still be the median.
#include "ops/image/median_network.hpp"

#include "ops/elementwise/elementwise.hpp"

namespace flashover::ops {
namespace {

using ir::Value;
using Values = std::span<const Value>;
using Sorted = std::vector<Value>;

Sorted every_other(const Sorted& line, size_t first) {
    Sorted kept;
    for (size_t i = first; i < line.size(); i += 2) kept.push_back(line[i]);
    return kept;
}

/// Batcher's odd-even merge, for any two lengths.
Sorted merge(const Sorted& a, const Sorted& b) {
    if (a.empty() || b.empty()) return a.empty() ? b : a;
    if (a.size() + b.size() == 2) return {ir::minimum(a[0], b[0]), ir::maximum(a[0], b[0])};
    const Sorted even = merge(every_other(a, 0), every_other(b, 0));
    const Sorted odd = merge(every_other(a, 1), every_other(b, 1));
    Sorted all{even[0]};
    for (size_t i = 0; all.size() < a.size() + b.size(); ++i) {
        if (i < odd.size() && i + 1 < even.size())
            all.insert(all.end(),
                       {ir::minimum(odd[i], even[i + 1]), ir::maximum(odd[i], even[i + 1])});
        else
            all.push_back(i < odd.size() ? odd[i] : even[i + 1]);
    }
    return all;
}

/// Parts a sliding window into a core that one of its neighbours has too, and the last `step`
/// values at one end. The values' numbers tell whether the neighbour before has claimed this one:
/// an instruction that exists already keeps its older number. Either choice gives the same result.
std::pair<Values, Values> split_core(Values values, size_t step) {
    auto mark = [](Values part) { return (part.front() ^ part.back()).id(); };
    const Values early = values.first(values.size() - step), late = values.subspan(step);
    const int32_t own = mark(values);
    if (mark(early) < own) return {early, values.last(step)};
    mark(late);
    return {late, values.first(step)};
}

/// Sorts runs of `step` values. They merge in pairs, which a window two runs along has too.
Sorted sort_runs(Values values, size_t step) {
    const size_t runs = values.size() / step;
    if (values.size() <= 1) return {values.begin(), values.end()};
    if (runs == 1) {
        const auto [core, end] = split_core(values, 1);
        return merge(sort_runs(core, 1), sort_runs(end, 1));
    }
    const size_t first = step * (runs == 2 ? 1 : (runs + 2) / 4 * 2);
    const Sorted early = sort_runs(values.first(first), step);
    return merge(early, sort_runs(values.subspan(first), step));
}

/// What a merge would put at `rank`: the least top of any two prefixes that reach it between them.
Value select_rank(const Sorted& a, const Sorted& b, size_t rank) {
    Value least;
    for (size_t from_b = 0; from_b <= std::min(b.size(), rank + 1); ++from_b) {
        const size_t from_a = rank + 1 - from_b;
        if (from_a > a.size()) continue;
        const Value top = from_a == 0   ? b[from_b - 1]
                          : from_b == 0 ? a[from_a - 1]
                                        : ir::maximum(a[from_a - 1], b[from_b - 1]);
        least = least.exists() ? ir::minimum(least, top) : top;
    }
    return least;
}

Value middle_of(ir::Elements window, size_t height, bool is_upper) {
    std::vector<Value> values;
    for (const ir::Element& element : window) values.push_back(element.real);
    const auto [core, end] = split_core(values, height);
    const Sorted shared = sort_runs(core, height);
    return select_rank(shared, sort_runs(end, height), (values.size() - (is_upper ? 0 : 1)) / 2);
}

template <size_t Height, bool IsUpper>
constexpr ir::Function middle{"middle_key", 100, [](ir::Elements window, DType type) {
                                  return ir::Element{type, middle_of(window, Height, IsUpper)};
                              }};

/// A function has no settings, so there is one for each length of run.
template <size_t... Less>
constexpr auto middles_for(std::index_sequence<Less...>) {
    return std::array{std::array{&middle<Less + 1, false>, &middle<Less + 1, true>}...};
}

constexpr auto middles = middles_for(std::make_index_sequence<11>());
static_assert(middles.size() * middles.size() >= largest_network);

}  // namespace

std::array<Array, 2> middles_by_network(const Neighbours& keys, const Shape& window) {
    const std::vector<Array> views = keys.each();
    plan::Operands operands(views.begin(), views.end());
    // Runs lie along axis 0, unless that is too long or is the whole window.
    const bool is_turned = window[0] > std::ssize(middles) || window[1] == 1;
    for (int64_t place = 0; is_turned && place < elements(window); ++place)
        operands[place] = views[place / window[1] + place % window[1] * window[0]];
    auto find = [&](int side) {
        return combine(*middles[window[is_turned ? 1 : 0] - 1][side], views[0].type(), operands);
    };
    const Array lower = find(0);
    return {lower, elements(window) % 2 == 0 ? find(1) : lower};
}

}  // namespace flashover::ops
