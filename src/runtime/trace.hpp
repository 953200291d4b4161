// What the library reports about its own work.
#pragma once

#include <atomic>
#include <cstdint>
#include <string>

namespace flashover::runtime {

/// The topics that FLASHOVER_TRACE asks for, and ArrayFire's aids to debugging.
struct Tracing {
    bool plan = false;
    bool ir = false;
    bool source = false;
    bool time = false;
    bool errors = false;  // each is printed as well as returned
    bool waits = false;   // for each kernel to finish
    bool frees = false;   // each buffer at once, so that checkers see its end
};

const Tracing& tracing();

/// Writes to standard error in one piece.
void report(const std::string& text);

/// Writes a kernel's source wherever that was asked for.
void report_source(const std::string& source);

struct Counters {
    std::atomic<int64_t> kernels{0};  // loaded, whether compiled or found on disk
    std::atomic<int64_t> compilations{0};
    std::atomic<int64_t> launches{0};
};

Counters& counters();

/// Empty if the variable is not set.
std::string environment(const char* name);

}  // namespace flashover::runtime
