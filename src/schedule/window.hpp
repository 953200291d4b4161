// Runs a window's taps for a block of outputs, so that each loaded sample serves several of them.
#pragma once

#include "schedule/tracer.hpp"

namespace flashover::schedule {

/// Whether a thread of a group writes out a whole plane of taps, and so can load samples four at a
/// time.
inline bool has_small_plane(int64_t width, int64_t height) {
    return width * height > 1 && width * height <= 32;
}

/// Every output takes its taps in the same order whatever the block, so rounding is the same too.
Values slide_window(Tracer& tracer, int id, const Block& block);

}  // namespace flashover::schedule
