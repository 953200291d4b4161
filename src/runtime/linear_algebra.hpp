// What a device's vendor libraries do with dense matrices of f32, f64, c32 and c64.
#pragma once

#include "base/dtype.hpp"

namespace flashover::runtime {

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

class LinearAlgebra {
public:
    virtual ~LinearAlgebra() = default;

    virtual void multiply(const MatrixProduct& product) = 0;
};

}  // namespace flashover::runtime
