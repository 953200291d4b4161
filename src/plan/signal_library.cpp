#include "plan/signal_library.hpp"

#include "plan/collective.hpp"
#include "plan/evaluate.hpp"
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
    const auto [input, offset] = prepare(transform.overwrites_input() ? copy(x) : x);
    Array result = allocate(device, transform.output_type(), shape);
    device.fourier->run(transform, input->buffer.handle(), offset,
                        prepare(result).first->buffer.handle());
    return result;
}

std::optional<Array> convolve_by_library(const runtime::Layer& layer, runtime::Layer::Part wanted,
                                         std::array<Array, 3> parts) {
    runtime::Device& device = parts[wanted == runtime::Layer::Signal ? 1 : 0].device();
    if (device.convolver == nullptr) return std::nullopt;
    parts[wanted] = allocate(device, layer.type, layer.shapes[wanted]);
    std::array<std::shared_ptr<graph::Storage>, 3> held;
    std::array<void*, 3> starts{};
    for (size_t part = 0; part < parts.size(); ++part) {
        const auto [storage, offset] = prepare(parts[part]);
        held[part] = storage;
        starts[part] = static_cast<char*>(storage->buffer.handle()) + offset;
    }
    if (!device.convolver->run(layer, wanted, starts)) return std::nullopt;
    return parts[wanted];
}

}  // namespace flashover::plan
