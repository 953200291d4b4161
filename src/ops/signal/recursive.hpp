// Causal filters along axis 0, which start from rest. Later axes are batches, and broadcast.
#pragma once

#include "graph/array.hpp"

namespace flashover::ops {

/// y[n] is the sum of b[k] x[n - k].
Array fir(const Array& b, const Array& x);

/// The sum of a[k] y[n - k] equals that of b[k] x[n - k]. All three have one floating type.
Array iir(const Array& b, const Array& a, const Array& x);

}  // namespace flashover::ops
