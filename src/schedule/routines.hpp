// The schedules of routines, and the ports that each takes.
#pragma once

#include "schedule/schedule.hpp"

namespace flashover::schedule {

Launch lower_routine(const Body& body, const std::vector<Slot>& slots, const Target& target);

/// A procedure, on whatever ports it likes.
Launch run_tasks(const Body& body, const std::vector<Slot>& slots, const Target& target);

/// From a b8 mask to its words of 32 bits. The domain is the words' shape.
Launch pack_bits(const Body& body, const std::vector<Slot>& slots, const Target& target);

/// From a vector of words, and the running count of their bits, to the places of those bits.
Launch expand_bits(const Body& body, const std::vector<Slot>& slots, const Target& target);

/// From bins [length, batch] to counts [bins, batch], which it adds to. The domain is the bins'
/// shape.
Launch count_bins(const Body& body, const std::vector<Slot>& slots, const Target& target);

/// Whether groups gain by counting in scratch memory first, which count_bins() does.
bool suits_private_bins(int64_t length, int64_t count, const Target& target);

/// From samples [length, rows, lines], coefficients [any, rows, lines] and perhaps the first states
/// [states, rows, lines], to the results or the last states. The domain is the samples' shape, and
/// the settings are the number of states and whether results are wanted.
Launch run_recurrence(const Body& body, const std::vector<Slot>& slots, const Target& target);

/// From words [words, rows], words [words, columns] and any operands [rows, columns], to a fold
/// [rows, runs] over each run of columns. It needs matrix units. The domain is the result's shape.
Launch fold_products(const Body& body, const std::vector<Slot>& slots, const Target& target);

}  // namespace flashover::schedule
