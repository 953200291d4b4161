// OpenBLAS and LAPACKE on the host's memory. They serve the CPU, and every device with no LAPACK.
#pragma once

#include "runtime/linear_algebra.hpp"

namespace flashover::runtime {

void multiply_on_host(const MatrixProduct& product);

class Allocator;

/// Workspaces come from `pool`, whose memory must be the host's, or from the heap if that is null.
void factorise_on_host(const Factoring& job, Allocator* pool = nullptr);

}  // namespace flashover::runtime
