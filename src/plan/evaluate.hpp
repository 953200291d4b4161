// Computes lazy arrays. A graph that has been seen before finds its plan in a cache.
#pragma once

#include "graph/array.hpp"
#include "schedule/body.hpp"

namespace flashover::plan {

/// Stores the arrays, in one plan for each device. A plain part of a stored array stays a view.
void evaluate(std::span<const Array> arrays);
inline void evaluate(const Array& array) { evaluate({&array, 1}); }
inline Array stored(Array array) {
    evaluate(array);
    return array;
}

/// Gives the array a dense buffer of its own, even if it is already stored.
void relocate(const Array& array);

/// Writes `value` over a stored view that nothing else, `value` included, overlaps.
void evaluate_into(const Array& destination, const Array& value);

struct RoutinePort {
    Array array;
    bool is_reread = false;
};

/// Launches a routine. Its outputs are stored, and no input reads what it writes. A first pass of
/// two does not count as evaluating its inputs, so the second fuses them again.
void evaluate_routine(schedule::Routine routine, std::vector<RoutinePort> inputs,
                      const std::vector<Array>& outputs, bool is_first_pass = false);

}  // namespace flashover::plan
