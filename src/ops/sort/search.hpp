// Searches of real arrays, in which NaN is never passed over.
#pragma once

#include "graph/array.hpp"

namespace flashover::ops {

/// As least() and greatest(), but NaN spreads.
Array strict_least(const Array& x, const Axes& axes);
Array strict_greatest(const Array& x, const Axes& axes);

/// The first place of the extreme among the elements reduced, or else of NaN; s32 if that is
/// enough.
Array place_of_least(const Array& x, const Axes& axes);
Array place_of_greatest(const Array& x, const Axes& axes);

/// s64: for each of `values`, how many elements of an ascending vector of the same type come before
/// it. NaN comes last.
Array count_before(const Array& sorted, const Array& values, bool counts_equals);

}  // namespace flashover::ops
