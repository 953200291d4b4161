#include "ops/sort/sets.hpp"

#include "base/error.hpp"
#include "ops/elementwise/elementwise.hpp"
#include "ops/reduce/runs.hpp"
#include "ops/scan/scan.hpp"
#include "ops/shape/assemble.hpp"
#include "ops/shape/shape.hpp"
#include "ops/sort/keys.hpp"

namespace flashover::ops {
namespace {

/// An empty array belongs with any type.
void check_sets(const Array& first, const Array& second) {
    if (first.type() != second.type() && !first.is_empty() && !second.is_empty())
        fail(Cause::Argument, "the sets have different types, {} and {}", name(first.type()),
             name(second.type()));
}

}  // namespace

Array unique(const Array& x, bool is_sorted) {
    Array line = flatten(x);
    check_sortable(line, 0);
    if (line.elements() <= 1) return line;
    const Array sorted = is_sorted ? line : sort(line, 0);
    return take_along(sorted, run_ends(tying_keys(sorted, Order::Ascending)), 0);
}

Array set_union(const Array& first, const Array& second) {
    check_sets(first, second);
    if (first.is_empty() || second.is_empty()) return unique(first.is_empty() ? second : first);
    return unique(join({flatten(first), flatten(second)}, 0));
}

Array set_intersection(const Array& first, const Array& second, bool are_unique) {
    check_sets(first, second);
    if (first.is_empty() || second.is_empty()) return flatten(first.is_empty() ? first : second);
    auto distinct = [&](const Array& x) { return are_unique ? flatten(x) : unique(x); };
    const Array both = sort(join({distinct(first), distinct(second)}, 0), 0);
    const int64_t pairs = both.elements() - 1;
    const Array is_twice = equal(slice(both, {{0, pairs}}), slice(both, {{1, pairs}}));
    return take_along(both, where(is_twice, place_type(pairs)), 0);
}

}  // namespace flashover::ops
