#include "graph/node.hpp"

namespace flashover::graph {

void Node::attach(std::shared_ptr<Storage> memory, const Shape& strides, int64_t first) {
    operation.kind = Operation::Kind::Stored;
    operation.steps = strides;
    offset = first;
    storage = std::move(memory);
    pending_nodes.store(0, std::memory_order_relaxed);
    pending_bytes.store(storage->buffer.bytes(), std::memory_order_relaxed);
    is_exposed.store(storage->is_exposed, std::memory_order_relaxed);
    const std::lock_guard lock(storage->viewers_mutex);
    storage->viewers.push_back(*this);
}

std::shared_ptr<Storage> Node::detach() {
    if (storage) {
        const std::lock_guard lock(storage->viewers_mutex);
        storage->viewers.erase(storage->viewers.iterator_to(*this));
    }
    return std::move(storage);
}

std::mutex& mutex() {
    static std::mutex only;
    return only;
}

Walk::Walk() {
    static uint64_t walks = 0;
    number_ = ++walks;
}

int Walk::add(Node& root) {
    if (root.walk == number_) return root.place;
    for (const auto& operand : root.operands) {
        const int place = add(*operand);
        ++uses_[place];
    }
    root.walk = number_;
    root.place = count_of(nodes);
    nodes.push_back(&root);
    uses_.push_back(0);
    return root.place;
}

}  // namespace flashover::graph
