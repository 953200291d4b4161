// The directions of the slopes around points of a stack of ever more blurred f32 images.
#pragma once

#include "ops/vision/features.hpp"

namespace flashover::ops {

/// f32 vectors, in the stack's pixels. `level` is a place along its axis 2, and `sigma` the blur
/// there.
struct Keypoints {
    Array row, column, level, sigma, response;

    int64_t count() const { return row.elements(); }
    Keypoints at(const Array& places) const;
};

struct Directions {
    Array owners;  // places among the keypoints, ascending
    Array angles;  // from 0 up to a whole turn, in radians
};

/// Every direction around each point that is nearly as strong as its strongest.
Directions strong_directions(const Array& stack, const Keypoints& points);

int64_t descriptor_length(Cells cells);

/// A column of whole numbers from 0 to 255 for each point, turned to its angle.
Array describe_gradients(const Array& stack, const Keypoints& points, const Array& angles,
                         Cells cells);

}  // namespace flashover::ops
