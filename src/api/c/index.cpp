// ArrayFire's ranges, turned into slices.
#include "api/c/boundary.hpp"
#include "ops/shape/shape.hpp"

#include <af/index.h>
#include <algorithm>
#include <cmath>

using namespace flashover;
using namespace flashover::api;

namespace {

ops::Slice to_slice(const af_seq& range, int64_t length, int axis) {
    if (range.step == 0 && range.begin == 1 && range.end == 1) return {0, length};
    auto resolve = [&](double position) {
        return std::trunc(position < 0 ? position + static_cast<double>(length) : position);
    };
    const double first = resolve(range.begin), last = resolve(range.end),
                 step = first == last ? 1 : range.step;
    const double count = std::floor((last - first) / step) + 1,
                 reached = first + (count - 1) * step;
    auto is_inside = [&](double position) {
        return position >= 0 && position < static_cast<double>(length);
    };
    if (step != std::trunc(step) || !(count >= 1) || !std::isfinite(count))
        fail(Cause::Argument, "whole steps of {} do not lead from {} to {} on axis {}", range.step,
             range.begin, range.end, axis);
    if (!is_inside(first) || !is_inside(reached))
        fail(Cause::Size, "the range from {} to {} is outside axis {}, which has length {}",
             range.begin, range.end, axis, length);
    return {static_cast<int64_t>(first), static_cast<int64_t>(count),
            count > 1 ? static_cast<int64_t>(step) : 1};
}

ops::Slices to_slices(const Shape& shape, unsigned count, const af_seq* ranges) {
    if (count < 1 || count > rank) fail(Cause::Argument, "{} ranges are not from 1 to 4", count);
    ops::Slices slices;
    for (int axis = 0; axis < rank; ++axis)
        slices.push_back(
            to_slice(axis < static_cast<int>(count) ? (&required(ranges))[axis] : af_span,
                     shape[axis], axis));
    return slices;
}

/// The shape that `count` ranges index.
Shape indexed_shape(const Array& x, unsigned count) {
    return count == 1 ? Shape{x.elements(), 1, 1, 1} : x.shape();
}

void assign(Array& target, unsigned count, const af_seq* ranges, Array values) {
    const Shape indexed = indexed_shape(target, count);
    const ops::Slices slices = to_slices(indexed, count, ranges);
    if (values.is_empty()) return;
    require_no_loss(values, target.type());
    Shape region;
    for (const ops::Slice& slice : slices) region.push_back(slice.count);
    const bool is_line = std::ranges::count(region, 1) >= rank - 1;
    if (is_line && values.elements() == elements(region) && (count == 1 || is_vector(values)))
        values = ops::reshape(values, region);

    ops::assign_reshaped(target, indexed, slices, values);
}

}  // namespace

af_seq af_make_seq(double begin, double end, double step) { return {begin, end, step}; }

af_err af_index(af_array* out, af_array x, unsigned count, const af_seq* ranges) {
    return give(__func__, out, [&] {
        const Shape shape = indexed_shape(get(x), count);
        return ops::slice(ops::reshape(get(x), shape), to_slices(shape, count, ranges));
    });
}

af_err af_assign_seq(af_array* out, af_array target, unsigned count, const af_seq* ranges,
                     af_array values) {
    return guard(__func__, [&] {
        if (required(out) == target) return assign(get(target), count, ranges, get(values));
        Array changed = get(target);
        assign(changed, count, ranges, get(values));
        *out = make_handle(changed);
    });
}

af_err af_lookup(af_array* out, af_array x, af_array indices, unsigned axis) {
    return give(__func__, out,
                [&] { return ops::lookup(get(x), get(indices), static_cast<int>(axis)); });
}
