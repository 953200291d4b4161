// How the CPU schedules cover a line with vectors.
#pragma once

#include "schedule/folding.hpp"

namespace flashover::schedule::cpu {

/// `count` vectors of `lanes` lanes, worked on together to hide each other's latency.
struct Vectors {
    int lanes = 1;
    int count = 1;

    /// Each runs through its own part of the line. One stream cannot keep memory busy.
    bool are_apart = false;

    int64_t width() const { return int64_t{lanes} * count; }
};

/// Suits the types of `terms`, fills about `registers` registers, and is no wider than `room`.
Vectors choose_vectors(const Body& body, const Axes& terms, const Target& target, int registers,
                       int64_t room);

/// Whether the outputs are large, and contiguous enough for blocks of `width` to bypass the cache.
bool can_stream(const Body& body, const Target& target, int axis, int64_t width);

/// Visits whole blocks from `begin`, and returns where they end.
Index for_each_vectors(ir::Builder& builder, const Index& begin, const Index& end, Vectors vectors,
                       Interleave interleave,
                       const std::function<void(const std::vector<Index>&)>& visit);

}  // namespace flashover::schedule::cpu
