#pragma once

#include "graph/array.hpp"

namespace flashover::ops {

/// Both have one type and one rank, of at least two. Later axes are batches, and broadcast.
Array matmul(const Array& left, const Array& right);

}  // namespace flashover::ops
