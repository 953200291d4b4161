// Matrix products through OpenBLAS.
#pragma once

#include "runtime/device.hpp"

namespace flashover::backends::cpu {

void multiply(const runtime::MatrixProduct& product);

}  // namespace flashover::backends::cpu
