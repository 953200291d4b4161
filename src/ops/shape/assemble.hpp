// Arrays that are put together from others: joins, borders and rotations.
#pragma once

#include "graph/array.hpp"

#include <vector>

namespace flashover::ops {

/// The parts have one type, and one shape but for `axis`. Empty parts are left out.
Array join(const std::vector<Array>& parts, int axis);

/// What lies past the start of `a b c`.
enum class Edge {
    Zero,       // 0 0 | a b c
    Clamp,      // a a | a b c
    Mirror,     // c b | a b c
    Symmetric,  // b a | a b c
    Periodic,   // b c | a b c
};

/// Any axes, by any widths. An axis that `before` or `after` lacks gains nothing on that side.
Array pad(const Array& x, const Shape& before, const Shape& after, Edge edge);

void check_widths(const Shape& widths);

/// Moves elements up each axis by its distance; those that leave come in at the other end.
Array shift(const Array& x, const Shape& distances);

}  // namespace flashover::ops
