// Keeps the lazy graph small, so that a loop with no `eval` needs few kernels and little memory.
#pragma once

#include "graph/array.hpp"

namespace flashover::plan {

/// Call on each new lazy array. It evaluates the older part of its graph if that has grown too
/// large.
void limit_pending(const Array& array);

}  // namespace flashover::plan
