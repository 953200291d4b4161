// Finds the devices of each backend, on first use.
#pragma once

#include "runtime/device.hpp"

#include <optional>

namespace flashover::backends {

/// Numbered as in ArrayFire's ABI.
enum class Backend { Cpu = 1, Cuda = 2, OpenCl = 4, OneApi = 8 };

using Devices = std::vector<runtime::Device*>;

/// Fastest first, and never empty: it throws with the reason instead.
const Devices& devices(Backend backend);

/// The one that AF_CUDA_DEFAULT_DEVICE or its like names, else the first.
runtime::Device& default_device(Backend backend);

/// A user's own devices follow those that were found. A list that was returned never changes.
void add_device(Backend backend, runtime::Device& device);
void remove_device(runtime::Device& device);

bool is_present(Backend backend);

/// FLASHOVER_BACKEND if that is set, else the preferred one if it is present, else the fastest.
Backend default_backend();

/// Loads no driver.
void prefer(std::optional<Backend> backend);

const char* name(Backend backend);

// One for each folder.
Devices find_cpu_devices();
Devices find_cuda_devices();
Devices find_opencl_devices();
Devices find_oneapi_devices();

/// The sycl::queue of a oneAPI device.
void* sycl_queue_of(runtime::Device& device);

}  // namespace flashover::backends
