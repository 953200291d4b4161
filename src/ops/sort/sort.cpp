#include "ops/sort/sort.hpp"

#include "base/error.hpp"
#include "ops/elementwise/elementwise.hpp"
#include "ops/shape/shape.hpp"
#include "ops/sort/keys.hpp"
#include "plan/sort.hpp"

#include <bit>

namespace flashover::ops {
namespace {

/// The `count` bits of each word from `first` up.
Array bit_field(const Array& words, int first, int count) {
    return bitwise_and(shift_right(words, integer_like(words, first)),
                       integer_like(words, static_cast<int64_t>(~uint64_t{0} >> (64 - count))));
}

/// The elements that sorted keys stand for. Only zeros and NaNs, which the keys do not tell apart,
/// are fetched from their places; reading all of them would cost a cache miss each.
Array values_of(const Array& keys, const Array& places, const Array& lines, Order order) {
    Array values = from_keys(keys, lines.type(), order);
    if (!is_floating(lines.type())) return values;
    const Array is_tied = logical_or(logical_not(values), is_nan(values));
    const Array fetched = take_along(lines, select(is_tied, places, like(places, 0)), 0);
    return select(is_tied, fetched, values);
}

/// Each word holds a key above its place, which carries the place along and breaks ties. A key too
/// wide for that is sorted in parts, the least significant first.
Placed sort_lines_with_places(const Array& lines, Order order) {
    const int64_t length = lines.extent(0);
    const int bits = key_bits(lines.type());
    const int place_bits = std::bit_width(static_cast<uint64_t>(length - 1));
    const Array keys = tying_keys(lines, order);
    Array places;
    for (int done = 0, width = 0; done < bits; done += width) {
        width = (bits - done - 1) % (64 - place_bits) + 1;
        const DType type = word_type(place_bits + width);
        const Array part =
            cast(bit_field(done == 0 ? keys : take_along(keys, places, 0), done, width), type);
        const Array words = bitwise_or(shift_left(part, integer_like(part, place_bits)),
                                       places_along(lines, 0, length, type));
        const Array sorted = plan::sort_words(words, {place_bits, place_bits + width});
        const Array from = cast(bit_field(sorted, 0, place_bits), place_type(length));
        places = done == 0 ? from : take_along(places, from, 0);
        if (width == bits)
            return {values_of(cast(bit_field(sorted, place_bits, bits), keys.type()), places, lines,
                              order),
                    places};
    }
    return {take_along(lines, places, 0), places};
}

}  // namespace

Array sort(const Array& x, int axis, Order order) {
    check_sortable(x, axis);
    if (x.is_empty() || x.extent(axis) == 1) return x;
    const Array lines = swap_with_first(x, axis);
    const plan::Bits bits{0, key_bits(x.type())};
    // A sorter that reads floats itself saves a pass over them on the way in, and one on the way
    // out.
    if (x.type() == DType::F32 && order == Order::Ascending && plan::suits_sorter(lines))
        return swap_with_first(plan::sort_words(lines, bits), axis);
    const Array sorted = plan::sort_words(exact_keys(lines, order), bits);
    return swap_with_first(from_keys(sorted, x.type(), order), axis);
}

Placed sort_with_places(const Array& x, int axis, Order order) {
    check_sortable(x, axis);
    if (x.is_empty() || x.extent(axis) == 1) return {x, zeros(x.device(), DType::U32, x.shape())};
    const Placed sorted = sort_lines_with_places(swap_with_first(x, axis), order);
    return {swap_with_first(sorted.values, axis), swap_with_first(sorted.places, axis)};
}

std::pair<Array, Array> sort_by_key(const Array& keys, const Array& values, int axis, Order order) {
    if (keys.shape() != values.shape())
        fail(Cause::Size, "the keys have the shape {}, but the values {}", to_string(keys.shape()),
             to_string(values.shape()));
    plan::require_same_device(keys, values);
    const Placed sorted = sort_with_places(keys, axis, order);
    return {sorted.values, take_along(values, sorted.places, axis)};
}

Array take_along(const Array& x, const Array& places, int axis) {
    Shape shape = x.shape();
    shape[axis] = places.extent(axis);
    const Array indices = cast(places, x.extent(axis) <= INT32_MAX ? DType::S32 : DType::S64);
    return plan::gather(x, {axis}, {indices}, shape);
}

}  // namespace flashover::ops
