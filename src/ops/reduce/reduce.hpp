// Reductions. Each keeps an extent of 1 on its axes, and accumulates in its operand's type.
#pragma once

#include "graph/array.hpp"

namespace flashover::ops {

Array sum(const Array& x, const Axes& axes);
Array product(const Array& x, const Axes& axes);
Array mean(const Array& x, const Axes& axes);
Array any(const Array& x, const Axes& axes);
Array all(const Array& x, const Axes& axes);

/// These skip NaN, and refuse an empty axis.
Array least(const Array& x, const Axes& axes);
Array greatest(const Array& x, const Axes& axes);

enum class Extreme { FirstGreatest, LastLeast };

/// The extreme values, and where each lies among the elements reduced.
std::pair<Array, Array> find_extreme(const Array& x, const Axes& axes, Extreme which);

/// The bodies of sum(), product(), least() and greatest().
extern const ir::Reducer adding, multiplying, keeping_least, keeping_greatest;

/// Adds up the products of its two operands.
extern const ir::Reducer sum_of_products;

}  // namespace flashover::ops
