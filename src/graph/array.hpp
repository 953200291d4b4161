#pragma once

#include "graph/node.hpp"

namespace flashover {

/// A value: no operation on one array changes another. Any rank, with axis 0 fastest.
class Array {
public:
    Array() = default;
    explicit Array(std::shared_ptr<graph::Node> node) : node_(std::move(node)) {}

    const Shape& shape() const { return node_->shape; }
    int rank() const { return count_of(shape()); }
    int64_t extent(int axis) const { return flashover::extent(shape(), axis); }
    int64_t elements() const { return flashover::elements(shape()); }
    bool is_empty() const { return elements() == 0; }
    DType type() const { return node_->type; }
    runtime::Device& device() const { return node_->device; }

    const std::shared_ptr<graph::Node>& node() const { return node_; }

private:
    std::shared_ptr<graph::Node> node_;
};

}  // namespace flashover
