// Diagonals and triangles of matrices. Axes after the first two are batches, and a positive offset
// names a diagonal above the main one.
#pragma once

#include "graph/array.hpp"

namespace flashover::ops {

Array identity(runtime::Device& device, DType type, const Shape& shape);

/// Columns: the extent of axis 1 is 1.
Array diagonal(const Array& x, int64_t offset = 0);

/// Square matrices from `columns`, whose axis 1 has an extent of 1.
Array diagonal_matrix(const Array& columns, int64_t offset = 0);

/// The rest becomes zero.
Array lower_triangle(const Array& x, bool has_unit_diagonal = false);
Array upper_triangle(const Array& x, bool has_unit_diagonal = false);

}  // namespace flashover::ops
