#pragma once

#include "ops/shape/shape.hpp"

namespace flashover::ops {

/// A part of one axis, with the others whole.
inline Array slice_along(const Array& x, int axis, const Slice& part) {
    Slices slices;
    for (int before = 0; before < axis; ++before) slices.push_back({0, x.extent(before)});
    slices.push_back(part);
    return slice(x, slices);
}

}  // namespace flashover::ops
