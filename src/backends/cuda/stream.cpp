#include "backends/cuda/stream.hpp"

#include "base/error.hpp"
#include "base/layout.hpp"

#include <algorithm>
#include <utility>

namespace flashover::backends::cuda {

Ref Stream::enter() {
    std::call_once(started_, [&] {
        check(driver().retain_context(&context_, device_));
        check(driver().set_context(context_));
        // Users of device pointers count on its keeping order with the default stream.
        check(driver().create_stream(&stream_, 0));
    });
    check(driver().set_context(context_));
    latest_.store(nullptr, std::memory_order_relaxed);
    const std::lock_guard lock(mutex_);
    send_gathered();
    return stream_;
}

void Stream::launch(Ref function, int threads, int64_t groups, std::span<const uint64_t> words) {
    if (groups > INT32_MAX)
        fail(Cause::Unsupported, "a launch of {} groups is more than CUDA allows", groups);
    SmallVector<const void*, 32> parameters;
    for (const uint64_t& word : words) parameters.push_back(&word);
    const LaunchShape shape{
        {static_cast<unsigned>(groups), 1, 1}, {static_cast<unsigned>(threads), 1, 1}, 0, enter()};
    check(driver().launch(&shape, function, parameters.data(), nullptr));
    latest_.store(function, std::memory_order_relaxed);
}

void Stream::gather(Ref function, int threads, int64_t groups, std::span<const uint64_t> words) {
    const std::lock_guard lock(mutex_);
    if (function != function_ || groups != groups_ || used_ + words.size() > words_.size()) {
        check(driver().set_context(context_));
        send_gathered();
        function_ = function;
        threads_ = threads;
        groups_ = static_cast<int>(groups);
    }
    std::ranges::copy(words, words_.begin() + used_);
    used_ += count_of(words);
}

void Stream::send_gathered() {
    if (used_ == 0) return;
    const int used = std::exchange(used_, 0);
    const auto side_by_side =
        static_cast<unsigned>(std::min(groups_, emit::batch_threads / threads_));
    const LaunchShape shape{
        {1, 1, 1}, {static_cast<unsigned>(threads_), side_by_side, 1}, 0, stream_};
    std::array<const void*, 3> parameters{words_.data(), &used, &groups_};
    check(driver().launch(&shape, function_, parameters.data(), nullptr));
}

}  // namespace flashover::backends::cuda
