// The CUDA toolkit's libraries. The compiler works without a GPU.
#pragma once

#include "runtime/device.hpp"

namespace flashover::backends::cuda {

/// What schedules may assume of a GPU with this many multiprocessors.
Target target_for(int multiprocessors, int capability = 90);

/// NVRTC's version. Throws if it is not installed.
std::string compiler_version();

/// Machine code for a compute capability such as 90, or PTX if NVRTC is older than the GPU.
std::string compile(const std::string& source, int capability);

/// Where the toolkit's library `stem`, such as "cublas", may be. Some are numbered `behind` the
/// toolkit.
std::vector<std::string> library_names(const char* stem, int behind = 0);

}  // namespace flashover::backends::cuda
