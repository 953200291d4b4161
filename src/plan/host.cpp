#include "plan/host.hpp"

#include "base/error.hpp"
#include "plan/collective.hpp"
#include "plan/evaluate.hpp"
#include "plan/patterns.hpp"

namespace flashover::plan {
namespace {

constexpr int64_t tiny = 64;

using Direction = runtime::Transfer::Direction;

/// Moves a region of an array, unless that is lazy or lies so that a kernel should pack it. A small
/// copy takes a GPU only ten microseconds, so this makes no node and allocates nothing.
bool try_transfer(Direction direction, const Array& array, const View& region, const void* data,
                  const Shape& strides) {
    struct Axis {
        int64_t extent = 1, on_device = 0, on_host = 0;  // the steps are in bytes
    };
    const int64_t size = size_of(array.type());
    std::array<Axis, 3> axes{{{size, 1, 1}}};
    Axis* last = axes.data();

    std::unique_lock lock(graph::mutex());
    const graph::Node& node = *array.node();
    if (!node.is_stored()) return false;
    int64_t offset = node.offset * size;
    for (int axis = 0; axis < array.rank(); ++axis) {
        const int64_t stride = node.operation.steps[axis] * size;
        offset += region.offsets[axis] * stride;
        const Axis next{region.shape[axis], region.steps[axis] * stride, strides[axis] * size};
        if (next.extent == 1) continue;
        if (next.on_device <= last->on_device * (last->extent - 1)) return false;
        if (next.on_device == last->on_device * last->extent &&
            next.on_host == last->on_host * last->extent)
            last->extent *= next.extent;
        else if (last == &axes.back())
            return false;
        else
            *++last = next;
    }
    const std::shared_ptr<graph::Storage> storage = node.storage;
    lock.unlock();

    const runtime::Transfer transfer{direction,
                                     {axes[0].extent, axes[1].extent, axes[2].extent},
                                     storage->buffer.handle(),
                                     offset,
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
    ensure(try_transfer(direction, array, View::whole(array.shape()), data, strides),
           "the host's elements to form a box");
}

void download(const Array& array, void* data, const Shape& strides) {
    evaluate(array);
    if (try_transfer(Direction::Download, array, View::whole(array.shape()), data, strides)) return;
    const Array packed = copy(array);
    evaluate(packed);
    transfer_dense(Direction::Download, packed, data, strides);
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

void to_host(const Array& array, void* data) {
    if (!array.is_empty()) download(array, data, dense_strides(array.shape()));
}

void to_host(const Array& array, const View& region, void* data, const Shape& strides) {
    if (elements(region.shape) == 0) return;
    if (!try_transfer(Direction::Download, array, region, data, strides))
        download(view(array, region), data, strides);
}

void overwrite(const Array& target, const View& region, const void* data, const Shape& strides) {
    if (try_transfer(Direction::Upload, target, region, data, strides)) return;
    const Array packed = allocate(target.device(), target.type(), region.shape);
    transfer_dense(Direction::Upload, packed, data, strides);
    evaluate_into(view(target, region), packed);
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
        std::unique_lock lock(graph::mutex());
        const std::shared_ptr<graph::Storage> storage = array.node()->storage;
        const Layout layout = array.node()->layout();
        lock.unlock();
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

std::vector<double> to_doubles(const Array& array) {
    const int size = size_of(array.type());
    std::vector<std::byte> bytes(array.elements() * size);
    to_host(array, bytes.data());
    std::vector<double> values(array.elements());
    for (size_t i = 0; i < values.size(); ++i)
        values[i] = Number::read(array.type(), &bytes[i * size]).value().real();
    return values;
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
