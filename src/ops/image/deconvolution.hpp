// Estimates an f32 or f64 image from its convolution with `blur` over axes 0 and 1. The image's
// edges repeat. Later axes are batches, and broadcast.
#pragma once

#include "graph/array.hpp"

namespace flashover::ops {

/// Least squares, with the estimate's own squared length as a penalty.
Array deconvolve_tikhonov(const Array& image, const Array& blur, double penalty);

/// Gradient descent on the squared error, from the image itself. Any number of steps costs the
/// same.
Array deconvolve_landweber(const Array& image, const Array& blur, int64_t steps, double step_size);

/// Multiplicative steps towards the likeliest image under Poisson noise. Neither may be negative.
Array deconvolve_richardson_lucy(const Array& image, const Array& blur, int64_t steps);

}  // namespace flashover::ops
