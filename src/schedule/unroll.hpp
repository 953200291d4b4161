// Writes out a short axis of the domain, such as an image's channels.
#pragma once

#include "schedule/body.hpp"

namespace flashover::schedule {

/// If the points along a short axis have much in common, gives each of them outputs of its own, so
/// that what they share is loaded and computed once. The body is tidy before and after.
void unroll_short_axis(Body& body);

}  // namespace flashover::schedule
