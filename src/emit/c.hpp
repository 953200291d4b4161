// Prints a kernel in a GPU dialect of C. The source includes no headers.
#pragma once

#include "ir/kernel.hpp"

namespace flashover::emit {

enum class Dialect { Cuda, OpenCl };

// A batched kernel, in CUDA only, takes this many words, how many of them are used, and the groups
// in each launch. It runs as one block, with groups side by side up to this many threads.
constexpr int batch_words = 480, batch_threads = 1024;

bool can_batch(const ir::Kernel& kernel);

/// The entry point is named `run`.
std::string c_source(const ir::Kernel& kernel, Dialect dialect);

}  // namespace flashover::emit
