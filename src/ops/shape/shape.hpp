// Taking parts of arrays, rearranging them, and arrays that count.
#pragma once

#include "graph/array.hpp"

#include <functional>

namespace flashover::ops {

/// `count` indices from `first`, all in range.
struct Slice {
    int64_t first = 0;
    int64_t count = 0;
    int64_t step = 1;
};

/// Axes without a slice are taken whole.
using Slices = SmallVector<Slice>;

Array slice(const Array& x, const Slices& slices);

/// A part of one axis, with the others whole.
Array slice_along(const Array& x, int axis, const Slice& part);

/// The part of `x` that starts at `corner`, with `size` along its first axes.
Array crop(const Array& x, const Shape& corner, const Shape& size);

/// `value` is cast to the target's type, and broadcast to the region.
void assign(Array& target, const Slices& slices, const Array& value);

/// Likewise, with the slices taken from the target as if it had `shape`.
void assign_reshaped(Array& target, const Shape& shape, const Slices& slices, const Array& value);

/// Calls `change` while the target has `shape`, so that it can write in place.
void while_reshaped(Array& target, const Shape& shape, const std::function<void()>& change);

Array reshape(const Array& x, const Shape& shape);

/// All the elements along one axis.
Array flatten(const Array& x);

/// Adds axes of extent 1, if it has fewer.
Array with_rank(const Array& x, int rank);

/// Axis i of the result is the axis `order[i]`.
Array permute(const Array& x, const Axes& order);
Array transpose(const Array& x);

/// A view with `axis` and axis 0 exchanged.
Array swap_with_first(const Array& x, int axis);

Array flip(const Array& x, int axis);
Array tile(const Array& x, const Shape& repeats);

/// Takes `indices` along `axis`. Those out of range are reflected back into it.
Array lookup(const Array& x, const Array& indices, int axis);

/// Each element's index along `axis`, and its place in the whole array; s32 if that is enough.
Array index_along(runtime::Device& device, const Shape& shape, int axis);
Array flat_index(runtime::Device& device, const Shape& shape);

/// Each index along one axis of `length`, to be broadcast along the others of `x`.
Array count_along(const Array& x, int axis, int64_t length);

void check_axis(int axis, int rank);

}  // namespace flashover::ops
