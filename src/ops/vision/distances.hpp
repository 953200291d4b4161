// Distances between points whose values lie along axis 0. Later axes broadcast.
#pragma once

#include "graph/array.hpp"

namespace flashover::ops {

enum class Metric { Absolute, Squared, Hamming };

/// Adds up a measure of how its two operands differ. An integer total may wrap.
const ir::Reducer& sum_of_differences(Metric metric);

/// The same bits, as an unsigned integer. Refuses floats.
Array as_unsigned(const Array& x);

/// The bits of each column of unsigned integers, as u32 words.
Array as_words(const Array& matrix);

/// A matrix of points in the form that distance() takes: for Hamming, u32 words. Those hold running
/// parities of the bits, unless the device has matrix units.
Array as_points(const Array& matrix, Metric metric);

/// The type is the points', but at least 32 bits wide. Integers stop at their greatest value.
Array distance(const Array& a, const Array& b, Metric metric);

}  // namespace flashover::ops
