// Reductions over parts of an axis that the data chooses.
#pragma once

#include "ops/scan/scan.hpp"

namespace flashover::ops {

/// The last place of each run of equal keys in a vector, which is not empty. It waits for the
/// device, to learn their number.
Array run_ends(const Array& keys);

/// One key, and one result along `axis`, for each run of equal integer keys. It accumulates in the
/// type of `x`.
std::pair<Array, Array> reduce_by_key(const Array& keys, const Array& x, int axis, Running how);

/// The greatest of the first `lengths` elements of each line, or of one if that is not positive,
/// and its first place. The lengths are integers, with the shape of the result.
std::pair<Array, Array> ragged_greatest(const Array& x, const Array& lengths, int axis);

}  // namespace flashover::ops
