#include "ops/reduce/runs.hpp"

#include "base/error.hpp"
#include "ops/elementwise/elementwise.hpp"
#include "ops/reduce/reduce.hpp"
#include "ops/shape/shape.hpp"
#include "ops/sort/keys.hpp"

namespace flashover::ops {
namespace {

void require_integers(const Array& array, const char* what) {
    if (is_floating(array.type()))
        fail(Cause::Type, "the {} are {}, not integers", what, name(array.type()));
}

}  // namespace

Array run_ends(const Array& keys) {
    const int64_t length = keys.elements();
    const Array next = slice(plan::pad(keys, {0}, {1}, Border::Clamp), {{1, length}});
    const Array place = index_along(keys.device(), {length}, 0);
    return where(logical_or(not_equal(keys, next), equal(place, integer_like(place, length - 1))),
                 place_type(length));
}

std::pair<Array, Array> reduce_by_key(const Array& keys, const Array& x, int axis, Running how) {
    check_axis(axis, x.rank());
    require_integers(keys, "keys");
    plan::require_same_device(keys, x);
    const int64_t length = x.extent(axis);
    if (keys.elements() != length || (length > 1 && std::ranges::max(keys.shape()) != length))
        fail(Cause::Argument,
             "keys of shape {} are not a vector as long as axis {} of the shape {}",
             to_string(keys.shape()), axis, to_string(x.shape()));
    const Array vector = reshape(keys, {length});
    if (length == 0) return {vector, x};
    const Array ends = run_ends(vector);
    auto along_axis = [&](const Array& line) {
        Shape shape(x.rank(), 1);
        shape[axis] = line.elements();
        return reshape(line, shape);
    };
    const Array running = scan_by_key(along_axis(vector), x, axis, how, Prefix::Inclusive);
    return {take_along(vector, ends, 0), take_along(running, along_axis(ends), axis)};
}

std::pair<Array, Array> ragged_greatest(const Array& x, const Array& lengths, int axis) {
    check_axis(axis, x.rank());
    require_integers(lengths, "lengths");
    Shape kept = x.shape();
    kept[axis] = 1;
    if (x.is_empty()) fail(Cause::Argument, "the shape {} is empty", to_string(x.shape()));
    if (lengths.shape() != kept)
        fail(Cause::Argument, "the lengths have the shape {}, not {}", to_string(lengths.shape()),
             to_string(kept));
    const bool is_wide = size_of(lengths.type()) == 8 || is_double(x.type());
    const DType type = is_wide ? DType::U64 : place_type(x.extent(axis));
    const Array place = places_along(x, axis, x.extent(axis), type);
    const Array limit = cast(maximum(lengths, like(lengths, 0)), type);
    // The first element stands in for those past the end, and wins every tie with them.
    return find_extreme(select(less(place, limit), x, slice_along(x, axis, {0, 1})), {axis},
                        Extreme::FirstGreatest);
}

}  // namespace flashover::ops
