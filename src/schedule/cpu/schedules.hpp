// Schedules for targets where a group is one thread with vector registers.
#pragma once

#include "schedule/folding.hpp"

namespace flashover::schedule::cpu {

/// Turns each gather that only repeats its source into plain loads, by splitting the axis that it
/// repeats along in two. It comes before tidy().
void split_periods(Body& body);

/// Lanes run across the outputs. It also serves windows, and folds that each lane does alone.
Launch map(Body body, const std::vector<Slot>& slots, const Target& target);

FoldPlan plan_fold(const Body& body, const Target& target);

/// Lanes run along the folded axis.
Launch fold(const Body& body, const std::vector<Slot>& slots, const Target& target);

/// Lanes run across contiguous outputs, and each part takes one segment.
Launch columns(const Body& body, const std::vector<Slot>& slots, const Target& target);
bool suits_columns(const Body& body);

}  // namespace flashover::schedule::cpu
