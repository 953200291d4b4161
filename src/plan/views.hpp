// Views copy nothing. Of a stored array they are new strides; of a lazy one, a change of index.
#pragma once

#include "graph/array.hpp"

namespace flashover::plan {

/// Axis i moves the source's axis `axes[i]` by `steps[i]`, starting from `offsets`.
struct View {
    Shape shape;
    Axes axes;  // -1 moves nothing
    Shape steps;
    Shape offsets;  // one for each axis of the source

    static View whole(const Shape& shape);

    /// An axis that the source lacks moves nothing.
    void add(int64_t extent, int axis, int64_t step = 1);
};

Array view(const Array& source, const View& view);

/// The same elements in the same order; the counts are equal.
Array reshape(const Array& source, const Shape& shape);

/// What a lazy array was before a reshape merged its axes; otherwise the array itself.
Array before_merging(const Array& array);

/// Stretches the axes of extent 1.
Array broadcast(const Array& source, const Shape& shape);

/// A lazy array with the same values, which will get a dense buffer of its own.
Array copy(const Array& source);

}  // namespace flashover::plan
