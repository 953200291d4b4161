// Matrix products through cuBLAS.
#pragma once

#include "runtime/device.hpp"
#include "runtime/linear_algebra.hpp"

#include <mutex>

namespace flashover::backends::cuda {

class Blas final : public runtime::LinearAlgebra {
public:
    explicit Blas(runtime::Device& device) : device_(device) {}
    void multiply(const runtime::MatrixProduct& product) override;

private:
    runtime::Device& device_;
    std::mutex mutex_;  // a handle serves one thread at a time
    void* handle_ = nullptr;
};

}  // namespace flashover::backends::cuda
