// What the functions on devices and their memory share.
#pragma once

#include "api/c/boundary.hpp"
#include "backends/backends.hpp"

namespace flashover::api {

backends::Backend active_backend();
void require_backend(backends::Backend backend);

runtime::Device& device_at(backends::Backend backend, int index);

/// Of the active backend, where -1 is the active device.
runtime::Device& device_at(int index);

/// Makes it active, and the one that its backend comes back to on this thread.
void choose_device(runtime::Device& device);

/// Has the user's memory manager print its state. False if the device has none.
bool print_manager(runtime::Device& device, const char* title);

/// Puts a device that was added under the managers that `sibling` has, and takes it out again.
void start_managing(runtime::Device& device, runtime::Device& sibling);
void stop_managing(runtime::Device& device);

}  // namespace flashover::api
