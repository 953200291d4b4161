// Lets one long signal be filtered in parallel. The filter is linear, so the state before a row is
// what the row before leaves from rest, plus a matrix times the state before that one.
#pragma once

#include "plan/recurrence.hpp"

namespace flashover::ops {

/// A filter's first coefficients, where the host has them already.
using Taps = std::vector<double>;

struct Rows {
    int64_t length;
    std::optional<Array> starts;
};

/// The filter's first coefficients are its negated feedback. A line stays whole if there are enough
/// lines, or if cutting it would cost accuracy.
Rows cut_into_rows(const plan::Filter& filter, const Array& samples,
                   const std::optional<Taps>& known);

}  // namespace flashover::ops
