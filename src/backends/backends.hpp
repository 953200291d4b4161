// Finds the devices of each backend, on first use.
#pragma once

#include "runtime/device.hpp"

namespace flashover::backends {

/// Numbered as in ArrayFire's ABI.
enum class Backend { Cpu = 1, Cuda = 2, OpenCl = 4, OneApi = 8 };

using Devices = std::vector<runtime::Device*>;

/// Fastest first, and never empty: it throws with the reason instead.
const Devices& devices(Backend backend);

bool is_present(Backend backend);

/// FLASHOVER_BACKEND if that is set, else the fastest present.
Backend default_backend();

const char* name(Backend backend);

// One for each folder.
Devices find_cpu_devices();
Devices find_cuda_devices();
Devices find_opencl_devices();

}  // namespace flashover::backends
