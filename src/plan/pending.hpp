// Keeps the lazy graph small, so that a loop with no `eval` needs few kernels and little memory.
#pragma once

#include "plan/patterns.hpp"

namespace flashover::plan {

/// Call on each new lazy array. It evaluates the older part of its graph if that has grown too
/// large.
void limit_pending(const Array& array, const Operands& operands);

/// Evaluates the small lazy arrays that read a large target, so that a write to a few of its
/// elements need not copy it to spare them.
void settle_small_readers(const Array& target, int64_t written);

/// How many nodes a graph may have. A limit above the first one acts as that.
std::atomic<int>& pending_node_limit();

}  // namespace flashover::plan
