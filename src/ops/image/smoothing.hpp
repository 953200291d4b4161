// Smoothing that keeps edges, over axes 0 and 1.
#pragma once

#include "graph/array.hpp"

namespace flashover::ops {

/// How far a window reaches: 1.5 spatial sigmas, and at least 1. Refuses a negative or NaN sigma.
int64_t checked_radius(double spatial_sigma, double value_sigma);

/// What a square is multiplied by in the exponent of a Gaussian. It is finite even in f32.
double gaussian_steepness(double sigma);

/// Of an f32 or f64 image, over a square of that radius. The edges repeat.
Array bilateral(const Array& image, double spatial_sigma, double value_sigma);

/// Over the same square, among pixels within `tolerance` of the present value. With `is_color`,
/// three channels move as one. The type is kept, and integers truncate each mean.
Array mean_shift(const Array& image, double spatial_sigma, double tolerance, int64_t steps,
                 bool is_color);

enum class Flow {
    Exponential,  // Perona and Malik's two conductances
    Quadratic,
    Curvature,  // Whitaker and Xue's modified curvature diffusion
};

/// Of an f32 or f64 image, with no flow across its edges. The conductance is relative to the root
/// mean square of the gradient over axes 0 to 2, which each step measures anew.
Array diffuse(const Array& image, double time_step, double conductance, int64_t steps, Flow flow);

}  // namespace flashover::ops
