// A user's memory manager, as a lender of buffers.
#include "api/c/device.hpp"
#include "api/c/handle_table.hpp"
#include "runtime/reclaim.hpp"

#include <af/exception.h>
#include <af/memory.h>
#include <deque>
#include <map>

using namespace flashover;
using namespace flashover::api;

namespace {

/// Which of a device's allocators a manager stands in for.
using Pool = runtime::Allocator runtime::Device::*;
constexpr Pool device_pool = &runtime::Device::allocator, pinned_pool = &runtime::Device::pinned;

struct Manager {
    af_memory_manager handle = nullptr;
    void* payload = nullptr;
    float threshold = 1;

#define DECLARE_CALLBACK(name) af_memory_manager_##name##_fn name = nullptr;
    AF_FOR_EACH_MEMORY_CALLBACK(DECLARE_CALLBACK)

    /// Where it is set, if it is.
    std::optional<backends::Backend> backend;
    Pool pool = device_pool;

    struct Block {
        runtime::Device* device;
        Pool pool;
        int64_t bytes;
    };
    std::mutex mutex;
    std::map<void*, Block> blocks;  // what it has taken from drivers

    /// False if the memory is not one of the blocks.
    bool free_block(void* memory) {
        std::unique_lock lock(mutex);
        const auto entry = blocks.extract(memory);
        lock.unlock();
        if (entry.empty()) return false;
        const Block& block = entry.mapped();
        block.device->synchronize();
        (block.device->*block.pool).release(memory, block.bytes);
        return true;
    }
};

constinit HandleTable<std::shared_ptr<Manager>, HandleKind::MemoryManager> managers;

void check(af_err code, const char* callback) {
    if (code == AF_SUCCESS) return;
    fail(code == AF_ERR_NO_MEM ? Cause::Memory : Cause::Driver,
         "the memory manager's {} failed: {}", callback, af_err_to_string(code));
}

/// A manager at work on one device. Its buffers may outlive its service.
class Service final : public runtime::Lender {
public:
    Service(std::shared_ptr<Manager> by, runtime::Device& device)
        : manager(std::move(by)), device_(device) {}

    /// No other kind of lender is ever an allocator's manager.
    static Service* of(runtime::Device& device, Pool pool) {
        return static_cast<Service*>((device.*pool).manager.load());
    }

    /// A callback that was not set counts as a success.
    template <typename Result, typename... Parameters, typename... Arguments>
    Result call(Result (*callback)(af_memory_manager, Parameters...), Arguments... arguments) {
        if (callback == nullptr || has_ended) return Result();
        const std::unique_ptr<runtime::Device, void (*)(runtime::Device*)> before(
            &active_device(), [](runtime::Device* device) { set_active_device(*device); });
        set_active_device(device_);
        return callback(manager->handle, arguments...);
    }

    void* take(int64_t& bytes) override {
        void* memory = nullptr;
        dim_t length = bytes;
        with_room(device_, [&] {
            check(call(manager->alloc, &memory, 0, 1, &length, 1), "alloc");
            if (memory == nullptr)
                fail(Cause::Memory, "the memory manager has no {} bytes to give", bytes);
        });
        if (device_.memory != runtime::Memory::Handles && manager->pool == device_pool &&
            reinterpret_cast<uintptr_t>(memory) % runtime::buffer_alignment != 0) {
            give(memory, bytes);
            fail(Cause::Argument, "the memory manager gave the address {}, not a multiple of {}",
                 memory, runtime::buffer_alignment);
        }
        return memory;
    }

    void give(void* buffer, int64_t) override {
        // Destructors call this, so a failure can only be recorded.
        guard("the memory manager", [&] {
            if (has_ended) manager->free_block(buffer);
            check(call(manager->unlock, buffer, 0), "unlock");
        });
    }

    void collect() override { check(call(manager->signal_memory_cleanup), "cleanup"); }

    void note_lock(void* buffer, bool is_locked) override {
        check(call(is_locked ? manager->user_lock : manager->user_unlock, buffer), "lock");
    }

    const std::shared_ptr<Manager> manager;
    std::atomic<bool> has_ended{false};

private:
    runtime::Device& device_;
};

Service& begin_service(const std::shared_ptr<Manager>& manager, runtime::Device& device) {
    static auto* const all = new std::deque<Service>;
    static std::mutex mutex;
    const std::lock_guard lock(mutex);
    Service& service = all->emplace_back(manager, device);
    (device.*manager->pool).manager = &service;
    return service;
}

void unset(backends::Backend backend, Pool pool) {
    af_err result = AF_SUCCESS;
    for (runtime::Device* device : backends::devices(backend)) {
        auto* service = static_cast<Service*>((device->*pool).manager.exchange(nullptr));
        if (service == nullptr) continue;
        result = std::max(result, service->call(service->manager->shutdown));
        service->has_ended = true;
        service->manager->backend.reset();
    }
    check(result, "shutdown");
}

void set(const std::shared_ptr<Manager>& manager, Pool pool) {
    if (manager->alloc == nullptr || manager->unlock == nullptr)
        fail(Cause::Argument, "the memory manager needs an alloc and an unlock callback");
    const backends::Backend backend = active_backend();
    if (manager->backend && (manager->backend != backend || manager->pool != pool))
        fail(Cause::Argument, "the memory manager is already set for other memory");
    unset(backend, pool);
    for (runtime::Device* device : backends::devices(backend)) (device->*pool).collect();
    manager->pool = pool;
    if (manager->initialize != nullptr) check(manager->initialize(manager->handle), "initialize");
    manager->backend = backend;
    for (runtime::Device* device : backends::devices(backend)) begin_service(manager, *device);
}

}  // namespace

