#pragma once

#include "graph/array.hpp"

namespace flashover::ops {

/// Both have one type and one rank, of at least two. Later axes are batches, and broadcast.
Array matmul(const Array& left, const Array& right);

/// The sum of products along `axis`. Both have one type and one shape.
Array dot(const Array& left, const Array& right, int axis);

}  // namespace flashover::ops
