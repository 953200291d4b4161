// Runs a window's taps for a block of outputs, so that each loaded sample serves several of them.
#pragma once

#include "schedule/tracer.hpp"

namespace flashover::schedule {

/// Every output takes its taps in the same order whatever the block, so rounding is the same too.
Values slide_window(Tracer& tracer, int id, const Block& block);

}  // namespace flashover::schedule
