// Discrete Fourier transforms over the first `rank` axes, of any lengths. Later axes are batches.
// They launch at once. Results are in double precision for double input, and otherwise in single.
#pragma once

#include "graph/array.hpp"
#include "plan/signal_library.hpp"

namespace flashover::ops {

using runtime::Direction;

/// Of any type. The sums are multiplied by `scale` and nothing else, in either direction.
Array fourier(const Array& x, int rank, Direction direction, double scale = 1);

/// The first n / 2 + 1 frequencies along axis 0, which determine the rest when `x` is real.
Array real_fourier(const Array& x, int rank, double scale = 1);

/// The real array with `length` elements along axis 0 whose half spectrum is `x`.
Array inverse_real_fourier(const Array& x, int rank, int64_t length, double scale = 1);

/// Multiplies each part by a real number, so that an infinite part does not spoil the other.
Array scaled(const Array& x, double scale);

/// Cuts the first axes, at most three, to `lengths`, or extends them with zeros.
Array fit(const Array& x, const Shape& lengths);

/// A length of at least `least` that transforms quickly.
int64_t fast_length(int64_t least);

}  // namespace flashover::ops
