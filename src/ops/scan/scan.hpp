// Running folds, which accumulate in their operand's type, and compaction.
#pragma once

#include "plan/collective.hpp"

namespace flashover::ops {

using plan::Prefix;

/// Least and Greatest skip NaN.
enum class Running { Sum, Product, Least, Greatest };

Array scan(const Array& x, int axis, Running how = Running::Sum, Prefix prefix = Prefix::Inclusive);

/// Starts again wherever a key differs from the one before it. The keys broadcast across `axis`.
Array scan_by_key(const Array& keys, const Array& x, int axis, Running how, Prefix prefix);

/// The number of bits set in each u32 word and those before it along axis 0, as an integer type.
Array count_bits_so_far(const Array& words, DType type);

/// The flat indices of the non-zero elements, ascending, as a vector of an integer type that holds
/// them. It waits for the device, to learn their number.
Array where(const Array& x, DType type = DType::U32);

}  // namespace flashover::ops
