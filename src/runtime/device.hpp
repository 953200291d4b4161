// All that a backend provides: memory, a compiler and one in-order queue.
#pragma once

#include "base/dtype.hpp"
#include "base/target.hpp"
#include "ir/kernel.hpp"
#include "runtime/allocator.hpp"
#include "runtime/kernel_cache.hpp"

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
class Sorter;

/// The driver's own objects, for vendor libraries and users' kernels. Null where it has none.
struct Native {
    void* device = nullptr;
    void* context = nullptr;
    void* queue = nullptr;
};

struct Description {
    int backend = 0;  // ArrayFire's number for it
    int index = 0;
    std::string name, platform, toolkit, compute;
    int64_t memory_bytes = 0;
    bool is_accelerator = false;
};

/// Devices are never destroyed, so that global arrays can outlive `main`.
class Device {
public:
    virtual ~Device() = default;

    Description description;
    Target target;
    Allocator allocator{*this};
    KernelCache kernels{*this};

    /// Null when memory has run out.
    virtual void* allocate(int64_t bytes) = 0;
    virtual void release(void* buffer, int64_t bytes) = 0;

    /// Both return once the host's memory is free to use.
    virtual void upload(void* buffer, const void* from, int64_t bytes) = 0;
    virtual void download(void* to, void* buffer, int64_t offset, int64_t bytes) = 0;
    virtual void synchronize() = 0;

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
    Sorter* sorter = nullptr;
};

}  // namespace flashover::runtime
