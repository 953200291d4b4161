// Hands arrays to a device's libraries for transforms and for convolution layers.
#pragma once

#include "graph/array.hpp"
#include "runtime/convolver.hpp"
#include "runtime/fourier.hpp"

namespace flashover::plan {

/// The transform of `x`, as an array of `shape`, unless the device has no library for it.
std::optional<Array> transform_by_library(const runtime::Transform& transform, const Array& x,
                                          const Shape& shape);

/// The `wanted` part of a layer, from the other two of `parts`, unless no library computes it.
std::optional<Array> convolve_by_library(const runtime::Layer& layer, runtime::Layer::Part wanted,
                                         std::array<Array, 3> parts);

}  // namespace flashover::plan
