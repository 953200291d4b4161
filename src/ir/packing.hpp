// Threads have no vectors, but a word can stand in for four bytes.
#pragma once

#include "ir/kernel.hpp"

#include <optional>

namespace flashover::ir {

/// The same kernel with each vector of four u8 or bools as one word, or nothing if that would not
/// pay. Stores must be aligned, and loads too but for their immediates.
std::optional<Kernel> pack_bytes(const Kernel& kernel);

}  // namespace flashover::ir
