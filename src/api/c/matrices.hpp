// What the C functions on matrices share.
#pragma once

#include "api/c/boundary.hpp"

namespace flashover::api {

/// `x` as it is, transposed, conjugated or both.
Array used_as(const Array& x, af_mat_prop use);

/// Writes the only element of `x`. `imaginary` may be null.
void read_parts(const Array& x, double* real, double* imaginary);

}  // namespace flashover::api
