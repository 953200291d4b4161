// LLVM, found at run time and driven by text, as the CPU's assembler and linker.
#pragma once

#include <cstdint>
#include <memory>
#include <string>

namespace flashover::backends::cpu {

/// The version of LLVM and the processor that it compiles for.
std::string assembler_identity();

/// Turns LLVM IR into an object file.
std::string assemble(const std::string& source);

/// The code of an object file, callable while this lives.
struct LinkedKernel {
    void (*entry)(const uint64_t* words, int64_t first_group, int64_t end_group, void* scratch);
    std::shared_ptr<void> code;
};

LinkedKernel link(std::string object);

}  // namespace flashover::backends::cpu
