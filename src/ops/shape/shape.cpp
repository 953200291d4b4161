#include "ops/shape/shape.hpp"

#include "base/error.hpp"
#include "ops/elementwise/elementwise.hpp"
#include "plan/assign.hpp"
#include "plan/pending.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

namespace flashover::ops {
namespace {

plan::View region_of(const Array& x, const Slices& slices) {
    plan::View view = plan::View::whole(x.shape());
    for (int axis = 0; axis < std::min(count_of(slices), x.rank()); ++axis) {
        view.offsets[axis] = slices[axis].first;
        view.shape[axis] = slices[axis].count;
        view.steps[axis] = slices[axis].step;
    }
    return view;
}

Axes in_order(int rank) {
    Axes order(rank);
    std::iota(order.begin(), order.end(), 0);
    return order;
}

Shape unit_step(const Shape& shape, int axis) {
    Shape steps(shape.size());
    steps[axis] = 1;
    return steps;
}

}  // namespace

void check_axis(int axis, int rank) {
    if (axis < 0 || axis >= rank)
        fail(Cause::Argument, "the axis {} is not from 0 to {}", axis, rank - 1);
}

Array slice(const Array& x, const Slices& slices) { return plan::view(x, region_of(x, slices)); }

Array slice_along(const Array& x, int axis, const Slice& part) {
    Slices slices;
    for (int before = 0; before < axis; ++before) slices.push_back({0, x.extent(before)});
    slices.push_back(part);
    return slice(x, slices);
}

Array crop(const Array& x, const Shape& corner, const Shape& size) {
    Slices slices;
    for (int axis = 0; axis < count_of(corner); ++axis)
        slices.push_back({corner[axis], size[axis]});
    return slice(x, slices);
}

void assign(Array& target, const Slices& slices, const Array& value) {
    const plan::View region = region_of(target, slices);
    if (broadcast_shapes(region.shape, value.shape()) != region.shape)
        fail(Cause::Size, "values of shape {} do not fit a region of shape {}",
             to_string(value.shape()), to_string(region.shape));
    plan::require_same_device(target, value);
    plan::settle_small_readers(target, elements(region.shape));
    plan::assign(target, region, plan::broadcast(cast(value, target.type()), region.shape));
}

void assign_reshaped(Array& target, const Shape& shape, const Slices& slices, const Array& value) {
    while_reshaped(target, shape, [&] { assign(target, slices, value); });
}

void while_reshaped(Array& target, const Shape& shape, const std::function<void()>& change) {
    const Shape own = target.shape();
    target = reshape(target, shape);
    try {
        change();
    } catch (...) {
        target = reshape(target, own);
        throw;
    }
    target = reshape(target, own);
}

Array reshape(const Array& x, const Shape& shape) {
    check_shape(shape);
    if (elements(shape) != x.elements())
        fail(Cause::Size, "the {} elements of shape {} do not fill the shape {}", x.elements(),
             to_string(x.shape()), to_string(shape));
    return plan::reshape(x, shape);
}

Array flatten(const Array& x) { return plan::reshape(x, {x.elements()}); }

Array with_rank(const Array& x, int rank) {
    Shape shape = x.shape();
    shape.resize(std::max(rank, x.rank()), 1);
    return plan::reshape(x, shape);
}

Array permute(const Array& x, const Axes& order) {
    if (count_of(order) < x.rank() ||
        !std::ranges::is_permutation(order, in_order(count_of(order))))
        fail(Cause::Argument, "the order {} does not name each axis once", fmt::join(order, " "));
    plan::View view{.offsets = Shape(x.rank())};
    for (int axis : order) view.add(x.extent(axis), axis);
    return plan::view(x, view);
}

Array transpose(const Array& x) {
    Axes order = in_order(std::max(x.rank(), 2));
    std::swap(order[0], order[1]);
    return permute(x, order);
}

Array swap_with_first(const Array& x, int axis) {
    if (axis == 0) return x;
    plan::View view = plan::View::whole(x.shape());
    std::swap(view.shape[0], view.shape[axis]);
    std::swap(view.axes[0], view.axes[axis]);
    return plan::view(x, view);
}

Array flip(const Array& x, int axis) {
    check_axis(axis, x.rank());
    plan::View view = plan::View::whole(x.shape());
    view.offsets[axis] = x.extent(axis) - 1;
    view.steps[axis] = -1;
    return plan::view(x, view);
}

Array tile(const Array& x, const Shape& repeats) {
    Shape shape(std::max(x.shape().size(), repeats.size()));
    for (int axis = 0; axis < count_of(shape); ++axis) {
        check_shape({x.extent(axis), extent(repeats, axis)});
        shape[axis] = x.extent(axis) * extent(repeats, axis);
    }
    check_shape(shape);
    if (elements(shape) == 0) return zeros(x.device(), x.type(), shape);
    Array result = x;
    for (int axis = 0; axis < x.rank(); ++axis) {
        if (x.extent(axis) == 1 || x.extent(axis) == shape[axis]) continue;
        Shape line(x.rank(), 1), grown = result.shape();
        line[axis] = grown[axis] = shape[axis];
        const Array index =
            plan::coordinate(x.device(), line, unit_step(line, axis), 1, x.extent(axis));
        result = plan::gather(result, {axis}, {index}, grown);
    }
    return plan::broadcast(result, shape);
}

Array index_along(runtime::Device& device, const Shape& shape, int axis) {
    check_axis(axis, count_of(shape));
    return plan::coordinate(device, shape, unit_step(shape, axis));
}

Array count_along(const Array& x, int axis, int64_t length) {
    Shape line(std::max(x.rank(), axis + 1), 1);
    line[axis] = length;
    return index_along(x.device(), line, axis);
}

Array flat_index(runtime::Device& device, const Shape& shape) {
    check_shape(shape);
    return plan::coordinate(device, shape, dense_strides(shape));
}

}  // namespace flashover::ops
