#include "runtime/trace.hpp"

#include <fmt/core.h>

#include <cstdio>
#include <cstdlib>
#include <fstream>

namespace flashover::runtime {

const Tracing& tracing() {
    static const Tracing topics = [] {
        const std::string wanted = environment("FLASHOVER_TRACE");
        auto has = [&](const char* topic) {
            return wanted == "1" || wanted == "all" || wanted.find(topic) != std::string::npos;
        };
        auto is_on = [](const char* variable) {
            const std::string value = environment(variable);
            return !value.empty() && value != "0";
        };
        const std::string modules = environment("AF_TRACE");
        const bool has_jit =
            modules.find("jit") != std::string::npos || modules.find("all") != std::string::npos;
        return Tracing{.plan = has("plan") || has_jit,
                       .ir = has("ir"),
                       .source = has("source"),
                       .time = has("time"),
                       .errors = is_on("AF_PRINT_ERRORS"),
                       .waits = is_on("AF_SYNCHRONOUS_CALLS"),
                       .frees = is_on("AF_MEM_DEBUG")};
    }();
    return topics;
}

void report(const std::string& text) { std::fputs(text.c_str(), stderr); }

void report_source(const std::string& source) {
    const std::string place = environment("AF_JIT_KERNEL_TRACE");
    if (tracing().source || place == "stderr") report(source);
    if (place == "stdout") {
        std::fputs(source.c_str(), stdout);
        std::fflush(stdout);
    } else if (place.starts_with('/')) {
        const std::string path =
            fmt::format("{}/kernel-{:016x}.txt", place, std::hash<std::string>()(source));
        if (!(std::ofstream(path) << source))
            report(fmt::format("flashover: cannot write {} for AF_JIT_KERNEL_TRACE\n", path));
    }
}

Counters& counters() {
    static Counters all;
    return all;
}

std::string environment(const char* name) {
    const char* value = std::getenv(name);
    return value != nullptr ? value : "";
}

}  // namespace flashover::runtime
