// Memory that the user allocates, wraps or locks, and where arrays lie in theirs.
#include "api/c/device.hpp"
#include "plan/exposure.hpp"
#include "plan/host.hpp"
#include "plan/views.hpp"
#include "runtime/claim.hpp"

#include <af/array.h>
#include <af/device.h>
#include <af/internal.h>

using namespace flashover;
using namespace flashover::api;
using runtime::Claim;

namespace {

void check_size(dim_t bytes) {
    if (bytes < 0) fail(Cause::Argument, "the size {} is negative", bytes);
    check_shape({bytes});
}

void* allocate_locked(Claim::Origin origin, dim_t bytes) {
    check_size(bytes);
    if (bytes == 0) return nullptr;
    runtime::Device& device = active_device();
    runtime::Allocator& allocator =
        origin == Claim::Origin::Pinned ? device.pinned : device.allocator;
    const auto claim = Claim::make(device, runtime::Buffer(allocator, bytes), origin);
    claim->set_locked(true);
    return claim->buffer.handle();
}

void free_locked(Claim::Origin origin, void* memory) {
    if (memory == nullptr) return;
    const std::shared_ptr<Claim> claim = Claim::find(memory);
    if (!claim || claim->origin != origin || claim->buffer.handle() != memory)
        fail(Cause::Argument, "{} is not {} memory from Flashover, or it was freed already", memory,
             origin == Claim::Origin::Pinned ? "pinned" : "device");
    // The user's own copies may be on their way, and the next owner writes from the host.
    if (origin == Claim::Origin::Pinned) claim->device.synchronize();
    claim->set_locked(false);
}

/// What af_alloc_device gives under OpenCL: a cl::Buffer, which holds its cl_mem and nothing else.
class Boxes {
public:
    void* add(void* buffer) {
        auto box = std::make_unique<void*>(buffer);
        void* const address = box.get();
        const std::lock_guard lock(mutex_);
        all_.emplace(address, std::move(box));
        return address;
    }

    /// The buffer in the box, or `memory` itself if that is not one.
    void* remove(void* memory) {
        const std::lock_guard lock(mutex_);
        const auto entry = all_.extract(memory);
        return entry.empty() ? memory : *entry.mapped();
    }

private:
    std::mutex mutex_;
    std::unordered_map<void*, std::unique_ptr<void*>> all_;
};

Boxes& boxes() {
    static auto* const only = new Boxes;
    return *only;
}

runtime::Allocator& own_allocator(runtime::Device& device) {
    if (device.allocator.manager != nullptr)
        fail(Cause::Unsupported, "a user's memory manager is in charge of that");
    return device.allocator;
}

Shape to_filled_shape(unsigned count, const dim_t* dims) {
    Shape shape = to_shape(count, dims);
    check_shape(shape);
    if (elements(shape) == 0) fail(Cause::Size, "the shape {} is empty", to_string(shape));
    return shape;
}

Layout to_layout(dim_t offset, unsigned count, const dim_t* dims, const dim_t* strides) {
    Layout layout{to_filled_shape(count, dims), Shape(rank), offset};
    if (offset < 0) fail(Cause::Argument, "the offset {} is negative", offset);
    if (required(strides, "the strides") != 1)
        fail(Cause::Argument, "the first stride is {}, not 1", *strides);
    check_shape({offset});
    for (unsigned axis = 0; axis < count; ++axis) {
        if (layout.shape[axis] == 1) continue;
        if (strides[axis] < 1)
            fail(Cause::Argument, "the stride {} is not positive", strides[axis]);
        check_shape({strides[axis], layout.shape[axis]});
        layout.strides[axis] = strides[axis];
    }
    check_shape({layout.span().high});
    return layout;
}

}  // namespace

af_err af_device_mem_info(size_t* held_bytes, size_t* held_buffers, size_t* used_bytes,
                          size_t* used_buffers) {
    return guard(__func__, [&] {
        const runtime::Usage usage = own_allocator(active_device()).usage();
        if (held_bytes != nullptr) *held_bytes = usage.held_bytes;
        if (held_buffers != nullptr) *held_buffers = usage.held_buffers;
        if (used_bytes != nullptr) *used_bytes = usage.used_bytes;
        if (used_buffers != nullptr) *used_buffers = usage.used_buffers;
    });
}

af_err af_print_mem_info(const char* title, int index) {
    return guard(__func__, [&] {
        runtime::Device& device = device_at(index);
        if (title == nullptr) title = "";
        if (print_manager(device, title)) return;
        const runtime::Usage usage = device.allocator.usage();
        fmt::print("{}\n{}: {} bytes held in {} buffers, of which {} bytes in {} are in use\n",
                   title, device.description.name, usage.held_bytes, usage.held_buffers,
                   usage.used_bytes, usage.used_buffers);
    });
}

af_err af_device_gc() {
    return guard(__func__, [] {
        for (runtime::Allocator* allocator :
             {&active_device().allocator, &active_device().pinned}) {
            allocator->collect();
            if (runtime::Lender* manager = allocator->manager) manager->collect();
        }
    });
}

af_err af_set_mem_step_size(size_t bytes) {
    return guard(__func__, [&] {
        if (bytes < 1 || bytes > 1 << 30)
            fail(Cause::Argument, "the step {} is not from 1 to 2^30", bytes);
        own_allocator(active_device()).step_bytes = static_cast<int64_t>(bytes);
    });
}

