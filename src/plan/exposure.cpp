#include "plan/exposure.hpp"

#include "base/error.hpp"
#include "plan/patterns.hpp"
#include "plan/placement.hpp"
#include "plan/views.hpp"

namespace flashover::plan {
namespace {

using graph::Node;
using graph::Storage;
using runtime::Claim;

std::shared_ptr<Storage> storage_of(const Node& node) {
    const std::lock_guard lock(graph::mutex());
    return node.storage;
}

std::shared_ptr<Node> view_of(runtime::Device& device, DType type, const Layout& layout,
                              std::shared_ptr<Storage> storage) {
    auto node = make_node(device, type, layout.shape);
    node->attach(std::move(storage), layout.strides, layout.offset);
    return node;
}

/// A copy of the whole buffer, in which every layout means the same.
std::shared_ptr<Storage> clone(runtime::Device& device, const Storage& storage) {
    const int64_t bytes = storage.buffer.bytes();
    const DType word = bytes % 4 == 0 ? DType::U32 : DType::U8;
    const Array whole(view_of(
        device, word, {{bytes / size_of(word)}, {1}},
        std::make_shared<Storage>(runtime::Buffer::borrowed(storage.buffer.handle(), bytes))));
    relocate(whole);
    return storage_of(*whole.node());
}

/// The caller holds graph::mutex().
void set_exposed(Storage& storage, bool is_exposed) {
    storage.is_exposed = is_exposed;
    storage.host_copy.clear();
    const std::lock_guard lock(storage.viewers_mutex);
    for (Node& viewer : storage.viewers) viewer.is_exposed = is_exposed;
}

/// Moves the nodes that lazy arrays may be reading to a copy of the buffer, with the flips and
/// transposes that stand for lazy arrays. The array stays.
void spare_readers(Array& array) {
    std::vector<std::shared_ptr<Node>> read;
    std::unique_lock lock(graph::mutex());
    const std::shared_ptr<Storage> storage = array.node()->storage;
    if (storage->is_exposed) return;
    const bool is_own_read = array.node()->was_read && array.node().use_count() > 1;
    {
        const std::lock_guard viewers_lock(storage->viewers_mutex);
        for (Node& viewer : storage->viewers) {
            if (&viewer == array.node().get() ? !is_own_read : !viewer.was_read && is_plain(viewer))
                continue;
            if (auto alive = viewer.weak_from_this().lock()) read.push_back(std::move(alive));
        }
    }
    if (is_own_read)
        array = Array(view_of(array.device(), array.type(), array.node()->layout(), storage));
    lock.unlock();
    if (read.empty()) return;
    const std::shared_ptr<Storage> copy = clone(array.device(), *storage);
    lock.lock();
    for (const auto& node : read) {
        if (node->storage != storage) continue;
        const Layout layout = node->layout();
        node->detach();
        node->attach(copy, layout.strides, layout.offset);
    }
}

/// A part of a lazy array that is held elsewhere becomes a part of that array's memory.
void store(Array& array) {
    std::unique_lock lock(graph::mutex());
    const Node& node = *array.node();
    const graph::Operation& operation = node.operation;
    if (operation.kind == graph::Operation::Kind::View && !operation.is_linear &&
        node.operands[0].use_count() > 1) {
        const Array whole(node.operands[0]);
        const View part{node.shape, operation.axes, operation.steps, operation.offsets};
        lock.unlock();
        evaluate(whole);
        array = view(whole, part);
    } else {
        lock.unlock();
    }
    evaluate(array);
}

/// An array in memory that the caller keeps alive.
Array borrow(runtime::Device& device, DType type, Layout layout, void* address) {
    if (address == nullptr) fail(Cause::Argument, "the device's memory is a null pointer");
    const int64_t size = size_of(type), bytes = (layout.span().high + 1) * size;
    int64_t room = 0;
    const std::shared_ptr<Claim> claim = Claim::find(address);
    if (claim && claim->origin == Claim::Origin::Device) {
        if (&claim->device != &device)
            fail(Cause::Device, "the memory at {} is on {} {}, not {} {}", address,
                 claim->device.description.platform, claim->device.description.index,
                 device.description.platform, device.description.index);
        room = static_cast<char*>(claim->buffer.handle()) - static_cast<char*>(address) +
               claim->buffer.bytes();
    } else {
        room = device.room_at(address);
    }
    if (bytes > room)
        fail(Cause::Size, "the shape {} of {} takes {} bytes, but there are {} at {}",
             to_string(layout.shape), name(type), bytes, room, address);

    // A buffer must be aligned, so it starts a little early and the array has an offset.
    const auto lead = static_cast<int64_t>(device.memory == runtime::Memory::Handles
                                               ? 0
                                               : reinterpret_cast<uintptr_t>(address) %
                                                     runtime::buffer_alignment);
    if (lead % size != 0)
        fail(Cause::Argument, "the address {} is not a multiple of the {} bytes of {}", address,
             size, name(type));
    auto storage = std::make_shared<Storage>(
        runtime::Buffer::borrowed(static_cast<char*>(address) - lead, lead + bytes));
    storage->lead_bytes = lead;
    storage->claim = claim;
    storage->is_exposed = true;
    layout.offset += lead / size;
    device.share_queue();
    return Array(view_of(device, type, layout, std::move(storage)));
}

std::shared_ptr<Claim> claim_of(const Array& array) {
    const std::lock_guard lock(graph::mutex());
    return array.node()->storage ? array.node()->storage->claim : nullptr;
}

}  // namespace

void read_now(const Array& array) {
    Node& node = *array.node();  // no other thread knows it yet
    const bool is_small = std::ranges::any_of(node.operands, [&](const auto& operand) {
        return operand->is_exposed &&
               array.elements() <= storage_of(*operand)->buffer.bytes() / size_of(operand->type);
    });
    if (is_small) return evaluate(array);

    // A broadcast can be far larger than anything that the program means to store.
    for (std::shared_ptr<Node>& operand : node.operands) {
        if (!operand->is_exposed) continue;
        std::unique_lock lock(graph::mutex());
        const std::shared_ptr<Storage> storage = operand->storage;
        const Layout layout = operand->layout();
        lock.unlock();
        operand = view_of(node.device, operand->type, layout, clone(node.device, *storage));
        operand->was_read = true;
    }
}

Placement placement(Array& array) {
    if (array.is_empty()) return {{array.shape(), dense_strides(array.shape())}};
    store(array);
    const std::lock_guard lock(graph::mutex());
    Storage& storage = *array.node()->storage;
    Layout layout = array.node()->layout();
    layout.offset -= storage.lead_bytes / size_of(array.type());
    for (int axis = 0; axis < array.rank(); ++axis)
        if (layout.shape[axis] == 1)
            layout.strides[axis] = axis > 0 ? layout.strides[axis - 1] * layout.shape[axis - 1] : 1;
    const std::lock_guard viewers_lock(storage.viewers_mutex);
    return {layout, storage.buffer.bytes() - storage.lead_bytes,
            layout.offset == 0 && is_dense(layout.shape, layout.strides) &&
                &storage.viewers.front() == array.node().get()};
}

int64_t count_holders(const Array& array) {
    const std::lock_guard lock(graph::mutex());
    Storage* const storage = array.node()->storage.get();
    if (storage == nullptr) return array.node().use_count();
    const std::lock_guard viewers_lock(storage->viewers_mutex);
    int64_t count = 0;
    for (const Node& viewer : storage->viewers) count += viewer.weak_from_this().use_count();
    return count;
}

void* expose(Array& array) {
    if (array.is_empty()) return nullptr;
    store(array);
    spare_readers(array);
    array.device().share_queue();
    const std::lock_guard lock(graph::mutex());
    Storage& storage = *array.node()->storage;
    if (!storage.claim)
        storage.claim = Claim::make(array.device(), storage.buffer.disown(), Claim::Origin::Device);
    set_exposed(storage, true);
    return static_cast<char*>(storage.buffer.handle()) + storage.lead_bytes;
}

void* expose_alone(Array& array) {
    if (array.is_empty()) return nullptr;
    if (count_holders(array) == 1) evaluate(array);
    if (count_holders(array) > 1 || !placement(array).is_owner) array = copy(array);
    return expose(array);
}

void lock(Array& array) {
    if (expose(array) != nullptr) claim_of(array)->set_locked(true);
}

void unlock(const Array& array) {
    const std::shared_ptr<Claim> claim = claim_of(array);
    if (!claim) return;
    claim->set_locked(false);
    const std::lock_guard lock(graph::mutex());
    set_exposed(*array.node()->storage, false);
}

bool is_locked(const Array& array) {
    const std::shared_ptr<Claim> claim = claim_of(array);
    return claim && claim->is_locked();
}

Array adopt(runtime::Device& device, DType type, const Layout& layout, void* address) {
    Array array = borrow(device, type, layout, address);
    Storage& storage = *array.node()->storage;
    if (!storage.claim) {
        storage.claim = Claim::make(
            device, runtime::Buffer::borrowed(address, storage.buffer.bytes() - storage.lead_bytes),
            Claim::Origin::Foreign);
    }
    return array;
}

Array copy_from_device(runtime::Device& device, DType type, const Shape& shape,
                       const void* address) {
    check_shape(shape);
    if (elements(shape) == 0) return Array(make_node(device, type, shape));
    return copy(borrow(device, type, {shape, dense_strides(shape)}, const_cast<void*>(address)));
}

}  // namespace flashover::plan
