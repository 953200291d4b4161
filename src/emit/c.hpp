// Prints a kernel in a GPU dialect of C. The source includes no headers.
#pragma once

#include "ir/kernel.hpp"

namespace flashover::emit {

enum class Dialect { Cuda, OpenCl };

/// The entry point is named `run`.
std::string c_source(const ir::Kernel& kernel, Dialect dialect);

}  // namespace flashover::emit