af_err af_get_mem_step_size(size_t* bytes) {
    return give(__func__, bytes, [] { return own_allocator(active_device()).step_bytes.load(); });
}

af_err af_alloc_host(void** memory, dim_t bytes) {
    return give(__func__, memory, [&] {
        check_size(bytes);
        const bool may_fit = bytes <= runtime::host_memory_bytes();
        void* block = may_fit ? std::malloc(std::max<dim_t>(bytes, 1)) : nullptr;
        if (block == nullptr) fail(Cause::Memory, "the host has no {} bytes to give", bytes);
        return block;
    });
}

af_err af_free_host(void* memory) {
    std::free(memory);
    return AF_SUCCESS;
}

af_err af_alloc_pinned(void** memory, dim_t bytes) {
    return give(__func__, memory, [&] { return allocate_locked(Claim::Origin::Pinned, bytes); });
}

af_err af_free_pinned(void* memory) {
    return guard(__func__, [&] { free_locked(Claim::Origin::Pinned, memory); });
}

af_err af_alloc_device_v2(void** memory, dim_t bytes) {
    return give(__func__, memory, [&] { return allocate_locked(Claim::Origin::Device, bytes); });
}

af_err af_free_device_v2(void* memory) {
    return guard(__func__, [&] { free_locked(Claim::Origin::Device, memory); });
}

af_err af_alloc_device(void** memory, dim_t bytes) {
    return give(__func__, memory, [&]() -> void* {
        void* buffer = allocate_locked(Claim::Origin::Device, bytes);
        const bool is_boxed = buffer != nullptr && active_backend() == backends::Backend::OpenCl;
        return is_boxed ? boxes().add(buffer) : buffer;
    });
}

af_err af_free_device(void* memory) {
    return guard(__func__, [&] { free_locked(Claim::Origin::Device, boxes().remove(memory)); });
}

af_err af_device_array(af_array* out, void* memory, unsigned count, const dim_t* dims,
                       af_dtype type) {
    return give(__func__, out, [&] {
        const Shape shape = to_filled_shape(count, dims);
        return plan::adopt(active_device(), to_type(type), {shape, dense_strides(shape)}, memory);
    });
}

af_err af_create_strided_array(af_array* out, const void* data, dim_t offset, unsigned count,
                               const dim_t* dims, const dim_t* strides, af_dtype type,
                               af_source where) {
    return give(__func__, out, [&] {
        const Layout layout = to_layout(offset, count, dims, strides);
        check_choice(where, afHost, "a place for data");
        if (where == afDevice)
            return plan::adopt(active_device(), to_type(type), layout, const_cast<void*>(data));
        const Array all = plan::from_host(active_device(), to_type(type), {layout.span().high + 1},
                                          &required(static_cast<const char*>(data), "the data"));
        return plan::view(all, {layout.shape, Axes(rank), layout.strides, {offset}});
    });
}

af_err af_get_device_ptr(void** memory, af_array x) {
    return give(__func__, memory, [&] {
        void* address = plan::expose_alone(get(x));
        plan::lock(get(x));
        return address;
    });
}

af_err af_get_raw_ptr(void** memory, af_array x) {
    return give(__func__, memory, [&] { return plan::expose(get(x)); });
}

af_err af_lock_array(af_array x) {
    return guard(__func__, [&] { plan::lock(get(x)); });
}

af_err af_unlock_array(af_array x) {
    return guard(__func__, [&] { plan::unlock(get(x)); });
}

af_err af_lock_device_ptr(af_array x) {
    return guard(__func__, [&] { plan::lock(get(x)); });
}

af_err af_unlock_device_ptr(af_array x) {
    return guard(__func__, [&] { plan::unlock(get(x)); });
}

af_err af_is_locked_array(bool* is_locked, af_array x) {
    return give(__func__, is_locked, [&] { return plan::is_locked(get(x)); });
}

af_err af_get_strides(dim_t* s0, dim_t* s1, dim_t* s2, dim_t* s3, af_array x) {
    return guard(__func__, [&] {
        const Shape strides = plan::placement(get(x)).layout.strides;
        std::tie(required(s0), required(s1), required(s2), required(s3)) =
            std::tuple(strides[0], strides[1], strides[2], strides[3]);
    });
}

af_err af_get_offset(dim_t* offset, af_array x) {
    return give(__func__, offset, [&] { return plan::placement(get(x)).layout.offset; });
}

af_err af_is_linear(bool* is_linear, af_array x) {
    return give(__func__, is_linear, [&] {
        const Layout layout = plan::placement(get(x)).layout;
        return is_dense(layout.shape, layout.strides);
    });
}

af_err af_is_owner(bool* is_owner, af_array x) {
    return give(__func__, is_owner, [&] { return plan::placement(get(x)).is_owner; });
}

af_err af_get_allocated_bytes(size_t* bytes, af_array x) {
    return give(__func__, bytes, [&] { return plan::placement(get(x)).allocated_bytes; });
}

af_err af_get_data_ref_count(int* count, af_array x) {
    return give(__func__, count, [&] { return plan::count_holders(get(x)); });
}
