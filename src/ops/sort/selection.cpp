// The elements of given ranks.
#include "base/error.hpp"
#include "ir/builder.hpp"
#include "ops/elementwise/elementwise.hpp"
#include "ops/reduce/reduce.hpp"
#include "ops/shape/shape.hpp"
#include "ops/sort/keys.hpp"
#include "plan/collective.hpp"
#include "plan/evaluate.hpp"
#include "plan/views.hpp"

#include <bit>

namespace flashover::ops {
namespace {

/// Of a key, a place and an element.
ir::Value comes_before(const ir::State& a, const ir::State& b) {
    return (a[0].real < b[0].real) | (equal(a[0].real, b[0].real) & (a[1].real < b[1].real));
}

ir::State last_of_all(ir::Builder& builder, std::span<const DType> types) {
    auto last = [&](DType type) {
        return ir::Element{type, builder.integer(ir::stored_scalar(type), -1)};
    };
    return {last(types[0]), last(types[1]), ir::Element::constant(builder, types[2], 0)};
}

ir::State either(ir::Value holds, const ir::State& a, const ir::State& b) {
    return {select(holds, a[0], b[0]), select(holds, a[1], b[1]), select(holds, a[2], b[2])};
}

/// A task keeps the best of one chunk of a line in order, and few elements disturb them. The inputs
/// are keys, places and elements, as [before, line, after], and then the length of a chunk.
void keep_best_of_chunk(const ir::Task& task) {
    const int64_t count = task.setting(0);
    const ir::Value chunk = task.index(1), size = task.as_index(task.input(3)({}).real),
                    first = chunk * size, length = task.input(0).extent(1);
    std::vector<std::vector<ir::Variable>> kept(count);
    const std::array types{task.input(0).type(), task.input(1).type(), task.input(2).type()};
    for (auto& own : kept)
        for (const ir::Element& part : last_of_all(task.builder(), types)) own.emplace_back(part);
    auto ranked = [&](int64_t rank) {
        return ir::State{kept[rank][0].get(), kept[rank][1].get(), kept[rank][2].get()};
    };
    task.loop(first, select(length - first < 2 * size, length, first + size), [&](ir::Value at) {
        ir::State item;
        for (int part = 0; part < 3; ++part)
            item.push_back(task.input(part)({task.index(0), at, task.index(2)}));
        task.when(comes_before(item, ranked(count - 1)), [&] {
            for (int64_t rank = 0; rank < count; ++rank) {
                const ir::State held = ranked(rank);
                const ir::Value wins = comes_before(item, held);
                const ir::State better = either(wins, item, held);
                for (int part = 0; part < 3; ++part) kept[rank][part].set(better[part]);
                item = either(wins, held, item);
            }
        });
    });
    for (int64_t rank = 0; rank < count; ++rank)
        for (int part : {1, 2})
            task.output(part - 1).set({task.index(0), chunk * count + rank, task.index(2)},
                                      kept[rank][part].get());
}

/// One fold, which stays lazy.
Placed best_of(const Array& x, const Array& places, int axis, Order order) {
    static constexpr ir::Reducer first_best{"first_best", 3, last_of_all,
                                            [](const ir::State& best, ir::Elements in) {
                                                const ir::State item(in.begin(), in.end());
                                                return either(comes_before(item, best), item, best);
                                            }};
    const Array keys = tying_keys(x, order);

    auto part = [&](int which) {
        return plan::fold(first_best, x.shape(), {axis}, {keys, places, x}, which);
    };
    return {part(2), part(1)};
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

Placed top_few(const Array& x, const Array& places, int64_t count, int axis, Order order) {
    static constexpr ir::Procedure keeping{"keep_best", 1000, keep_best_of_chunk};
    if (count == 1) return best_of(x, places, axis, order);
    runtime::Device& device = x.device();
    Shape shape = x.shape(), lines{1, shape[axis], 1};
    for (int other = 0; other < x.rank(); ++other)
        lines[other < axis ? 0 : 2] *= other == axis ? 1 : shape[other];
    const int64_t size = device.target.has_thread_groups ? 128 : 4096,
                  chunks = std::max<int64_t>(lines[1] / size, 1);
    const Array values = reshape(x, lines), keys = tying_keys(values, order),
                own = reshape(plan::broadcast(places, shape), lines),
                each = plan::constant(device, Number::integer(DType::S32, size));
    shape[axis] = lines[1] = chunks * count;
    Placed best{plan::allocate(device, x.type(), lines),
                plan::allocate(device, places.type(), lines)};
    plan::run(keeping, {lines[0], chunks, lines[2]}, {keys, own, values, each},
              {best.places, best.values}, {count});
    best = {reshape(best.values, shape), reshape(best.places, shape)};
    return chunks == 1 ? best : top_few(best.values, best.places, count, axis, order);
}

Placed top(const Array& x, int64_t count, int axis, Order order) {
    check_sortable(x, axis);
    const int64_t length = x.extent(axis);
    if (count < 1 || count > length)
        fail(Cause::Argument, "k is {}, not from 1 to the {} elements along axis {}", count, length,
             axis);

    constexpr int64_t smallest_group = 8, worth_selecting = 2048;
    // About the root of length / count, so that there are as many groups as candidates.
    const int64_t size = 1L << std::bit_width(static_cast<uint64_t>(length / count / 2)) / 2;
    const bool is_short = size < smallest_group || x.elements() < worth_selecting;
    if (count == 1 || (is_short && count <= few)) {
        const DType type = length <= UINT32_MAX ? DType::U32 : DType::U64;
        const Placed best = top_few(x, places_along(x, axis, length, type), count, axis, order);
        return {best.values, cast(best.places, place_type(length))};
    }
    if (is_short) {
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
