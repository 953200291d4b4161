// Any device with OpenCL 1.2. A driver may find room for a buffer only at its first use, so
// launches and copies can run out of memory too.
#include "backends/backends.hpp"
#include "backends/opencl/driver.hpp"
#include "base/error.hpp"
#include "emit/c.hpp"
#include "runtime/reclaim.hpp"
#include "runtime/trace.hpp"

#include <algorithm>
#include <map>

namespace flashover::backends {
namespace {

using opencl::check;
using opencl::cl;

/// PoCL compiles on threads of its own after a launch, and crashes if exit() destroys its compiler
/// meanwhile. A thread's destructors run before those of any static.
struct LastQueue {
    cl_command_queue queue = nullptr;
    ~LastQueue() {
        try {
            cl().finish(queue);
        } catch (const Error&) {
            return;  // in a forked child, the queue is the parent's
        }
    }
};

class OpenClKernel final : public runtime::Executable {
public:
    OpenClKernel(runtime::Device& device, cl_command_queue queue,
                 std::shared_ptr<_cl_kernel> compiled, const ir::Kernel& kernel)
        : device_(device), queue_(queue), kernel_(std::move(compiled)), threads_(kernel.threads),
          sizes_(opencl::parameter_sizes(kernel)) {}

    void launch(std::span<const uint64_t> words, int64_t groups, int64_t) const override {
        const std::lock_guard lock(mutex_);  // arguments are state of the kernel
        for (size_t i = 0; i < words.size(); ++i)
            check(cl().set_argument(kernel_.get(), i, sizes_[i], &words[i]), "set an argument");
        thread_local LastQueue last;
        last.queue = queue_;
        const size_t total = groups * threads_;
        with_room(device_, [&] {
            check(cl().launch(queue_, kernel_.get(), 1, nullptr, &total, &threads_, 0, nullptr,
                              nullptr),
                  "launch a kernel");
        });
    }

private:
    runtime::Device& device_;
    cl_command_queue queue_;
    std::shared_ptr<_cl_kernel> kernel_;
    size_t threads_;
    std::vector<size_t> sizes_;
    mutable std::mutex mutex_;
};

class OpenClDevice final : public runtime::Device {
public:
    explicit OpenClDevice(cl_device_id device, cl_context context = nullptr,
                          cl_command_queue queue = nullptr)
        : device_(device), context_(context), queue_(queue) {
        description = opencl::describe(device, "OpenCL");
        target = opencl::target_for(device);
    }

    cl_device_id id() const { return device_; }

    void* allocate(int64_t bytes) override { return create_buffer(CL_MEM_READ_WRITE, bytes); }

    /// OpenCL has no call for it, but drivers pin the buffers that they allocate on the host.
    void* allocate_pinned(int64_t bytes) override {
        cl_mem buffer = create_buffer(CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR, bytes);
        if (buffer == nullptr) return nullptr;
        cl_int status = CL_SUCCESS;
        auto* address =
            static_cast<char*>(cl().map(queue_, buffer, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0,
                                        bytes, 0, nullptr, nullptr, &status));
        if (status != CL_SUCCESS) release(buffer, bytes);
        if (opencl::is_out_of_memory(status)) return nullptr;
        check(status, "map pinned memory");
        const std::lock_guard lock(mutex_);
        mapped_[address] = {buffer, address + bytes};
        return address;
    }

    void release(void* buffer, int64_t) override {
        check(cl().release_buffer(static_cast<cl_mem>(buffer)), "free a buffer");
    }

    void release_pinned(void* address) override {
        std::unique_lock lock(mutex_);
        cl_mem buffer = mapped_.extract(address).mapped().buffer;
        lock.unlock();
        check(cl().unmap(queue_, buffer, address, 0, nullptr, nullptr), "unmap pinned memory");
        release(buffer, 0);
    }

    bool is_pinned(const void* address) override {
        const std::lock_guard lock(mutex_);
        const auto after = mapped_.upper_bound(address);
        return after != mapped_.begin() && std::less()(address, std::prev(after)->second.end);
    }

