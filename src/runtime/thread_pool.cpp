#include "runtime/thread_pool.hpp"

#include "base/error.hpp"
#include "base/layout.hpp"
#include "runtime/trace.hpp"

#include <pthread.h>
#include <sched.h>

#include <charconv>
#include <chrono>
#include <fstream>
#include <mutex>
#include <thread>

namespace flashover::runtime {
namespace {

constexpr int most_threads = 4096;

int permitted_cores() {
    cpu_set_t allowed;
    int64_t cores = sched_getaffinity(0, sizeof allowed, &allowed) == 0
                        ? CPU_COUNT(&allowed)
                        : std::thread::hardware_concurrency();
    int64_t quota = 0, period = 0;
    if (std::ifstream("/sys/fs/cgroup/cpu.max") >> quota >> period && period > 0)
        cores = std::min(cores, divide_up(quota, period));
    return static_cast<int>(std::max<int64_t>(cores, 1));
}

int default_count() {
    const std::string text = environment("FLASHOVER_THREADS");
    int count = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), count);
    if (!text.empty() &&
        (error != std::errc() || *end != '\0' || count < 0 || count > most_threads))
        fail(Cause::Argument, "FLASHOVER_THREADS is '{}', not a number from 0 to {}", text,
             most_threads);
    return count > 0 ? count : permitted_cores();
}

std::atomic<int> chosen_count{0};

/// Launches come in bursts, and waking a thread costs more than a short wait.
template <typename Ready>
bool spin_until(Ready ready) {
    const auto limit = std::chrono::steady_clock::now() + std::chrono::microseconds(200);
    while (!ready()) {
        if (std::chrono::steady_clock::now() > limit) return false;
    }
    return true;
}

/// The system often wakes a thread on the core that woke it, and takes many milliseconds to notice
/// that another is idle.
void leave_core(int core) {
    cpu_set_t allowed;
    if (core < 0 || sched_getcpu() != core || sched_getaffinity(0, sizeof allowed, &allowed) != 0)
        return;
    cpu_set_t others = allowed;
    CPU_CLR(core, &others);
    if (sched_setaffinity(0, sizeof others, &others) == 0)
        sched_setaffinity(0, sizeof allowed, &allowed);
}

class Pool {
public:
    void run(int64_t count, const std::function<void(int64_t, int64_t)>& work) {
        const std::unique_lock lock(serving_, std::try_to_lock);
        if (!lock) return work(0, count);
        threads_ = thread_count();
        for (; workers_ < threads_ - 1; ++workers_)
            std::thread(&Pool::serve, this, workers_ + 1).detach();
        work_ = &work;
        count_ = count;
        next_ = 0;
        callers_core_ = sched_getcpu();
        is_open_ = true;
        ++job_;
        job_.notify_all();
        drain();
        // Workers that have not woken by now will find the job closed.
        is_open_ = false;
        while (!spin_until([&] { return working_ == 0; })) std::this_thread::yield();
    }

private:
    void serve(int number) {
        for (int seen = 0;;) {
            if (!spin_until([&] { return job_ != seen; })) job_.wait(seen);
            seen = job_;
            leave_core(callers_core_);
            ++working_;
            if (is_open_ && number < threads_) drain();
            --working_;
        }
    }

    /// Long ranges first keep memory streams long; short ones last even out the finish.
    void drain() {
        int64_t begin = next_;
        while (begin < count_) {
            const int64_t end = begin + divide_up(count_ - begin, int64_t{2} * threads_);
            if (!next_.compare_exchange_weak(begin, end)) continue;
            (*work_)(begin, end);
            begin = next_;
        }
    }

    std::mutex serving_;
    const std::function<void(int64_t, int64_t)>* work_ = nullptr;
    int64_t count_ = 0;
    int threads_ = 1, workers_ = 0;
    std::atomic<int64_t> next_{0};
    std::atomic<int> job_{0}, working_{0}, callers_core_{-1};
    std::atomic<bool> is_open_{false};
};

Pool*& pool() {
    static Pool* only = [] {
        pthread_atfork(nullptr, nullptr, [] { pool() = new Pool; });  // a child inherits no threads
        return new Pool;
    }();
    return only;
}

}  // namespace

int thread_count() {
    if (chosen_count == 0) chosen_count = default_count();
    return chosen_count;
}

void set_thread_count(int count) {
    if (count < 0 || count > most_threads)
        fail(Cause::Argument, "the thread count {} is not from 0 to {}", count, most_threads);
    chosen_count = count;
}

void share_out(int64_t count, const std::function<void(int64_t, int64_t)>& work) {
    pool()->run(count, work);
}

}  // namespace flashover::runtime
