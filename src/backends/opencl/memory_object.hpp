// OpenCL's libraries take a cl_mem. Unified shared memory has none, and a driver need not let one
// share its bytes, so they are copied on the device.
#pragma once

#include "backends/opencl/driver.hpp"

namespace flashover::backends::opencl {

/// Stands for the first `bytes` of a device's buffer. What has been queued may outlast it.
class MemoryObject {
public:
    enum class Use { Input, Output };

    MemoryObject(runtime::Device& device, void* buffer, int64_t bytes, Use use)
        : native_(device.native()), buffer_(buffer), bytes_(bytes) {
        if (device.memory == runtime::Memory::Handles) return;
        cl_int status = CL_SUCCESS;
        cl_mem made = cl().create_buffer(static_cast<cl_context>(native_.context),
                                         CL_MEM_READ_WRITE, bytes, nullptr, &status);
        check(status, "allocate a library's buffer");
        copy_.reset(made, cl().release_buffer);
        if (use == Use::Input) enqueue(cl().write);
    }

    void* get() const { return copy_ ? copy_.get() : buffer_; }

    /// Call on an output, once the library's work is in the queue.
    void publish() const {
        if (copy_) enqueue(cl().read);
    }

private:
    void enqueue(auto transfer) const {
        check(transfer(static_cast<cl_command_queue>(native_.queue), copy_.get(), CL_FALSE, 0,
                       bytes_, buffer_, 0, nullptr, nullptr),
              "copy a library's buffer");
    }

    runtime::Native native_;
    void* buffer_;
    int64_t bytes_;
    std::shared_ptr<_cl_mem> copy_;
};

}  // namespace flashover::backends::opencl