    int64_t room_at(void* handle) override {
        start();
        auto* buffer = static_cast<cl_mem>(handle);
        void* context = nullptr;
        size_t size = 0;
        cl().get_buffer_info(buffer, CL_MEM_CONTEXT, sizeof context, &context, nullptr);
        if (context != context_)
            fail(Cause::Argument, "{} is not a buffer in the device's OpenCL context", handle);
        check(cl().get_buffer_info(buffer, CL_MEM_SIZE, sizeof size, &size, nullptr),
              "measure a buffer");
        return static_cast<int64_t>(size);
    }

    void copy(const runtime::Transfer& transfer, bool waits) override {
        with_room(*this, [&] {
            if (transfer.is_upload())
                check(enqueue(cl().write, cl().write_box, transfer, waits), "copy to the device");
            else
                check(enqueue(cl().read, cl().read_box, transfer, waits), "copy to the host");
        });
    }

    runtime::Marker mark() override {
        start();
        return opencl::mark(queue_);
    }

    void synchronize() override {
        start();
        check(cl().finish(queue_), "finish its work");
    }

    runtime::Native native() override {
        start();
        return {device_, context_, queue_};
    }

    std::string source(const ir::Kernel& kernel) override {
        return emit::c_source(kernel, emit::Dialect::OpenCl);
    }
    std::string compiler() override { return {}; }
    std::string compile(const std::string& source) override { return source; }

    std::shared_ptr<runtime::Executable> load(const ir::Kernel& kernel,
                                              const std::string& source) override {
        start();
        return std::make_shared<OpenClKernel>(*this, queue_,
                                              opencl::build(context_, device_, source), kernel);
    }

private:
    struct Mapped {
        cl_mem buffer;
        const void* end;
    };

    cl_mem create_buffer(cl_mem_flags flags, int64_t bytes) {
        start();
        cl_int status = CL_SUCCESS;
        cl_mem buffer = cl().create_buffer(context_, flags, bytes, nullptr, &status);
        if (!opencl::is_out_of_memory(status)) check(status, "allocate a buffer");
        return buffer;
    }

    template <typename CopyLine, typename CopyBox>
    cl_int enqueue(CopyLine copy_line, CopyBox copy_box, const runtime::Transfer& transfer,
                   bool waits) {
        auto* buffer = static_cast<cl_mem>(transfer.buffer);
        const auto [bytes, rows, planes] = transfer.box;
        if (transfer.box.is_line())
            return copy_line(queue_, buffer, waits, transfer.offset, bytes, transfer.host, 0,
                             nullptr, nullptr);
        const size_t row = transfer.on_device.row,
                     plane = planes > 1 ? transfer.on_device.plane : 0;
        const size_t offset = transfer.offset, within = plane > 0 ? offset % plane : offset;
        const std::array<size_t, 3> origin{within % row, within / row,
                                           plane > 0 ? offset / plane : 0},
            zero{},
            extent{static_cast<size_t>(bytes), static_cast<size_t>(rows),
                   static_cast<size_t>(planes)};
        return copy_box(queue_, buffer, waits, origin.data(), zero.data(), extent.data(), row,
                        plane, transfer.on_host.row, planes > 1 ? transfer.on_host.plane : 0,
                        transfer.host, 0, nullptr, nullptr);
    }

    void start() {
        std::call_once(started_, [&] {
            cl_int status = CL_SUCCESS;
            // Without a platform, which driver answers is up to the loader.
            const std::array<cl_context_properties, 3> platform{
                CL_CONTEXT_PLATFORM,
                static_cast<cl_context_properties>(opencl::info(device_, CL_DEVICE_PLATFORM)), 0};
            if (context_ == nullptr)
                context_ =
                    cl().create_context(platform.data(), 1, &device_, nullptr, nullptr, &status);
            check(status, "create a context");
            if (queue_ == nullptr) queue_ = cl().create_queue(context_, device_, 0, &status);
            check(status, "create a queue");
        });
    }

