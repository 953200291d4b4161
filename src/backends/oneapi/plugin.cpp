// The only file that needs SYCL. It is built as a plug-in, and adds nothing to the library itself.
#ifdef FLASHOVER_ONEAPI_PLUGIN

#include "backends/oneapi/queue.hpp"

#include <sycl/backend.hpp>
#include <sycl/backend/opencl.hpp>
#include <sycl/ext/oneapi/memcpy2d.hpp>
#include <sycl/properties/queue_properties.hpp>
#include <sycl/queue.hpp>
#include <sycl/usm.hpp>

#include <bit>
#include <mutex>
#include <optional>

namespace flashover::backends::oneapi {
namespace {

constexpr auto opencl = sycl::backend::opencl;

template <typename Word>
void set_scalar(sycl::handler& handler, int place, uint64_t word) {
    handler.set_arg(place, static_cast<Word>(word));
}

class SyclQueue final : public Queue {
public:
    explicit SyclQueue(sycl::device device) : device_(std::move(device)) {}

    void* sycl_queue() override { return &queue(); }
    void* opencl_device() override { return sycl::get_native<opencl>(device_); }
    void* opencl_context() override { return queue(), opencl_context_; }
    void* opencl_queue() override { return queue(), opencl_queue_; }

    void* allocate(size_t bytes, bool on_host) override {
        constexpr size_t alignment = 128;
        return sycl::aligned_alloc(alignment, bytes, queue(),
                                   on_host ? sycl::usm::alloc::host : sycl::usm::alloc::device);
    }

    void release(void* address) override { sycl::free(address, queue()); }

    bool knows(const void* address) override {
        return sycl::get_pointer_type(address, queue().get_context()) != sycl::usm::alloc::unknown;
    }

    void start_copy(const runtime::Transfer& transfer) override {
        const runtime::Box& box = transfer.box;
        std::byte *to = static_cast<std::byte*>(transfer.buffer) + transfer.offset,
                  *from = transfer.host;
        runtime::Pitches into = transfer.on_device, out_of = transfer.on_host;
        if (!transfer.is_upload()) {
            std::swap(to, from);
            std::swap(into, out_of);
        }
        if (box.is_line()) return void(queue().memcpy(to, from, box.bytes));
        for (int64_t plane = 0; plane < box.planes; ++plane)
            queue().ext_oneapi_memcpy2d(to + plane * into.plane, into.row,
                                        from + plane * out_of.plane, out_of.row, box.bytes,
                                        box.rows);
        // Between two places on the host it is a host task, which the OpenCL queue knows nothing
        // of.
        if (sycl::get_pointer_type(transfer.buffer, queue().get_context()) ==
            sycl::usm::alloc::host)
            wait();
    }

    Launcher wrap(void* compiled, size_t threads, size_t buffers,
                  std::vector<size_t> sizes) override {
        const sycl::kernel kernel =
            sycl::make_kernel<opencl>(static_cast<cl_kernel>(compiled), queue().get_context());
        return [=, this](std::span<const uint64_t> words, size_t groups) {
            const std::lock_guard lock(launching_);  // arguments are state of the OpenCL kernel
            queue_->submit([&](sycl::handler& handler) {
                for (int place = 0; uint64_t word : words) {
                    const size_t size = sizes[place];
                    if (std::cmp_less(place, buffers))
                        handler.set_arg(place, std::bit_cast<void*>(word));
                    else
                        (size == 8   ? set_scalar<uint64_t>
                         : size == 4 ? set_scalar<uint32_t>
                         : size == 2 ? set_scalar<uint16_t>
                                     : set_scalar<uint8_t>)(handler, place, word);
                    ++place;
                }
                handler.parallel_for(sycl::nd_range<1>(groups * threads, threads), kernel);
            });
        };
    }

    void wait() override { queue().wait_and_throw(); }

private:
    sycl::queue& queue() {
        std::call_once(started_, [&] {
            auto rethrow = [](const sycl::exception_list& errors) {
                for (const std::exception_ptr& error : errors) std::rethrow_exception(error);
            };
            queue_.emplace(device_, rethrow, sycl::property::queue::in_order());
            opencl_context_ = sycl::get_native<opencl>(queue_->get_context());
            opencl_queue_ = sycl::get_native<opencl>(*queue_);
        });
        return *queue_;
    }

    sycl::device device_;
    std::once_flag started_;
    std::optional<sycl::queue> queue_;
    void *opencl_context_ = nullptr, *opencl_queue_ = nullptr;
    std::mutex launching_;
};

}  // namespace

// Kernels are OpenCL C, so a GPU is reached through its OpenCL driver and not through Level Zero.
extern "C" [[gnu::visibility("default")]] void flashover_find_queues(std::vector<Queue*>& found) {
    for (const sycl::platform& platform : sycl::platform::get_platforms()) {
        if (platform.get_backend() != opencl) continue;
        for (const sycl::device& device : platform.get_devices()) {
            if (device.has(sycl::aspect::usm_device_allocations) &&
                device.has(sycl::aspect::usm_host_allocations))
                found.push_back(new SyclQueue(device));
        }
    }
}

}  // namespace flashover::backends::oneapi

#endif
