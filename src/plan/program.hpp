// A copy of part of the graph, without its buffers and constants. A plan depends on nothing else.
#pragma once

#include "graph/node.hpp"
#include "schedule/body.hpp"

namespace flashover::plan {

struct Entry {
    graph::Operation operation;
    DType type = DType::F32;
    Shape shape;
    Axes operands;  // earlier entries

    /// Of a stored entry or a constant: its number among those.
    int slot = -1;

    /// What is left of a stored entry's offset after the multiple of four that each launch adds.
    int64_t offset = 0;

    bool is_wanted = false;    // the caller asked for it
    bool is_repeated = false;  // an earlier plan computed it too, and someone still holds it
};

struct Program {
    std::vector<Entry> entries;
    std::vector<schedule::Slot> slots;  // one for each stored entry

    /// If set, the last entry is a stored view, and receives the value of the entry `source`.
    int source = -1;

    /// If there are ports, the program ends in a routine on those entries.
    schedule::Routine routine;
    struct Port {
        int entry = 0;
        Shape shape;
        bool is_reread = false;
    };
    std::vector<Port> ports;
};

}  // namespace flashover::plan
