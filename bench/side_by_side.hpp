// Times two ways to do one job.
#pragma once

#include <algorithm>
#include <array>
#include <chrono>
#include <cstdio>
#include <functional>
#include <vector>

/// The median seconds of each, over about `budget` in all. They take turns, so that a machine whose
/// speed drifts treats both alike. The first call of a turn is not counted, because it starts with
/// the other's data in the caches.
inline std::array<double, 2> side_by_side(double budget, const std::function<void()>& ours,
                                          const std::function<void()>& theirs) {
    using Clock = std::chrono::steady_clock;
    auto since = [](Clock::time_point start) {
        return std::chrono::duration<double>(Clock::now() - start).count();
    };
    constexpr int calls_in_turn = 3, least_calls = 6;
    std::array<std::vector<double>, 2> times;
    ours();
    theirs();
    for (const auto first = Clock::now(); times[0].size() < least_calls || since(first) < budget;) {
        for (int side = 0; side < 2; ++side) {
            const auto& run = side == 0 ? ours : theirs;
            run();
            for (int call = 0; call < calls_in_turn; ++call) {
                const auto start = Clock::now();
                run();
                times[side].push_back(since(start));
            }
        }
    }
    for (std::vector<double>& some : times) std::sort(some.begin(), some.end());
    return {times[0][times[0].size() / 2], times[1][times[1].size() / 2]};
}

/// A row of TSV: the job, our ms, theirs, and the ratio.
inline void print_times(const char* job, const std::array<double, 2>& seconds) {
    std::printf("%s\t%.3f\t%.3f\t%.3f\n", job, 1e3 * seconds[0], 1e3 * seconds[1],
                seconds[0] / seconds[1]);
}
