// Computes lazy arrays. A graph that has been seen before finds its plan in a cache.
#pragma once

#include "graph/array.hpp"

namespace flashover::plan {

/// Stores the arrays, in one plan for each device. A plain part of a stored array stays a view.
void evaluate(std::span<const Array> arrays);
inline void evaluate(const Array& array) { evaluate({&array, 1}); }

/// Gives the array a dense buffer of its own, even if it is already stored.
void relocate(const Array& array);

/// Writes `value` over a stored view that nothing else, `value` included, overlaps.
void evaluate_into(const Array& destination, const Array& value);

}  // namespace flashover::plan
