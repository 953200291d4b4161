// Real numbers as unsigned integers that ascend in the order wanted, with NaN last.
#pragma once

#include "ops/shape/shape.hpp"
#include "ops/sort/sort.hpp"

namespace flashover::ops {

/// A key is u32 or u64, and uses as many bits as the element has.
constexpr int key_bits(DType type) { return 8 * size_of(type); }
constexpr DType word_type(int bits) { return bits <= 32 ? DType::U32 : DType::U64; }

/// Elements that differ in any bit have different keys, so from_keys() undoes it exactly.
Array exact_keys(const Array& x, Order order);

/// Both zeros share a key, and so do all NaNs.
Array tying_keys(const Array& x, Order order);

Array from_keys(const Array& keys, DType type, Order order);

/// The type of places along an axis of this length.
constexpr DType place_type(int64_t length) {
    return length <= UINT32_MAX ? DType::U32 : DType::S64;
}

/// Counts up to `length` along `axis`, to be broadcast along the other axes of `x`.
Array places_along(const Array& x, int axis, int64_t length, DType type);

/// Refuses complex numbers, and an axis that the array lacks.
void check_sortable(const Array& x, int axis);

}  // namespace flashover::ops
