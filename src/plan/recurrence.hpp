// Serial filters, run on many rows at once. Each launches at once.
#pragma once

#include "graph/array.hpp"
#include "ir/procedure.hpp"

namespace flashover::plan {

struct Filter {
    const ir::Recurrence& recurrence;
    int states;
    Array coefficients;  // [any, 1, lines], or one set for all
};

// Both cut each line of `samples` [time, lines] into rows of `length` samples, and a last, shorter
// one that may be empty. States are [states, rows, lines].

/// The state that each whole row leaves, if it starts from rest.
Array final_states(const Filter& filter, const Array& samples, int64_t length);

/// The results, with each row starting from its state, or from rest.
Array recur(const Filter& filter, const Array& samples, int64_t length,
            const std::optional<Array>& starts = {});

}  // namespace flashover::plan
