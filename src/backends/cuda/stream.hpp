// A device's one queue.
//
// A launch costs the host about 3 microseconds, many times what a tiny kernel takes to run. So a
// run of launches of one tiny kernel is gathered and sent as one, whose single group takes them in
// turn. Anything else that uses the stream sends them first, so the order never changes.
#pragma once

#include "backends/cuda/driver.hpp"
#include "emit/c.hpp"

#include <atomic>
#include <mutex>
#include <span>

namespace flashover::backends::cuda {

class Stream {
public:
    explicit Stream(int device) : device_(device) {}

    /// Makes the device current on this thread, and sends what has been gathered.
    Ref enter();

    void launch(Ref function, int threads, int64_t groups, std::span<const uint64_t> words);

    /// `function` is the batched form of a kernel.
    void gather(Ref function, int threads, int64_t groups, std::span<const uint64_t> words);

    /// Whether the stream's latest use was a launch of `function`, and another may be gathered.
    bool follows(Ref function) const {
        return latest_.load(std::memory_order_relaxed) == function &&
               !is_shared_.load(std::memory_order_relaxed);
    }

    /// Ends gathering for good, because the user's own launches would overtake what is gathered.
    void share() {
        is_shared_ = true;
        enter();
    }

    /// Null until the first enter().
    Ref context() const { return context_; }

private:
    void send_gathered();

    int device_;
    std::once_flag started_;
    Ref context_ = nullptr, stream_ = nullptr;
    std::atomic<Ref> latest_{nullptr};
    std::atomic<bool> is_shared_{false};

    std::mutex mutex_;  // guards the rest
    Ref function_ = nullptr;
    int threads_ = 0, groups_ = 0, used_ = 0;
    std::array<uint64_t, emit::batch_words> words_{};
};

}  // namespace flashover::backends::cuda
