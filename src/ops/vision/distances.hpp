// Distances between points whose values lie along axis 0. Later axes broadcast.
#pragma once

#include "graph/array.hpp"

namespace flashover::ops {

enum class Metric { Absolute, Squared, Hamming };

/// Adds up a measure of how its two operands differ. An integer total may wrap.
const ir::Reducer& sum_of_differences(Metric metric);

/// The same bits, as an unsigned integer. Refuses floats.
Array as_unsigned(const Array& x);

/// A matrix of points in the form that distance() takes: for Hamming, u32 words that hold
/// running parities of their bits.
Array as_points(const Array& matrix, Metric metric);

/// The type is the points', but at least 32 bits wide. Integers stop at their greatest value.
Array distance(const Array& a, const Array& b, Metric metric);

}  // namespace flashover::ops
