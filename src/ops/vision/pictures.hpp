// What the finders of features share. The first two axes are rows and columns.
#pragma once

#include "graph/array.hpp"

#include <functional>

namespace flashover::ops {

/// A real image with just two axes, or an error.
Array as_picture(const Array& image);

/// f64 stays, and other real types become f32.
Array as_floats(const Array& image);

/// Refuses a setting that is not finite and greater than `floor`.
void require_above(double setting, double floor, const char* role);

/// Whether any pixel lies `margin` or more from every edge.
bool has_interior(const Array& image, int64_t margin);

/// Those pixels, moved `down` and `right` by at most the margin.
Array interior(const Array& image, int64_t margin, int64_t down = 0, int64_t right = 0);

/// Every window that fits, along two new last axes.
Array windows(const Array& image, int64_t rows, int64_t columns);

/// Central differences down and across, for all but the outermost pixels.
std::pair<Array, Array> slopes(const Array& image);

/// Correlates with a vector down and then across, wherever it fits.
Array smooth_within(const Array& image, const Array& weights);

/// A Gaussian blur of a float image that repeats its edge.
Array blurred(const Array& image, double sigma);

/// The determinant, less `k` times the squared trace, of the slopes' products after `average`.
Array corner_response(const Array& image, double k,
                      const std::function<Array(const Array&)>& average);

}  // namespace flashover::ops
