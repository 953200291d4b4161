// The CPU's buffers are the host's memory, so its libraries work on them where they lie.
#pragma once

#include "runtime/lapack.hpp"

namespace flashover::backends::cpu {

class Blas final : public runtime::LinearAlgebra {
public:
    void multiply(const runtime::MatrixProduct& product) override { multiply_on_host(product); }
};

}  // namespace flashover::backends::cpu
