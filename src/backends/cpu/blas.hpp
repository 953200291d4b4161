// Matrix products through OpenBLAS.
#pragma once

#include "runtime/linear_algebra.hpp"

namespace flashover::backends::cpu {

class Blas final : public runtime::LinearAlgebra {
public:
    void multiply(const runtime::MatrixProduct& product) override;
};

}  // namespace flashover::backends::cpu
