#pragma once

#include "ops/sort/sort.hpp"
#include "ops/vision/distances.hpp"

namespace flashover::ops {

/// For each column of `queries`, the distances and places of the `count` nearest columns of
/// `train`, nearest first. Ties go to the lowest place, and NaN comes last.
Placed nearest_neighbours(const Array& queries, const Array& train, int64_t count, Metric metric);

}  // namespace flashover::ops
