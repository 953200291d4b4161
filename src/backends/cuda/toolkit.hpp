// The CUDA toolkit's libraries. The compiler works without a GPU.
#pragma once

#include "runtime/device.hpp"

namespace flashover::backends::cuda {

/// What schedules may assume of a GPU with this many multiprocessors.
Target target_for(int multiprocessors);

/// NVRTC's version. Throws if it is not installed.
std::string compiler_version();

/// Machine code for a compute capability such as 90, or PTX if NVRTC is older than the GPU.
std::string compile(const std::string& source, int capability);

/// A cuBLAS handle on one stream of the current context.
class Blas {
public:
    explicit Blas(void* stream);
    void multiply(const runtime::MatrixProduct& product) const;

private:
    void* handle_ = nullptr;
};

}  // namespace flashover::backends::cuda
