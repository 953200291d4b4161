// A group sorts one tile of unsigned words in scratch memory.
#pragma once

#include "schedule/schedule.hpp"

namespace flashover::schedule {

/// The most words that a group sorts; a power of two.
int64_t sorted_tile(DType type, const Target& target);

/// From words [length, rows] to the same with each tile of a row sorted. The domain is their shape.
/// Given bounds [4, tiles, rows] as well, a tile is instead the merge of two sorted parts of its
/// row: one from bound 0 up to bound 2, and one from bound 1 up to bound 3.
Launch sort_tiles(const Body& body, const std::vector<Slot>& slots, const Target& target);

}  // namespace flashover::schedule
