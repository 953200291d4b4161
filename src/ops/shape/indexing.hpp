// Reading and writing at indices that come from arrays. An index may have any real type, and one
// that is out of range is reflected back into it.
#pragma once

#include "ops/shape/shape.hpp"
#include "plan/patterns.hpp"

namespace flashover::ops {

/// What to take along one axis: a slice, or a vector of indices that are in range.
struct Choice {
    Slice slice;
    std::optional<Array> indices;
    bool may_repeat = false;

    static Choice of_indices(const Array& indices, int64_t length);

    /// The flat indices of the true elements. It waits for the device, to learn their number.
    static Choice of_mask(const Array& mask, int64_t length);

    int64_t count() const { return indices ? indices->elements() : slice.count; }
};

/// One for each axis. They choose every combination.
using Choices = SmallVector<Choice>;

Shape chosen_shape(const Choices& choices);

/// The slices among the choices, with the other axes of `shape` whole.
Slices slices_of(const Choices& choices, const Shape& shape);

Array take(const Array& x, const Choices& choices);

/// Chooses from the target as if it had `shape`. `values` is cast to the target's type, and
/// broadcast. Where an index repeats, the last write wins.
void put(Array& target, const Shape& shape, const Choices& choices, const Array& values);

// In the rest, the indices broadcast together and name one element at each point. There is one for
// each axis up to the last that is longer than 1, or a single one that runs through all elements.

Array gather(const Array& x, const plan::Operands& indices);

/// The last write wins.
void scatter(Array& target, const plan::Operands& indices, const Array& values);

/// On a CPU, the terms of each element are added in their order; on a GPU, in any.
void scatter_add(Array& target, const plan::Operands& indices, const Array& values);

}  // namespace flashover::ops
