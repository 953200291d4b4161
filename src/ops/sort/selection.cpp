// The elements of given ranks.
#include "base/error.hpp"
#include "ir/builder.hpp"
#include "ops/elementwise/elementwise.hpp"
#include "ops/reduce/reduce.hpp"
#include "ops/shape/along.hpp"
#include "ops/sort/keys.hpp"
#include "plan/evaluate.hpp"

#include <bit>

namespace flashover::ops {
namespace {

/// One fold, which stays lazy. Its state is a key, its place and its element.
Placed best_of(const Array& x, int axis, Order order) {
    static constexpr ir::Reducer first_best{
        "first_best", 3,
        [](ir::Builder& builder, std::span<const DType> types) {
            auto last = [&](DType type) {
                return ir::Element{type, builder.integer(ir::stored_scalar(type), -1)};
            };
            return ir::State{last(types[0]), last(types[1]),
                             ir::Element::constant(builder, types[2], 0)};
        },
        [](const ir::State& best, ir::Elements in) {
            const ir::Value wins = (in[0].real < best[0].real) |
                                   (equal(in[0].real, best[0].real) & (in[1].real < best[1].real));
            return ir::State{select(wins, in[0], best[0]), select(wins, in[1], best[1]),
                             select(wins, in[2], best[2])};
        }};
    const int64_t length = x.extent(axis);
    const Array keys = tying_keys(x, order);
    const Array places =
        places_along(x, axis, length, length <= UINT32_MAX ? DType::U32 : DType::U64);
    auto part = [&](int which) {
        return plan::fold(first_best, x.shape(), {axis}, {keys, places, x}, which);
    };
    return {part(2), cast(part(1), place_type(length))};
}

/// The best key in each whole group of `size` neighbours.
Array best_of_groups(const Array& x, int axis, int64_t size, Order order) {
    const int64_t groups = x.extent(axis) / size;
    Shape shape = x.shape();
    shape[axis] = groups;
    Shape split = shape;
    split.insert(split.begin() + axis, size);
    const Array grouped = reshape(slice_along(x, axis, {0, groups * size}), split);
    return reshape(least(tying_keys(grouped, order), {axis}), shape);
}

/// Ascending places that hold the best `count` elements. Those lie in the `count` groups whose
/// own best are best, or in the tail that fills no group.
Array candidates_of(const Array& x, int64_t count, int axis, int64_t size, Order order) {
    const int64_t length = x.extent(axis), tail = length % size;
    const Array bests = best_of_groups(x, axis, size, order);
    plan::evaluate(bests);  // in the order of x, and not in that of the sort that reads it
    const Array chosen = sort(top(bests, count, axis, Order::Ascending).places, axis);
    const Array place = places_along(x, axis, count * size + tail, place_type(length));
    auto number = [&](int64_t value) { return integer_like(place, value); };
    const Array shift = number(std::countr_zero(static_cast<uint64_t>(size)));
    const Array slot = shift_right(place, shift);
    const Array group =
        select(less(slot, number(count)),
               cast(take_along(chosen, minimum(slot, number(count - 1)), axis), place.type()),
               number(length / size));
    return bitwise_or(shift_left(group, shift), bitwise_and(place, number(size - 1)));
}

}  // namespace

Placed top(const Array& x, int64_t count, int axis, Order order) {
    check_sortable(x, axis);
    const int64_t length = x.extent(axis);
    if (count < 1 || count > length)
        fail(Cause::Argument, "k is {}, not from 1 to the {} elements along axis {}", count, length,
             axis);

    if (count == 1) return best_of(x, axis, order);

    constexpr int64_t smallest_group = 8, worth_selecting = 2048;
    // About the root of length / count, so that there are as many groups as candidates.
    const int64_t size = 1L << std::bit_width(static_cast<uint64_t>(length / count / 2)) / 2;
    if (size < smallest_group || x.elements() < worth_selecting) {
        const Placed sorted = sort_with_places(x, axis, order);
        return {slice_along(sorted.values, axis, {0, count}),
                slice_along(sorted.places, axis, {0, count})};
    }
    const Array candidates = candidates_of(x, count, axis, size, order);
    const Placed best = top(take_along(x, candidates, axis), count, axis, order);
    return {best.values, take_along(candidates, best.places, axis)};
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
    const Array sorted = sort(x, axis);
    auto ranked = [&](int64_t rank) { return slice_along(sorted, axis, {rank, 1}); };
    const Array low = ranked((length - 1) / 2), high = ranked(length / 2),
                last = ranked(length - 1);
    return combine(middle, type, {low, high, last});
}

}  // namespace flashover::ops
