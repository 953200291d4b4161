#pragma once

#include "graph/array.hpp"

namespace flashover::ops {

/// Counts the values of the first `rank` axes in `count` equal bins from `low` to `high`. Outliers
/// go to the end bins, and NaN to the first. The result is u32, with the bins on axis 0.
Array histogram(const Array& x, int rank, int64_t count, double low, double high);

}  // namespace flashover::ops
