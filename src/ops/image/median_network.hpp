// Medians of small windows, by minima and maxima alone.
#pragma once

#include "ops/image/neighbours.hpp"

namespace flashover::ops {

constexpr int64_t largest_network = 121;

/// The two middle keys in each window of `keys`; the same one twice if there is an odd number.
std::array<Array, 2> middles_by_network(const Neighbours& keys, const Shape& window);

}  // namespace flashover::ops
