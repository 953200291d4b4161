// Drivers and vendor libraries take memory of their own, which idle buffers and plans may be
// holding.
#pragma once

#include "base/error.hpp"

namespace flashover::runtime {

class Device;

/// Gives back all that the device keeps only to save time.
void free_caches(Device& device);

/// Calls `action`, and once more with the caches freed if it may have lacked memory. Many libraries
/// report that as a fault of their own. A failed `action` must be safe to repeat.
template <typename Action>
auto with_room(Device& device, Action action) {
    try {
        return action();
    } catch (const Error& error) {
        if (error.cause() != Cause::Memory && error.cause() != Cause::Driver) throw;
    }
    free_caches(device);
    return action();
}

}  // namespace flashover::runtime
