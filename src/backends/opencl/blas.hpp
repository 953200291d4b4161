// Matrix products through CLBlast, where that is installed.
#pragma once

#include "runtime/device.hpp"
#include "runtime/linear_algebra.hpp"

namespace flashover::backends::opencl {

class Blas final : public runtime::LinearAlgebra {
public:
    explicit Blas(runtime::Device& device) : device_(device) {}

    bool multiplies(DType type, int64_t elements) const override;
    void multiply(const runtime::MatrixProduct& product) override;

private:
    runtime::Device& device_;
};

}  // namespace flashover::backends::opencl
