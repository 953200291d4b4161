// Prints a kernel as LLVM IR.
#pragma once

#include "ir/kernel.hpp"

#include <functional>

namespace flashover::emit {

/// A library routine that computes a function on `lanes` lanes at once.
struct Routine {
    std::string symbol;
    int lanes = 1;
};

using RoutineFinder = std::function<Routine(ir::Maths, ir::Scalar)>;

constexpr std::string_view llvm_entry = "flashover_kernel";

/// Defines `void llvm_entry(const uint64_t* words, int64_t first_group, int64_t end_group, void*
/// scratch)`. Buffers and scratch are aligned to 64 bytes.
std::string llvm_source(const ir::Kernel& kernel, const RoutineFinder& find_routine);

}  // namespace flashover::emit
