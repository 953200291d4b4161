// The schedules of routines.
#pragma once

#include "schedule/schedule.hpp"

namespace flashover::schedule {

Launch lower_routine(const Body& body, const std::vector<Slot>& slots, const Target& target);

/// A procedure, on whatever ports it likes.
Launch run_tasks(const Body& body, const std::vector<Slot>& slots, const Target& target);

}  // namespace flashover::schedule
