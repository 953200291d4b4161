// What the oneAPI plug-in provides. Only the plug-in links the SYCL runtime, and it uses nothing of
// the library's but these declarations. Its failures are standard exceptions.
#pragma once

#include "runtime/transfer.hpp"

#include <functional>
#include <memory>
#include <span>
#include <vector>

namespace flashover::backends::oneapi {

/// One device's in-order SYCL queue, which starts on first use.
class Queue {
public:
    using Launcher = std::function<void(std::span<const uint64_t> words, size_t groups)>;

    virtual ~Queue() = default;

    /// The sycl::queue.
    virtual void* sycl_queue() = 0;

    /// The OpenCL objects beneath it.
    virtual void* opencl_device() = 0;
    virtual void* opencl_context() = 0;
    virtual void* opencl_queue() = 0;

    /// Unified shared memory. Null when memory has run out.
    virtual void* allocate(size_t bytes, bool on_host) = 0;
    virtual void release(void* address) = 0;
    virtual bool knows(const void* address) = 0;

    virtual void start_copy(const runtime::Transfer& transfer) = 0;

    /// Wraps a cl_kernel whose parameters have `sizes`, and whose first ones are `buffers`.
    virtual Launcher wrap(void* kernel, size_t threads, size_t buffers,
                          std::vector<size_t> sizes) = 0;
    virtual void wait() = 0;
};

/// The type of the plug-in's one export, `flashover_find_queues`. The queues are never destroyed.
using FindQueues = void(std::vector<Queue*>& found);

}  // namespace flashover::backends::oneapi
