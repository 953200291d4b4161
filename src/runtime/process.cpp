#include "runtime/process.hpp"

#include "base/error.hpp"

#include <pthread.h>

#include <atomic>
#include <bit>
#include <cstdlib>
#include <thread>

namespace flashover::runtime {
namespace {

using namespace std::chrono_literals;

constinit std::atomic<int> forks{0}, compiler_users{0};
constinit std::atomic<bool> is_exiting{false};
constinit thread_local bool has_called_exit = false;

void watch_for_forks() {
    [[maybe_unused]] static const int once = pthread_atfork(nullptr, nullptr, [] {
        ++forks;
        compiler_users = 0;
    });
}

void close_compilers() {
    has_called_exit = true;
    is_exiting = true;
    while (compiler_users > 0) std::this_thread::sleep_for(1ms);
}

}  // namespace

DriverOwner::DriverOwner() : forks_(forks) { watch_for_forks(); }

void DriverOwner::require(const char* driver) const {
    if (forks_ == forks.load(std::memory_order_relaxed)) return;
    fail(Cause::Driver,
         "{} was started before this process was forked, and does not survive that; use the CPU, "
         "or start the process with exec or spawn",
         driver);
}

CompilerUse::CompilerUse() {
    watch_for_forks();
    ++compiler_users;
    if (!is_exiting) return;
    --compiler_users;
    // An error would abort a process that is about to end well, unless it is joining this thread.
    if (!has_called_exit) std::this_thread::sleep_for(10s);
    fail(Cause::Library,
         "a new kernel is needed, but the process is exiting and its compiler has shut down; "
         "compute before main returns, not in a global's destructor");
}

CompilerUse::~CompilerUse() {
    // The latest handler runs first, and a compiler adds more of its own as it meets new code.
    static constinit std::atomic<uint64_t> uses{0};
    if (const uint64_t use = ++uses; !is_exiting && (use < 64 || std::has_single_bit(use)))
        std::atexit(close_compilers);
    --compiler_users;
}

}  // namespace flashover::runtime
