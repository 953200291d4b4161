// Pixels as unsigned integers of their own width, which ascend in the order wanted with NaN last.
// Comparing those takes one instruction on every target, and has no special cases.
#pragma once

#include "ops/sort/keys.hpp"

namespace flashover::ops {

Array pixel_keys(const Array& image, Order order);
Array from_pixel_keys(const Array& keys, DType type, Order order);

}  // namespace flashover::ops
