// What the operations on matrices share. A matrix lies on axes 0 and 1, and later axes are batches.
// A result with one vector or number for each matrix keeps those batches.
#pragma once

#include "graph/array.hpp"

namespace flashover::ops {

/// In the type in which to compute, after checking that the elements are floating.
Array floating_matrices(const Array& x);
void require_square(const Array& x);
void require_same_type(const Array& a, const Array& b);

/// `result` in the precision of the operand `x`.
Array rounded_like(const Array& result, const Array& x);

Array adjoint(const Array& x);

/// The first `rows` and `columns` of each matrix, with zeros where it has too few.
Array corner(const Array& x, int64_t rows, int64_t columns);

/// One for each matrix of `x`, in its type.
Array identities(const Array& x, int64_t rows, int64_t columns);

struct Triangle {
    bool is_upper = false;
    bool is_unit = false;  // its diagonal is taken to be ones
};

/// Zeros elsewhere.
Array keep(const Array& x, Triangle which);

/// `x` where `holds`, and NaN elsewhere.
Array nan_unless(const Array& holds, const Array& x);

/// The gap between 1 and the next number in a working type.
double epsilon(DType type);

}  // namespace flashover::ops
