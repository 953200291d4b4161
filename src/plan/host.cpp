#include "plan/host.hpp"

#include "base/error.hpp"
#include "plan/collective.hpp"
#include "plan/evaluate.hpp"
#include "plan/patterns.hpp"
#include "plan/views.hpp"

namespace flashover::plan {
namespace {

constexpr int64_t tiny = 64;

using Direction = runtime::Transfer::Direction;

struct Stored {
    std::shared_ptr<graph::Storage> storage;
    Layout layout;

    explicit Stored(const Array& array) {
        const std::lock_guard lock(graph::mutex());
        storage = array.node()->storage;
        layout = array.node()->layout();
    }
};

/// Moves a stored array's elements, unless they lie so that a kernel should pack them.
bool try_transfer(Direction direction, const Array& array, const void* data, const Shape& strides) {
    const auto [storage, layout] = Stored(array);
    struct Axis {
        int64_t extent, on_device, on_host;  // the steps are in bytes
    };
    const int64_t size = size_of(array.type());
    SmallVector<Axis> axes{{size, 1, 1}};
    for (int axis = 0; axis < array.rank(); ++axis) {
        const Axis next{layout.shape[axis], layout.strides[axis] * size, strides[axis] * size};
        Axis& last = axes.back();
        if (next.extent == 1) continue;
        if (next.on_device <= last.on_device * (last.extent - 1)) return false;
        if (next.on_device == last.on_device * last.extent &&
            next.on_host == last.on_host * last.extent)
            last.extent *= next.extent;
        else
            axes.push_back(next);
    }
    if (axes.size() > 3) return false;
    axes.resize(3, {1, 0, 0});
    const runtime::Transfer transfer{direction,
                                     {axes[0].extent, axes[1].extent, axes[2].extent},
                                     storage->buffer.handle(),
                                     layout.offset * size,
                                     static_cast<std::byte*>(const_cast<void*>(data)),
                                     {axes[1].on_device, axes[2].on_device},
                                     {axes[1].on_host, axes[2].on_host}};
    runtime::Device& device = array.device();
    if (is_scattered(device, transfer)) return false;
    runtime::transfer(device, transfer);
    return true;
}

void transfer_dense(Direction direction, const Array& array, const void* data,
                    const Shape& strides) {
    ensure(try_transfer(direction, array, data, strides), "the host's elements to form a box");
}

}  // namespace

Array from_host(runtime::Device& device, DType type, const Shape& shape, const void* data) {
    Array array = allocate(device, type, shape);
    if (graph::Storage* storage = array.node()->storage.get()) {
        const int64_t bytes = elements(shape) * size_of(type);
        device.upload(storage->buffer.handle(), data, bytes);
        const auto* first = static_cast<const std::byte*>(data);
        if (elements(shape) <= tiny) storage->host_copy.assign(first, first + bytes);
    }
    return array;
}

void to_host(const Array& array, void* data) { to_host(array, data, dense_strides(array.shape())); }

void to_host(const Array& array, void* data, const Shape& strides) {
    if (array.is_empty()) return;
    evaluate(array);
    if (try_transfer(Direction::Download, array, data, strides)) return;
    const Array packed = copy(array);
    evaluate(packed);
    transfer_dense(Direction::Download, packed, data, strides);
}

void overwrite(const Array& destination, const void* data, const Shape& strides) {
    if (try_transfer(Direction::Upload, destination, data, strides)) return;
    const Array packed = allocate(destination.device(), destination.type(), destination.shape());
    transfer_dense(Direction::Upload, packed, data, strides);
    evaluate_into(destination, packed);
}

Array to_device(const Array& array, runtime::Device& device) {
    if (&array.device() == &device) return array;
    if (device.memory == runtime::Memory::Host || array.is_empty()) {
        Array moved = allocate(device, array.type(), array.shape());
        if (!moved.is_empty()) to_host(array, moved.node()->storage->buffer.handle());
        return moved;
    }
    const int size = size_of(array.type());
    if (array.device().memory == runtime::Memory::Host) {
        evaluate(array);
        const auto [storage, layout] = Stored(array);
        const auto* first =
            static_cast<std::byte*>(storage->buffer.handle()) + layout.offset * size;
        if (is_dense(layout.shape, layout.strides))
            return from_host(device, array.type(), array.shape(), first);
    }
    const auto between = std::make_unique_for_overwrite<std::byte[]>(array.elements() * size);
    to_host(array, between.get());
    return from_host(device, array.type(), array.shape(), between.get());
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