    cl_device_id device_;
    std::once_flag started_;
    cl_context context_;
    cl_command_queue queue_;

    std::mutex mutex_;  // guards the rest
    std::map<const void*, Mapped> mapped_;
};

/// Drivers also list devices that are busy, that only run prebuilt kernels, or that lack the calls
/// of OpenCL 1.2, whose queries they then refuse.
bool is_usable(cl_device_id device) {
    return std::ranges::all_of(
        std::array<cl_device_info, 4>{CL_DEVICE_AVAILABLE, CL_DEVICE_COMPILER_AVAILABLE,
                                      CL_DEVICE_ENDIAN_LITTLE, CL_DEVICE_LINKER_AVAILABLE},
        [&](cl_device_info what) { return opencl::info(device, what) != 0; });
}

cl_device_type type_named_by(const char* variable) {
    const std::string name = runtime::environment(variable);
    if (name == "CPU") return CL_DEVICE_TYPE_CPU;
    if (name == "GPU") return CL_DEVICE_TYPE_GPU;
    return name == "ACC" ? CL_DEVICE_TYPE_ACCELERATOR : CL_DEVICE_TYPE_ALL;
}

}  // namespace

runtime::Device* opencl::make_device(cl_device_id device, cl_context context,
                                     cl_command_queue queue) {
    if (queue == nullptr) {
        cl_int status = CL_SUCCESS;
        queue = cl().create_queue(context, device, 0, &status);
        if (status == CL_INVALID_DEVICE) fail(Cause::Argument, "the device is not in the context");
        check(status, "create a queue");
    } else {
        auto ask = [&](cl_command_queue_info what) {
            uintptr_t value = 0;
            check(cl().get_queue_info(queue, what, sizeof value, &value, nullptr),
                  "describe a queue");
            return value;
        };
        if (ask(CL_QUEUE_DEVICE) != reinterpret_cast<uintptr_t>(device) ||
            ask(CL_QUEUE_CONTEXT) != reinterpret_cast<uintptr_t>(context))
            fail(Cause::Argument, "the queue is for another device or context");
        if ((ask(CL_QUEUE_PROPERTIES) & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) != 0)
            fail(Cause::Argument, "the queue is out of order, and kernels must run in order");
        check(cl().retain_queue(queue), "keep a queue");
    }
    check(cl().retain_context(context), "keep a context");
    return new OpenClDevice(device, context, queue);
}

cl_device_id opencl::id_of(runtime::Device& device) {
    return dynamic_cast<OpenClDevice&>(device).id();
}

Devices find_opencl_devices() {
    std::array<cl_platform_id, 32> platforms{};
    cl_uint count = 0;
    if (cl().get_platforms(platforms.size(), platforms.data(), &count) != CL_SUCCESS)
        fail(Cause::Driver, "no OpenCL driver is installed");
    const cl_device_type allowed = type_named_by("AF_OPENCL_DEVICE_TYPE");
    const cl_device_type preferred = type_named_by("AF_OPENCL_DEFAULT_DEVICE_TYPE");
    Devices devices;
    for (cl_platform_id platform :
         std::span(platforms).first(std::min<size_t>(count, platforms.size()))) {
        std::array<cl_device_id, 64> found{};
        if (cl().get_devices(platform, allowed, found.size(), found.data(), nullptr) != CL_SUCCESS)
            continue;
        for (cl_device_id device : found)
            if (device != nullptr && is_usable(device)) devices.push_back(new OpenClDevice(device));
    }
    std::ranges::stable_sort(devices, std::greater(), [&](const runtime::Device* device) {
        cl_device_id id = static_cast<const OpenClDevice*>(device)->id();
        return std::tuple((opencl::info(id, CL_DEVICE_TYPE) & preferred) != 0,
                          device->description.is_accelerator, device->target.busy_threads);
    });
    return devices;
}

}  // namespace flashover::backends
