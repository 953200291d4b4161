// Maps whose every row is one small vector, as the rows of a window are. With little to compute,
// part of a register does better than gathering along a longer axis.
#pragma once

#include "schedule/tiling.hpp"

namespace flashover::schedule::cpu {

bool has_short_rows(const Body& body);

/// A block of enough rows to fill cache lines, and of all of a short third axis, whose planes tend
/// to read the same lines.
Extents stack_short_rows(const Body& body);

/// Whether such blocks write whole cache lines of an output that is too large to cache.
bool can_stream_stack(const Tracer& tracer, const Extents& shape);

/// When lanes run along a later axis instead, a block takes the whole of each short axis that is
/// faster in memory, so that it moves whole vectors. The other extents are 1.
Extents short_axes_to_weave(const Body& body, const std::vector<Pass>& passes);

/// Rows that are gathered leave holes, which the processor's own prefetching does not cross.
void prefetch_gathered_rows(Tracer& tracer, const Block& block, const Extents& shape);

}  // namespace flashover::schedule::cpu
