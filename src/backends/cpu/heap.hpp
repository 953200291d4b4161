// The host's buffers. Large ones lie on huge pages, which are five times quicker to touch at first.
#pragma once

#include <atomic>
#include <cstdint>
#include <mutex>

namespace flashover::backends::cpu {

class Heap {
public:
    /// Aligned to a cache line, or null.
    void* take(int64_t bytes);

    /// `bytes` is 0 for memory that came from malloc.
    void give(void* buffer, int64_t bytes);

private:
    /// Takes ordinary pages from a run of huge ones. Each piece goes back to the system by itself.
    char* cut(int64_t length);

    std::atomic<int64_t> taken_{0};
    std::mutex mutex_;  // guards the rest
    char* next_ = nullptr;
    int64_t left_ = 0;
};

}  // namespace flashover::backends::cpu
