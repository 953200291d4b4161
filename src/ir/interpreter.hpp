// The reference for what a kernel does. Tests check the compilers against it; no backend uses it.
#pragma once

#include "ir/kernel.hpp"

#include <span>

namespace flashover::ir {

/// Runs every group. Throws on an access out of bounds or misaligned, on threads that race for
/// scratch memory, and on threads that part ways at a barrier.
void interpret(const Kernel& kernel, int64_t groups, std::span<const std::span<std::byte>> buffers,
               std::span<const uint64_t> arguments);

}  // namespace flashover::ir
