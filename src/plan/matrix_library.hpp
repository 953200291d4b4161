// Hands matrix products to the device's vendor library.
#pragma once

#include "graph/array.hpp"

namespace flashover::plan {

bool is_lazy(const Array& array);

/// Whether the device's library takes this type and these sizes.
bool suits_matrix_library(const Array& left, const Array& right);

/// Launches at once. Axes past the second are batches, and are the same in both.
Array multiply_by_library(const Array& left, const Array& right);

}  // namespace flashover::plan
