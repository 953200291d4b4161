// Singular values and eigenvalues. Every result of a matrix is NaN if the matrix holds a NaN or an
// infinity, or if the iteration does not converge. Vectors that are not wanted are empty.
#pragma once

#include "ops/linear/matrices.hpp"
#include "plan/matrix_library.hpp"

namespace flashover::ops {

using runtime::Vectors;

/// The matrix is `left * diag(values) * right`. The values are real, and descend.
struct Svd {
    Array left, values, right;
};

Svd svd(const Array& x, Vectors wanted);

/// Each column of `vectors` has length 1.
struct Eigen {
    Array values, vectors;
};

/// Of a Hermitian matrix, read from its lower triangle. The values are real, and ascend.
Eigen symmetric_eigen(const Array& x, bool wants_vectors);

/// Both results are complex, and in no order.
Eigen eigen(const Array& x, bool wants_vectors);

/// Singular values no greater than `cutoff` times the greatest count as zero.
Array pseudo_inverse(const Array& x, double cutoff);

/// s32: how many singular values exceed both `tolerance` and the rounding error of the greatest.
Array matrix_rank(const Array& x, double tolerance);

}  // namespace flashover::ops
