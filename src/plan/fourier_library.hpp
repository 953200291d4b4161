// Hands arrays to a device's FFT library.
#pragma once

#include "graph/array.hpp"
#include "runtime/fourier.hpp"

namespace flashover::plan {

/// The transform of `x`, as an array of `shape`, unless the device has no library for it.
std::optional<Array> transform_by_library(const runtime::Transform& transform, const Array& x,
                                          const Shape& shape);

}  // namespace flashover::plan
