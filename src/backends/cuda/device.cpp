// NVIDIA GPUs, through the driver API.
#include "backends/backends.hpp"
#include "backends/cuda/toolkit.hpp"
#include "base/error.hpp"
#include "base/layout.hpp"
#include "emit/c.hpp"
#include "runtime/library.hpp"

namespace flashover::backends {
namespace {

using Ref = void*;  // any of the driver's handles, or a device address

constexpr int out_of_memory = 2;
enum Attribute { Multiprocessors = 16, CapabilityMajor = 75, CapabilityMinor = 76 };

struct LaunchShape {
    std::array<unsigned, 3> groups, threads;
    unsigned dynamic_scratch = 0;
    Ref stream = nullptr;
    void* attributes = nullptr;
    unsigned attribute_count = 0;
};

/// The part of the driver API that we use. Its headers need not be installed.
struct Driver {
    runtime::Library library{{"libcuda.so.1"}, "the NVIDIA driver"};
    int (*initialize)(unsigned) = library["cuInit"];
    int (*describe)(int, const char**) = library["cuGetErrorString"];
    int (*count_devices)(int*) = library["cuDeviceGetCount"];
    int (*get_device)(int*, int) = library["cuDeviceGet"];
    int (*get_name)(char*, int, int) = library["cuDeviceGetName"];
    int (*get_attribute)(int*, int, int) = library["cuDeviceGetAttribute"];
    int (*get_memory)(size_t*, int) = library["cuDeviceTotalMem_v2"];
    int (*retain_context)(Ref*, int) = library["cuDevicePrimaryCtxRetain"];
    int (*set_context)(Ref) = library["cuCtxSetCurrent"];
    int (*create_stream)(Ref*, unsigned) = library["cuStreamCreate"];
    int (*synchronize)(Ref) = library["cuStreamSynchronize"];
    int (*allocate)(Ref*, size_t) = library["cuMemAlloc_v2"];
    int (*release)(Ref) = library["cuMemFree_v2"];
    int (*upload)(Ref, const void*, size_t, Ref) = library["cuMemcpyHtoDAsync_v2"];
    int (*download)(void*, Ref, size_t, Ref) = library["cuMemcpyDtoHAsync_v2"];
    int (*load_module)(Ref*, const void*) = library["cuModuleLoadData"];
    int (*unload_module)(Ref) = library["cuModuleUnload"];
    int (*get_function)(Ref*, Ref, const char*) = library["cuModuleGetFunction"];
    int (*launch)(const LaunchShape*, Ref, const void**, void**) = library["cuLaunchKernelEx"];
};

const Driver& driver() {
    static const auto* const only = new Driver;
    return *only;
}

void check(int status) {
    if (status == 0) return;
    const char* message = nullptr;
    driver().describe(status, &message);
    fail(status == out_of_memory ? Cause::Memory : Cause::Driver, "CUDA error {}: {}", status,
         message != nullptr ? message : "unknown");
}

class CudaDevice final : public runtime::Device {
public:
    explicit CudaDevice(int ordinal) {
        check(driver().get_device(&device_, ordinal));
        std::array<char, 256> name{};
        size_t memory = 0;
        check(driver().get_name(name.data(), name.size(), device_));
        check(driver().get_memory(&memory, device_));
        capability_ = 10 * attribute(CapabilityMajor) + attribute(CapabilityMinor);
        description = {.name = name.data(),
                       .platform = "CUDA",
                       .toolkit = cuda::compiler_version(),
                       .compute = fmt::format("{}.{}", capability_ / 10, capability_ % 10),
                       .memory_bytes = static_cast<int64_t>(memory),
                       .is_accelerator = true};
        target = cuda::target_for(attribute(Multiprocessors));
    }

    /// Makes the device current on this thread, and gives its stream.
    Ref enter() {
        std::call_once(started_, [&] {
            check(driver().retain_context(&context_, device_));
            check(driver().set_context(context_));
            constexpr unsigned non_blocking = 1;
            check(driver().create_stream(&stream_, non_blocking));
        });
        check(driver().set_context(context_));
        return stream_;
    }

