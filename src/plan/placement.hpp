// Which stored views stay where they lie. The caller holds graph::mutex().
#pragma once

#include "graph/node.hpp"

namespace flashover::plan {

/// Whether strides ascend, as they do in any part of a dense array.
inline bool is_plain(const graph::Node& node) {
    int64_t least = 1;
    for (size_t axis = 0; axis < node.shape.size(); ++axis) {
        if (node.shape[axis] == 1) continue;
        if (node.operation.steps[axis] < least) return false;
        least = node.operation.steps[axis] * (node.shape[axis] - 1) + 1;
    }
    return true;
}

/// Whether it is the array that the user made over exposed memory, and no view of that array.
inline bool owns_exposed_memory(const graph::Node& node) {
    if (!node.is_exposed) return false;
    const std::lock_guard lock(node.storage->viewers_mutex);
    return &node.storage->viewers.front() == &node;
}

}  // namespace flashover::plan
