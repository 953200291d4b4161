// NVIDIA GPUs, through the driver API.
#include "backends/backends.hpp"
#include "backends/cuda/stream.hpp"
#include "backends/cuda/toolkit.hpp"
#include "base/error.hpp"

namespace flashover::backends {
namespace {

using cuda::check;
using cuda::driver;
using cuda::Ref;

class CudaKernel final : public runtime::Executable {
public:
    CudaKernel(runtime::Device& device, cuda::Stream& stream, const ir::Kernel& kernel,
               const std::string& binary)
        : device_(device), stream_(stream), threads_(kernel.threads) {
        stream.enter();
        Ref module = nullptr;
        check(driver().load_module(&module, binary.c_str()));
        module_.reset(module, [&stream](Ref loaded) {
            try {
                check(driver().synchronize(stream.enter()));
                driver().unload_module(loaded);
            } catch (const Error&) {
                return;  // the context is lost, and the module with it
            }
        });
        check(driver().get_function(&function_, module, "run"));
        if (!kernel.is_batched && emit::can_batch(kernel))
            batched_form_.emplace(kernel).is_batched = true;
    }

    void launch(std::span<const uint64_t> words, int64_t groups, int64_t work) const override {
        // The batched form must be compiled, so it waits until the run has cost about a
        // millisecond.
        constexpr int long_run = 256;
        const bool repeats =
            batched_form_ && groups <= 16 && work <= 1 << 16 && stream_.follows(function_);
        if (!repeats || (repeats_ < long_run && ++repeats_ < long_run))
            return stream_.launch(function_, threads_, groups, words);
        std::call_once(compiled_, [&] { batched_ = device_.kernels.find({&*batched_form_})[0]; });
        stream_.gather(static_cast<const CudaKernel&>(*batched_).function_, threads_, groups,
                       words);
    }

private:
    runtime::Device& device_;
    cuda::Stream& stream_;
    int threads_;
    std::shared_ptr<void> module_;
    Ref function_ = nullptr;

    std::optional<ir::Kernel> batched_form_;
    mutable std::atomic<int> repeats_{0};
    mutable std::once_flag compiled_;
    mutable std::shared_ptr<runtime::Executable> batched_;
};

class CudaDevice final : public runtime::Device {
public:
    explicit CudaDevice(int device) : device_(device), stream_(device) {
        std::array<char, 256> name{};
        size_t memory = 0;
        check(driver().get_name(name.data(), name.size(), device_));
        check(driver().get_memory(&memory, device_));
        capability_ = 10 * attribute(cuda::CapabilityMajor) + attribute(cuda::CapabilityMinor);
        description = {.name = name.data(),
                       .platform = "CUDA",
                       .toolkit = cuda::compiler_version(),
                       .compute = fmt::format("{}.{}", capability_ / 10, capability_ % 10),
                       .memory_bytes = static_cast<int64_t>(memory),
                       .is_accelerator = true};
        target = cuda::target_for(attribute(cuda::Multiprocessors));
    }

    void* allocate(int64_t bytes) override {
        stream_.enter();
        Ref buffer = nullptr;
        const int status = driver().allocate(&buffer, bytes);
        if (status == cuda::out_of_memory) return nullptr;
        check(status);
        return buffer;
    }

    void release(void* buffer, int64_t) override {
        stream_.enter();
        check(driver().release(buffer));
    }

    void upload(void* buffer, const void* from, int64_t bytes) override {
        check(driver().upload(buffer, from, bytes, stream_.enter()));
        synchronize();
    }

    void download(void* to, void* buffer, int64_t offset, int64_t bytes) override {
        check(driver().download(to, static_cast<char*>(buffer) + offset, bytes, stream_.enter()));
        synchronize();
    }

    void synchronize() override { check(driver().synchronize(stream_.enter())); }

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
                                              const std::string& binary) override {
        return std::make_shared<CudaKernel>(*this, stream_, kernel, binary);
    }

    runtime::Native native() override { return {.queue = stream_.enter()}; }

private:
    int attribute(cuda::Attribute which) const {
        int value = 0;
        check(driver().get_attribute(&value, which, device_));
        return value;
    }

    int device_, capability_ = 0;
    cuda::Stream stream_;
};

}  // namespace

Devices find_cuda_devices() {
    check(driver().initialize(0));
    int count = 0;
    check(driver().count_devices(&count));
    Devices devices;
    for (int ordinal = 0, device = 0; ordinal < count; ++ordinal) {
        check(driver().get_device(&device, ordinal));
        devices.push_back(new CudaDevice(device));
    }
    return devices;
}

}  // namespace flashover::backends
