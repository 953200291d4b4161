// Weighted means, and second moments about the mean. Operands are floating, and have one type;
// weights are of its real type, and broadcast to the operand. Results keep an extent of 1 on
// `axes`.
#pragma once

#include "graph/array.hpp"

namespace flashover::ops {

Array weighted_mean(const Array& x, const Array& weights, const Axes& axes);

/// The mean squared magnitude of the deviations, which is real. It divides by `correction` less
/// than the count or the total weight, and is NaN if that leaves nothing.
Array variance(const Array& x, const Axes& axes, double correction);
Array weighted_variance(const Array& x, const Array& weights, const Axes& axes, double correction);

/// Of real arrays with one shape. All the lines along `pooled` share one mean.
Array covariance(const Array& x, const Array& y, const Axes& axes, double correction,
                 const Axes& pooled = {});
Array correlation(const Array& x, const Array& y, const Axes& axes);

}  // namespace flashover::ops
