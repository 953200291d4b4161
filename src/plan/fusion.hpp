// Divides a program into the bodies of kernels.
#pragma once

#include "base/target.hpp"
#include "plan/program.hpp"

namespace flashover::plan {

/// How large one kernel may grow.
struct Limits {
    int terms = 600;
    int stages = 12;

    Limits halved() const { return {terms / 2, stages / 2}; }
};

struct Fusion {
    std::vector<schedule::Body> bodies;  // in the order that they run
    std::vector<schedule::Slot> slots;
    std::vector<int> results;  // for each entry, the new slot that holds it, or -1
    std::string reasons;       // why each entry that is not inlined has its home
};

Fusion fuse(const Program& program, const Limits& limits);

}  // namespace flashover::plan
