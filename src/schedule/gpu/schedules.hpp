// Schedules for targets where a group is many threads that share scratch memory.
#pragma once

#include "schedule/folding.hpp"
#include "schedule/tiling.hpp"

namespace flashover::schedule::gpu {

/// Threads run across the outputs. It also serves folds that each thread does alone.
Launch map(Body body, const std::vector<Slot>& slots, const Target& target);

/// How many outputs one thread of a map computes together.
int64_t outputs_per_thread(const Body& body);

/// Whether every load and store that walks `axis` can take four aligned elements at a time.
bool moves_in_quads(const Body& body, const Axes& terms, int axis, bool with_outputs);

/// For bodies with stages or bounds. With `is_turned`, threads fill stages down the second axis.
Launch tile(const Body& body, bool is_turned, const std::vector<Slot>& slots, const Target& target);

constexpr int64_t rim_tile = 32;

/// The same, but only around a hole in each plane, whose sides are multiples of `rim_tile`.
Launch tile_rim(const Body& body, const Region& hole, const std::vector<Slot>& slots,
                const Target& target);

/// For a long chain of stages over a large image. It gives no launches for other bodies.
std::vector<Launch> strips(const Body& body, const std::vector<Slot>& slots, const Target& target);

FoldPlan plan_fold(const Body& body, const Target& target);

/// A team of threads runs along the folded axis.
Launch fold(const Body& body, const std::vector<Slot>& slots, const Target& target);

}  // namespace flashover::schedule::gpu
