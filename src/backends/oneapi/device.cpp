// SYCL devices with unified shared memory. They run the same source as OpenCL devices do.
#include "backends/backends.hpp"
#include "backends/oneapi/queue.hpp"
#include "backends/opencl/driver.hpp"
#include "base/error.hpp"
#include "emit/c.hpp"
#include "runtime/process.hpp"

#include <algorithm>

namespace flashover::backends {
namespace {

void require_own_driver() {
    static const runtime::DriverOwner owner;
    owner.require("SYCL");
}

/// Turns the plug-in's exceptions into errors.
template <typename Call>
auto checked(Call call) {
    require_own_driver();
    try {
        return call();
    } catch (const std::bad_alloc&) {
        throw;
    } catch (const std::exception& error) {
        fail(Cause::Driver, "SYCL: {}", error.what());
    }
}

class OneApiKernel final : public runtime::Executable {
public:
    explicit OneApiKernel(oneapi::Queue::Launcher launcher) : launcher_(std::move(launcher)) {}

    void launch(std::span<const uint64_t> words, int64_t groups, int64_t) const override {
        checked([&] { launcher_(words, groups); });
    }

private:
    oneapi::Queue::Launcher launcher_;
};

class OneApiDevice final : public runtime::Device {
public:
    explicit OneApiDevice(oneapi::Queue& queue)
        : queue_(queue),
          device_(static_cast<cl_device_id>(checked([&] { return queue.opencl_device(); }))) {
        description = opencl::describe(device_, "oneAPI");
        target = opencl::target_for(device_);
        memory = runtime::Memory::Addresses;
        row_cost = 16 << 10;  // SYCL queues a copy for each row
    }

    void* allocate(int64_t bytes) override {
        return checked([&] { return queue_.allocate(bytes, false); });
    }
    void* allocate_pinned(int64_t bytes) override {
        return checked([&] { return queue_.allocate(bytes, true); });
    }
    void release(void* buffer, int64_t) override {
        checked([&] { queue_.release(buffer); });
    }
    void release_pinned(void* address) override { release(address, 0); }

    bool is_pinned(const void* address) override {
        return checked([&] { return queue_.knows(address); });
    }

    int64_t room_at(void* address) override {
        if (!is_pinned(address))
            fail(Cause::Argument, "{} is not unified shared memory of the queue's context",
                 address);
        return INT64_MAX;
    }

    void copy(const runtime::Transfer& transfer, bool waits) override {
        checked([&] { queue_.start_copy(transfer); });
        if (waits) synchronize();
    }

    void synchronize() override {
        checked([&] { queue_.wait(); });
    }

    runtime::Marker mark() override {
        return opencl::mark(static_cast<cl_command_queue>(native().queue));
    }

    runtime::Native native() override {
        return checked([&] {
            return runtime::Native{device_, queue_.opencl_context(), queue_.opencl_queue()};
        });
    }

    std::string source(const ir::Kernel& kernel) override {
        return emit::c_source(kernel, emit::Dialect::OpenCl);
    }
    std::string compiler() override { return {}; }
    std::string compile(const std::string& source) override { return source; }

    std::shared_ptr<runtime::Executable> load(const ir::Kernel& kernel,
                                              const std::string& source) override {
        const auto compiled =
            opencl::build(static_cast<cl_context>(native().context), device_, source);
        return std::make_shared<OneApiKernel>(checked([&] {
            return queue_.wrap(compiled.get(), kernel.threads, kernel.buffer_count(),
                               opencl::parameter_sizes(kernel));
        }));
    }

    void* sycl_queue() {
        return checked([&] { return queue_.sycl_queue(); });
    }

private:
    oneapi::Queue& queue_;
    cl_device_id device_;
};

}  // namespace

void* sycl_queue_of(runtime::Device& device) {
    return dynamic_cast<OneApiDevice&>(device).sycl_queue();
}

Devices find_oneapi_devices() {
    oneapi::FindQueues* const find =
        load_plugin("oneapi", "its plug-in (see scripts/install-oneapi)")["flashover_find_queues"];
    std::vector<oneapi::Queue*> queues;
    checked([&] { find(queues); });
    if (queues.empty())
        fail(Cause::Driver, "no OpenCL driver has unified shared memory; is OCL_ICD_VENDORS set?");
    Devices devices;
    for (oneapi::Queue* queue : queues) devices.push_back(new OneApiDevice(*queue));
    std::ranges::stable_partition(devices,
                                  [](auto* device) { return device->description.is_accelerator; });
    return devices;
}

}  // namespace flashover::backends
