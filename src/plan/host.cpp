#include "plan/host.hpp"

#include "plan/evaluate.hpp"
#include "plan/patterns.hpp"
#include "plan/views.hpp"

namespace flashover::plan {
namespace {

constexpr int64_t tiny = 64;

}  // namespace

Array from_host(runtime::Device& device, DType type, const Shape& shape, const void* data) {
    auto node = make_node(device, type, shape);
    if (const int64_t bytes = elements(shape) * size_of(type); bytes > 0) {
        auto storage = std::make_shared<graph::Storage>(runtime::Buffer(device.allocator, bytes));
        device.upload(storage->buffer.handle(), data, bytes);
        const auto* first = static_cast<const std::byte*>(data);
        if (elements(shape) <= tiny) storage->host_copy.assign(first, first + bytes);
        node->attach(std::move(storage), dense_strides(shape), 0);
    }
    return Array(std::move(node));
}

void to_host(const Array& array, void* data) {
    if (array.is_empty()) return;
    evaluate(array);
    std::unique_lock lock(graph::mutex());
    const std::shared_ptr<graph::Storage> storage = array.node()->storage;
    const Layout layout = array.node()->layout();
    lock.unlock();
    if (!is_dense(layout.shape, layout.strides)) return to_host(copy(array), data);
    const int size = size_of(array.type());
    array.device().download(data, storage->buffer.handle(), layout.offset * size,
                            array.elements() * size);
}

Array first_of(const Array& array) {
    return array.elements() == 1 ? array : view(array, {.offsets = Shape(array.rank())});
}

Number first_element(const Array& array) {
    std::array<std::byte, 16> bytes{};
    to_host(first_of(array), bytes.data());
    return Number::read(array.type(), bytes.data());
}

std::optional<Number> known_constant(const Array& array) {
    const std::lock_guard lock(graph::mutex());
    const graph::Node& node = *array.node();
    return node.operation.kind == graph::Operation::Kind::Constant ? std::optional(node.number)
                                                                   : std::nullopt;
}

std::optional<std::vector<Number>> known_elements(const Array& array) {
    if (array.elements() > tiny) return std::nullopt;
    if (const std::optional<Number> value = known_constant(array))
        return std::vector(array.elements(), *value);
    const std::lock_guard lock(graph::mutex());
    const graph::Node& node = *array.node();
    if (!node.storage || node.storage->host_copy.empty()) return std::nullopt;
    std::vector<Number> values;
    for (int64_t flat = 0; flat < array.elements(); ++flat) {
        int64_t position = node.offset;
        for (int64_t axis = 0, rest = flat; axis < array.rank(); rest /= node.shape[axis++])
            position += rest % node.shape[axis] * node.operation.steps[axis];
        values.push_back(
            Number::read(node.type, &node.storage->host_copy[position * size_of(node.type)]));
    }
    return values;
}

}  // namespace flashover::plan
