// Moving the pixels of images along axes 0 and 1. Later axes are channels and batches. The type is
// kept: integers are truncated, and saturate.
#pragma once

#include "ops/signal/sample.hpp"

#include <vector>

namespace flashover::ops {

/// Element i of an axis is read at i * old extent / new extent, and the edges repeat.
Array resize(const Array& image, int64_t rows, int64_t columns, Interpolation how);

/// Reads the image at i * step + start along each of two grids, with zeros outside it.
Array stretch(const Array& image, const std::array<Grid, 2>& grids, const Shape& size,
              Interpolation how);

/// Takes (i, j) to (c0 i + c1 j + c2, c3 i + c4 j + c5), and with nine coefficients divides both by
/// c6 i + c7 j + c8. Each is floating, and may vary along axes 2 and later.
struct Projection {
    std::vector<Array> coefficients;

    /// Of a 3 x 2 or 3 x 3 matrix, or a batch of them, in memory order.
    static Projection of(const Array& matrix);
    Projection inverse() const;
    std::array<Array, 2> operator()(const Array& i, const Array& j) const;
};

/// Reads the image wherever `source` takes each pixel of the result, with zeros outside it.
Array warp(const Array& image, const Projection& source, const Shape& size, Interpolation how);

/// About the centre. With `grows`, the result has room for the corners. If `grain` is not zero, the
/// matrix is rounded to multiples of it.
Array rotate(const Array& image, double radians, bool grows, Interpolation how, double grain = 0);

}  // namespace flashover::ops
