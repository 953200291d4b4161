#include "plan/fourier_library.hpp"

#include "plan/evaluate.hpp"
#include "plan/patterns.hpp"
#include "plan/views.hpp"

namespace flashover::plan {
namespace {

/// The memory of the array, or of a copy if it is not dense and aligned, and its offset in bytes.
std::pair<std::shared_ptr<graph::Storage>, int64_t> prepare(const Array& array) {
    evaluate(array);
    std::unique_lock lock(graph::mutex());
    const graph::Node& node = *array.node();
    const int64_t offset = node.offset * size_of(node.type);
    if (is_dense(node.shape, node.operation.steps) && offset % runtime::Fourier::alignment == 0)
        return {node.storage, offset};
    lock.unlock();
    return prepare(copy(array));
}

}  // namespace

std::optional<Array> transform_by_library(const runtime::Transform& transform, const Array& x,
                                          const Shape& shape) {
    runtime::Device& device = x.device();
    if (device.fourier == nullptr || !device.fourier->accepts(transform)) return std::nullopt;
    const DType type = transform.output_type();
    auto node = make_node(device, type, shape);
    const auto [input, offset] = prepare(transform.overwrites_input() ? copy(x) : x);
    auto storage = std::make_shared<graph::Storage>(
        runtime::Buffer(device.allocator, elements(shape) * size_of(type)));
    device.fourier->run(transform, input->buffer.handle(), offset, storage->buffer.handle());
    node->attach(std::move(storage), dense_strides(shape), 0);
    return Array(std::move(node));
}

}  // namespace flashover::plan
