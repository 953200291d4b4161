// What schedules may know about a device: its capabilities, never its backend.
#pragma once

#include <cstdint>

namespace flashover {

struct Target {
    /// Work runs as groups of threads that share scratch memory. Otherwise a group is one thread
    /// that works on vectors.
    bool has_thread_groups = false;
    bool has_fused_multiply_add = true;
    bool has_doubles = true;

    /// Whether exp, log and the like are best left to the device's own compiler.
    bool has_native_maths = false;

    /// Whether kernels may index with 32 bits when every buffer is small enough.
    bool prefers_narrow_addresses = false;

    int vector_bytes = 16;

    /// A power of two.
    int group_threads = 1;

    /// How many threads can exchange registers; 0 if none can.
    int subgroup_threads = 0;

    /// Whether a subgroup, of 32 threads, can multiply small matrices of bits or of f16.
    bool has_matrix_units = false;

    /// How many threads it takes to keep the device busy. It does not follow the user's thread
    /// count, so that neither does the order of a sum.
    int64_t busy_threads = 64;

    int64_t scratch_bytes = int64_t{256} << 10;
    int64_t argument_bytes = 4096;

    /// Outputs this large bypass the cache; 0 if none do.
    int64_t streaming_bytes = 0;

    /// Groups start in the order of their numbers, so one may wait for those before it.
    bool starts_groups_in_order = false;

    bool operator==(const Target&) const = default;
};

}  // namespace flashover
