// The Fourier transform of devices that have no library for it.
#pragma once

#include "ops/signal/fourier.hpp"

namespace flashover::ops {

/// The unscaled transform of a complex array along one axis, of any length.
Array fourier_along(const Array& x, int axis, Direction direction);

}  // namespace flashover::ops
