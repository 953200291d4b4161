// The elements of given ranks.
#include "base/error.hpp"
#include "ops/elementwise/elementwise.hpp"
#include "ops/reduce/reduce.hpp"
#include "ops/shape/shape.hpp"
#include "ops/sort/keys.hpp"

#include <bit>

namespace flashover::ops {
namespace {

/// The best key in each whole group of `size` neighbours.
Array best_of_groups(const Array& lines, int64_t size, Order order) {
    const int64_t groups = lines.extent(0) / size;
    Shape shape = lines.shape(), split = shape;
    shape[0] = split[0] = groups;
    split.insert(split.begin(), size);
    const Array grouped = reshape(slice(lines, {{0, groups * size}}), split);
    return reshape(least(tying_keys(grouped, order), {0}), shape);
}

/// Ascending places that hold the best `count` elements. Those lie in the `count` groups whose
/// own best are best, or in the tail that fills no group.
Array candidates_of(const Array& lines, int64_t count, int64_t size, Order order) {
    const int64_t length = lines.extent(0), tail = length % size;
    const Array chosen =
        sort(top(best_of_groups(lines, size, order), count, 0, Order::Ascending).places, 0);
    const Array place = places_in_line(lines, count * size + tail, place_type(length));
    auto number = [&](int64_t value) { return integer_like(place, value); };
    const Array shift = number(std::countr_zero(static_cast<uint64_t>(size)));
    const Array slot = shift_right(place, shift);
    const Array group = cast(take_along(chosen, minimum(slot, number(count - 1)), 0), place.type());
    return bitwise_or(
        shift_left(select(less(slot, number(count)), group, number(length / size)), shift),
        bitwise_and(place, number(size - 1)));
}

Placed top_of_lines(const Array& lines, int64_t count, Order order) {
    constexpr int64_t smallest_group = 8, worth_selecting = 2048;
    // About the root of length / count, so that there are as many groups as candidates.
    const int64_t size = int64_t{1}
                         << std::bit_width(static_cast<uint64_t>(lines.extent(0) / count / 2)) / 2;
    if (size < smallest_group || lines.elements() < worth_selecting) {
        const Placed sorted = sort_with_places(lines, 0, order);
        return {slice(sorted.values, {{0, count}}), slice(sorted.places, {{0, count}})};
    }
    const Array candidates = candidates_of(lines, count, size, order);
    const Placed best = top_of_lines(take_along(lines, candidates, 0), count, order);
    return {best.values, take_along(candidates, best.places, 0)};
}

}  // namespace

Placed top(const Array& x, int64_t count, int axis, Order order) {
    check_sortable(x, axis);
    if (count < 1 || count > x.extent(axis))
        fail(Cause::Argument, "k is {}, not from 1 to the {} elements along axis {}", count,
             x.extent(axis), axis);
    const Placed best = top_of_lines(swap_with_first(x, axis), count, order);
    return {swap_with_first(best.values, axis), swap_with_first(best.places, axis)};
}

Array median(const Array& x, int axis, DType type) {
    static constexpr ir::Function middle{
        "middle", 6, [](ir::Elements in, DType to) {
            const ir::Value low = cast(in[0], to).real, high = cast(in[1], to).real;
            // Halving first would lose the least numbers, and adding first may overflow.
            const ir::Value total = low + high;
            const ir::Value mean =
                select(equal(total - total, 0), total * 0.5, low * 0.5 + high * 0.5);
            return select(is_nan(in[2]), cast(in[2], to), ir::Element::of(to, mean));
        }};
    check_sortable(x, axis);
    const int64_t length = x.extent(axis);
    if (length == 0)
        fail(Cause::Argument, "the empty shape {} has no median", to_string(x.shape()));
    const Array sorted = sort(swap_with_first(x, axis), 0);
    auto ranked = [&](int64_t rank) { return swap_with_first(slice(sorted, {{rank, 1}}), axis); };
    const Array low = ranked((length - 1) / 2), high = ranked(length / 2),
                last = ranked(length - 1);
    return combine(middle, type, {low, high, last});
}

}  // namespace flashover::ops
