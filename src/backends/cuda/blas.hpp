// Matrices through cuBLAS and cuSOLVER.
#pragma once

#include "runtime/device.hpp"
#include "runtime/linear_algebra.hpp"

#include <mutex>

namespace flashover::backends::cuda {

class Blas final : public runtime::LinearAlgebra {
public:
    explicit Blas(runtime::Device& device) : device_(device) {}

    bool multiplies(DType, int64_t) const override { return true; }
    void multiply(const runtime::MatrixProduct& product) override;
    bool factorise(const runtime::Factoring& job) override;

    /// Takes a cublasMath_t.
    void set_math_mode(int mode);

private:
    /// The caller holds the mutex.
    void* enter();

    runtime::Device& device_;
    std::mutex mutex_;  // a handle serves one thread at a time
    void* handle_ = nullptr;
    void* solver_ = nullptr;
};

}  // namespace flashover::backends::cuda
