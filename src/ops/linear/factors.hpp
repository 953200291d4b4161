// LU, Cholesky and QR factors. They launch at once, and do not wait for the device.
#pragma once

#include "ops/linear/matrices.hpp"

namespace flashover::ops {

/// With partial pivoting.
struct Lu {
    Array factors;  // U, and below it L without its diagonal of ones
    Array swaps;    // s32: row i was swapped with row `swaps[i] - 1`, for each i in turn
    Array status;   // s32: 0, or the place of the first zero pivot, from 1

    Array lower() const;
    Array upper() const;

    /// s32: row i of L U is row `order[i]` of the matrix.
    Array order() const;
};

Lu lu(const Array& x);

struct Cholesky {
    Array factor;  // the other triangle is as it was
    Array status;  // s32: 0, or the size of the first leading block that is not positive definite
};

/// Reads one triangle.
Cholesky cholesky(const Array& x, bool is_upper);

/// By Householder reflections.
struct Qr {
    Array factors;  // R, and below it the reflectors
    Array scales;

    /// The first columns of Q and rows of R: at least the lesser side, and at most the rows.
    Array q(int64_t columns) const;
    Array r(int64_t rows) const;
};

Qr qr(const Array& x);

/// In double precision where the device has it, so that more of them are in range.
Array determinant(const Array& x);

}  // namespace flashover::ops
