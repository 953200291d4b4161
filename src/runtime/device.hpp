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

/// A column-major matrix, or a batch of them `batch_stride` elements apart.
struct Matrix {
    enum class Use { Plain, Transposed, Adjoint };
    void* buffer = nullptr;
    int64_t offset = 0;
    int64_t column_stride = 0;
    int64_t batch_stride = 0;
    Use use = Use::Plain;
};

/// result = left * right, where `depth` is the length that they share. Sizes fit 32 bits.
struct MatrixProduct {
    DType type = DType::F32;
    int rows = 0, columns = 0, depth = 0, batch = 1;
    Matrix left, right, result;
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

    /// Whether a vendor library multiplies f32, f64, c32 and c64 matrices here.
    virtual bool has_matrix_library() { return false; }
    virtual void multiply(const MatrixProduct&) {}
};

}  // namespace flashover::runtime
