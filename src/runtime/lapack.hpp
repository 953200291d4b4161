// OpenBLAS and LAPACKE on the host's memory. They serve the CPU, and every device with no LAPACK.
#pragma once

#include "runtime/linear_algebra.hpp"

namespace flashover::runtime {

void multiply_on_host(const MatrixProduct& product);
void factorise_on_host(const Factoring& job);

}  // namespace flashover::runtime
