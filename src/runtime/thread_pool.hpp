// The threads that share out the groups of a CPU launch.
#pragma once

#include <cstdint>
#include <functional>

namespace flashover::runtime {

/// FLASHOVER_THREADS, or else every core that the process may use.
int thread_count();

/// Zero restores the default.
void set_thread_count(int count);

/// Calls `work` on ranges that together cover 0 to `count`, on this thread and others. It must
/// not throw. While the pool serves one caller, other callers work alone.
void share_out(int64_t count, const std::function<void(int64_t begin, int64_t end)>& work);

}  // namespace flashover::runtime