namespace flashover::api {

bool print_manager(runtime::Device& device, const char* title) {
    Service* const service = Service::of(device, device_pool);
    if (service == nullptr) return false;
    std::string text = title;
    check(service->call(service->manager->print_info, text.data(), device.description.index),
          "print_info");
    return true;
}

void start_managing(runtime::Device& device, runtime::Device& sibling) {
    for (Pool pool : {device_pool, pinned_pool}) {
        if (const Service* other = Service::of(sibling, pool))
            begin_service(other->manager, device)
                .call(other->manager->add_memory_management, device.description.index);
    }
}

void stop_managing(runtime::Device& device) {
    for (Pool pool : {device_pool, pinned_pool}) {
        (device.*pool).collect();
        auto* service = static_cast<Service*>((device.*pool).manager.exchange(nullptr));
        if (service == nullptr) continue;
        service->call(service->manager->remove_memory_management, device.description.index);
        service->has_ended = true;
    }
}

}  // namespace flashover::api

af_err af_create_memory_manager(af_memory_manager* out) {
    return give(__func__, out, [] {
        const auto manager = std::make_shared<Manager>();
        return manager->handle = managers.add(manager);
    });
}

af_err af_release_memory_manager(af_memory_manager handle) {
    return guard(__func__, [&] {
        if (const Manager& manager = *managers[handle]; manager.backend)
            unset(*manager.backend, manager.pool);
        managers.release(handle);
    });
}

af_err af_set_memory_manager(af_memory_manager handle) {
    return guard(__func__, [&] { set(managers[handle], device_pool); });
}

af_err af_set_memory_manager_pinned(af_memory_manager handle) {
    return guard(__func__, [&] { set(managers[handle], pinned_pool); });
}

af_err af_unset_memory_manager() {
    return guard(__func__, [] { unset(active_backend(), device_pool); });
}

af_err af_unset_memory_manager_pinned() {
    return guard(__func__, [] { unset(active_backend(), pinned_pool); });
}

af_err af_memory_manager_get_payload(af_memory_manager handle, void** payload) {
    return give(__func__, payload, [&] { return managers[handle]->payload; });
}

af_err af_memory_manager_set_payload(af_memory_manager handle, void* payload) {
    return guard(__func__, [&] { managers[handle]->payload = payload; });
}

af_err af_memory_manager_get_memory_pressure_threshold(af_memory_manager handle, float* threshold) {
    return give(__func__, threshold, [&] { return managers[handle]->threshold; });
}

af_err af_memory_manager_set_memory_pressure_threshold(af_memory_manager handle, float threshold) {
    return guard(__func__, [&] { managers[handle]->threshold = threshold; });
}

af_err af_memory_manager_native_alloc(af_memory_manager handle, void** memory, size_t bytes) {
    return give(__func__, memory, [&] {
        Manager& manager = *managers[handle];
        runtime::Device& device = active_device();
        runtime::Allocator& allocator = device.*manager.pool;
        const auto size = static_cast<int64_t>(std::clamp<size_t>(bytes, 1, INT64_MAX));
        void* block = size <= allocator.capacity() ? allocator.allocate(size) : nullptr;
        if (block == nullptr)
            fail(Cause::Memory, "out of memory on {}: {} bytes were wanted",
                 device.description.name, bytes);
        const std::lock_guard lock(manager.mutex);
        manager.blocks[block] = {&device, manager.pool, size};
        return block;
    });
}

af_err af_memory_manager_native_free(af_memory_manager handle, void* memory) {
    return guard(__func__, [&] {
        Manager& manager = *managers[handle];
        if (memory != nullptr && !manager.free_block(memory))
            fail(Cause::Argument, "{} is not memory that this manager allocated", memory);
    });
}

af_err af_memory_manager_get_active_device_id(af_memory_manager handle, int* device) {
    return give(__func__, device,
                [&] { return managers[handle], active_device().description.index; });
}

af_err af_memory_manager_get_max_memory_size(af_memory_manager handle, size_t* bytes, int device) {
    return give(__func__, bytes,
                [&] { return (device_at(device).*managers[handle]->pool).capacity(); });
}

#define DEFINE_SETTER(name)                                                            \
    af_err af_memory_manager_set_##name##_fn(af_memory_manager handle,                 \
                                             af_memory_manager_##name##_fn callback) { \
        return guard(__func__, [&] { managers[handle]->name = callback; });            \
    }
AF_FOR_EACH_MEMORY_CALLBACK(DEFINE_SETTER)