    void unload(Ref module) const {
        if (driver().set_context(context_) == 0 && driver().synchronize(stream_) == 0)
            driver().unload_module(module);
    }

    void* allocate(int64_t bytes) override {
        enter();
        Ref buffer = nullptr;
        const int status = driver().allocate(&buffer, bytes);
        if (status == out_of_memory) return nullptr;
        check(status);
        return buffer;
    }

    void release(void* buffer, int64_t) override {
        enter();
        check(driver().release(buffer));
    }

    void upload(void* buffer, const void* from, int64_t bytes) override {
        check(driver().upload(buffer, from, bytes, enter()));
        synchronize();
    }

    void download(void* to, void* buffer, int64_t offset, int64_t bytes) override {
        check(driver().download(to, static_cast<char*>(buffer) + offset, bytes, enter()));
        synchronize();
    }

    void synchronize() override { check(driver().synchronize(enter())); }

    std::string source(const ir::Kernel& kernel) override {
        return emit::c_source(kernel, emit::Dialect::Cuda);
    }
    std::string compiler() override {
        return fmt::format("NVRTC {} sm_{}", description.toolkit, capability_);
    }
    std::string compile(const std::string& source) override {
        return cuda::compile(source, capability_);
    }
    std::shared_ptr<runtime::Executable> load(const ir::Kernel& kernel,
                                              const std::string& binary) override;

    bool has_matrix_library() override { return true; }

    void multiply(const runtime::MatrixProduct& product) override {
        Ref stream = enter();
        const std::lock_guard lock(blas_mutex_);  // a handle serves one thread at a time
        if (!blas_) blas_.emplace(stream);
        blas_->multiply(product);
    }

private:
    int attribute(Attribute which) const {
        int value = 0;
        check(driver().get_attribute(&value, which, device_));
        return value;
    }

    int device_ = 0, capability_ = 0;
    std::once_flag started_;
    Ref context_ = nullptr, stream_ = nullptr;
    std::mutex blas_mutex_;
    std::optional<cuda::Blas> blas_;
};

class CudaKernel final : public runtime::Executable {
public:
    CudaKernel(CudaDevice& device, const std::string& binary, int threads)
        : device_(device), threads_(threads) {
        device.enter();
        Ref module = nullptr;
        check(driver().load_module(&module, binary.c_str()));
        module_.reset(module, [&device](Ref loaded) { device.unload(loaded); });
        check(driver().get_function(&function_, module, "run"));
    }

    void launch(std::span<const uint64_t> words, int64_t groups, int64_t) const override {
        if (groups > INT32_MAX)
            fail(Cause::Unsupported, "a launch of {} groups is more than CUDA allows", groups);
        SmallVector<const void*, 32> parameters;
        for (const uint64_t& word : words) parameters.push_back(&word);
        const LaunchShape shape{{static_cast<unsigned>(groups), 1, 1},
                                {static_cast<unsigned>(threads_), 1, 1},
                                0,
                                device_.enter()};
        check(driver().launch(&shape, function_, parameters.data(), nullptr));
    }

private:
    CudaDevice& device_;
    int threads_;
    std::shared_ptr<void> module_;
    Ref function_ = nullptr;
};

std::shared_ptr<runtime::Executable> CudaDevice::load(const ir::Kernel& kernel,
                                                      const std::string& binary) {
    return std::make_shared<CudaKernel>(*this, binary, kernel.threads);
}

}  // namespace

Devices find_cuda_devices() {
    check(driver().initialize(0));
    int count = 0;
    check(driver().count_devices(&count));
    Devices devices;
    for (int ordinal = 0; ordinal < count; ++ordinal) devices.push_back(new CudaDevice(ordinal));
    return devices;
}

}  // namespace flashover::backends
