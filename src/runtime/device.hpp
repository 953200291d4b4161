// All that a backend provides: memory, a compiler and one in-order queue.
#pragma once

#include "base/dtype.hpp"
#include "base/target.hpp"
#include "ir/kernel.hpp"
#include "runtime/allocator.hpp"
#include "runtime/kernel_cache.hpp"
#include "runtime/transfer.hpp"

#include <functional>
#include <span>

namespace flashover::runtime {

class Executable {
public:
    virtual ~Executable() = default;

    /// `work` estimates the operations, so that a small launch need not wake other threads.
    virtual void launch(std::span<const uint64_t> words, int64_t groups, int64_t work) const = 0;
};

class LinearAlgebra;
class Fourier;
class Convolver;
class Sorter;

/// The driver's own objects, for vendor libraries and users' kernels. Null where it has none.
struct Native {
    void* device = nullptr;  // under CUDA, the CUdevice as a number
    void* context = nullptr;
    void* queue = nullptr;
};

/// What a buffer's handle is.
enum class Memory {
    Host,       // an address that the host can read
    Addresses,  // an address on the device
    Handles,    // an object of the driver's, to which no offset can be added
};

/// Waits until the queue has passed the point where it was made.
using Marker = std::function<void()>;

struct Description {
    int backend = 0;  // ArrayFire's number for it
    int index = 0;
    std::string name, platform, toolkit, compute;
    int64_t memory_bytes = 0;
    bool is_accelerator = false;
    bool is_users = false;  // it was added by the program, not found
};

/// Devices are never destroyed, so that global arrays can outlive `main`.
class Device {
public:
    virtual ~Device() = default;

    Description description;
    Target target;
    Memory memory = Memory::Handles;

    /// The driver takes as long to start on a row of a box as to copy this many bytes.
    int64_t row_cost = 32;

    Allocator allocator{*this, Allocator::Space::Device};
    Allocator pinned{*this, Allocator::Space::Pinned};
    KernelCache kernels{*this};

    /// Both give null when memory has run out.
    virtual void* allocate(int64_t bytes) = 0;
    virtual void* allocate_pinned(int64_t bytes);

    /// `bytes` is zero for a buffer that the user allocated.
    virtual void release(void* buffer, int64_t bytes) = 0;
    virtual void release_pinned(void* address);

    virtual bool is_pinned(const void*) { return false; }

    /// The bytes that follow a user's pointer, as far as the driver knows. Throws if the device
    /// cannot use it.
    virtual int64_t room_at(void*) { return INT64_MAX; }

    /// The driver's own copy, for transfer() to call.
    virtual void copy(const Transfer& transfer, bool waits) = 0;

    /// Both return once the host's memory is free to use.
    void upload(void* buffer, const void* from, int64_t bytes);
    void download(void* to, void* buffer, int64_t offset, int64_t bytes);

    virtual void synchronize() = 0;
    virtual Marker mark() = 0;

    /// Says that the user's code may use the queue from now on, so no launch may be held back.
    virtual void share_queue() {}

    virtual std::string source(const ir::Kernel& kernel) = 0;

    /// Names the compiler and what it compiles for. Empty if the driver keeps its own disk cache.
    virtual std::string compiler() = 0;
    virtual std::string compile(const std::string& source) = 0;
    virtual std::shared_ptr<Executable> load(const ir::Kernel& kernel,
                                             const std::string& binary) = 0;

    /// Also makes the device current on this thread, and puts every earlier launch in the queue.
    virtual Native native() { return {}; }

    /// Vendor libraries. Null where there is none.
    LinearAlgebra* linear_algebra = nullptr;
    Fourier* fourier = nullptr;
    Convolver* convolver = nullptr;
    Sorter* sorter = nullptr;
};

}  // namespace flashover::runtime
