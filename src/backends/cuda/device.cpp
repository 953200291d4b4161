// NVIDIA GPUs, through the driver API.
#include "backends/backends.hpp"
#include "backends/cuda/stream.hpp"
#include "backends/cuda/toolkit.hpp"
#include "base/error.hpp"
#include "runtime/reclaim.hpp"

#include <bit>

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
        runtime::with_room(device, [&] { check(driver().load_module(&module, binary.c_str())); });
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
        size_t bytes = 0;
        check(driver().get_name(name.data(), name.size(), device_));
        check(driver().get_memory(&bytes, device_));
        capability_ = 10 * attribute(cuda::CapabilityMajor) + attribute(cuda::CapabilityMinor);
        description = {.name = name.data(),
                       .platform = "CUDA",
                       .toolkit = cuda::compiler_version(),
                       .compute = fmt::format("{}.{}", capability_ / 10, capability_ % 10),
                       .memory_bytes = static_cast<int64_t>(bytes),
                       .is_accelerator = true};
        memory = runtime::Memory::Addresses;
        target = cuda::target_for(attribute(cuda::Multiprocessors), capability_);
    }

    void* allocate(int64_t bytes) override {
        stream_.enter();
        Ref buffer = nullptr;
        return succeeded(driver().allocate(&buffer, bytes)) ? buffer : nullptr;
    }

    void* allocate_pinned(int64_t bytes) override {
        stream_.enter();
        constexpr unsigned for_every_device = 1;
        void* block = nullptr;
        return succeeded(driver().allocate_pinned(&block, bytes, for_every_device)) ? block
                                                                                    : nullptr;
    }

    void release(void* buffer, int64_t) override {
        stream_.enter();
        check(driver().release(buffer));
    }

    void release_pinned(void* address) override {
        stream_.enter();
        check(driver().release_pinned(address));
    }

    bool is_pinned(const void* address) override {
        stream_.enter();
        // The call for a single attribute would report pageable memory as an error.
        unsigned type = 0;
        void* answer = &type;
        int question = cuda::MemoryType;
        check(driver().ask_pointer_leniently(1, &question, &answer, address));
        return type != 0;
    }

    int64_t room_at(void* address) override {
        if (!is_pinned(address))
            fail(Cause::Argument, "{} is not an address that CUDA knows", address);
        char* start = nullptr;
        size_t size = 0;
        const bool has_range = driver().ask_pointer(&start, cuda::RangeStart, address) == 0 &&
                               driver().ask_pointer(&size, cuda::RangeSize, address) == 0;
        return has_range ? start + size - static_cast<char*>(address) : INT64_MAX;
    }

    void copy(const runtime::Transfer& transfer, bool waits) override {
        const Ref stream = stream_.enter();
        const Ref first = static_cast<char*>(transfer.buffer) + transfer.offset;
        const runtime::Box& box = transfer.box;
        if (box.is_line()) {
            check(transfer.is_upload()
                      ? driver().upload(first, transfer.host, box.bytes, stream)
                      : driver().download(transfer.host, first, box.bytes, stream));
        } else {
            using Side = cuda::BoxCopy::Side;
            auto pitched = [&](Side side, const runtime::Pitches& pitches) {
                side.pitch = pitches.row;
                side.rows = box.planes > 1 ? pitches.plane / pitches.row : box.rows;
                return side;
            };
            cuda::BoxCopy copy{
                pitched({.kind = Side::OnHost, .host = transfer.host}, transfer.on_host),
                pitched({.kind = Side::OnDevice, .device = first}, transfer.on_device),
                static_cast<size_t>(box.bytes), static_cast<size_t>(box.rows),
                static_cast<size_t>(box.planes)};
            if (!transfer.is_upload()) std::swap(copy.from, copy.to);
            check(driver().copy_box(&copy, stream));
        }
        // The driver has taken a copy of pageable memory by now, so the caller may reuse it.
        constexpr int64_t worth_asking = 1 << 16;
        const bool is_staged = transfer.is_upload() && box.is_line() && box.bytes <= worth_asking &&
                               !is_pinned(transfer.host);
        if (waits && !is_staged) check(driver().synchronize(stream));
    }

    void synchronize() override { check(driver().synchronize(stream_.enter())); }

    runtime::Marker mark() override {
        const Ref stream = stream_.enter();
        constexpr unsigned untimed = 2;
        Ref created = nullptr;
        check(driver().create_event(&created, untimed));
        const std::shared_ptr<void> event(created, driver().destroy_event);
        check(driver().record_event(created, stream));
        return [event] { check(driver().await_event(event.get())); };
    }

    void share_queue() override { stream_.share(); }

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

    runtime::Native native() override {
        const Ref stream = stream_.enter();
        return {std::bit_cast<void*>(intptr_t{device_}), stream_.context(), stream};
    }

private:
    /// False if memory has run out.
    static bool succeeded(int status) {
        if (status != cuda::out_of_memory) check(status);
        return status == 0;
    }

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
