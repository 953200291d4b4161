// Comparisons of an image with a pattern, and with itself. Axes past the second are batches. The
// results are f64 for f64, and otherwise f32.
#pragma once

#include "ops/vision/distances.hpp"

namespace flashover::ops {

/// What is done about a window's brightness before it is compared.
enum class Levelling {
    None,
    Shift,  // the window and the pattern lose their means
    Scale,  // the pattern is scaled to the window's mean
};

// Each pixel is the first corner of a window, which sees zeros beyond the image.
Array match_by_distance(const Array& image, const Array& pattern, Metric metric,
                        Levelling levelling);

/// The cosine of the angle between the two, or 0 where either is zero.
Array match_by_correlation(const Array& image, const Array& pattern, Levelling levelling);

/// The blurs see zeros beyond the image, and their sigmas are a quarter of their widths.
Array difference_of_gaussians(const Array& image, int first_radius, int second_radius);

}  // namespace flashover::ops
