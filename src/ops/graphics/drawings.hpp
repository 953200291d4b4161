// Arrays as the things that a window draws.
#pragma once

#include "graph/array.hpp"
#include "ops/graphics/window.hpp"

namespace flashover::graphics {

/// Loads the plug-in on first use.
std::unique_ptr<Window> open_window(int width, int height, const std::string& title);

/// Floats and b8 run from 0 to 1, 16-bit integers up to their highest, and others from 0 to 255.
ops::Pixels picture(const Array& image);

/// One vector for each of two or three coordinates.
using Coordinates = std::vector<Array>;

/// Of a matrix with a row for each point.
Coordinates columns_of(const Array& points);

Series line(const Coordinates& points);
Series markers(const Coordinates& points, Marker marker);
Series arrows(const Coordinates& points, const Coordinates& directions);
Series bars(const Array& counts, Range range);

/// `x` and `y` have the shape of `heights`, or are vectors for its rows and its columns.
Series surface(const Array& x, const Array& y, const Array& heights);

/// Of the finite values.
Range range_of(const Array& values);

}  // namespace flashover::graphics
