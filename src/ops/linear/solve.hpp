// Systems of equations. Each column of `b` is a right side, and the batches of `a` and `b`
// broadcast.
#pragma once

#include "ops/linear/matrices.hpp"

namespace flashover::ops {

/// Of the solutions that leave the least squared error, the shortest. It waits for the device, to
/// learn whether any matrix is singular.
Array solve(const Array& a, const Array& b);

/// Reads one triangle. A zero on its diagonal gives infinities or NaNs.
Array solve_triangle(const Array& a, const Array& b, Triangle which);

/// From the factors and swaps of an Lu. It waits for the device, to check the swaps.
Array solve_lu(const Array& factors, const Array& swaps, const Array& b);

/// NaN for a matrix that has a zero pivot.
Array inverse(const Array& x);

}  // namespace flashover::ops
