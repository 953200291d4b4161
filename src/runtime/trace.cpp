#include "runtime/trace.hpp"

#include <cstdio>
#include <cstdlib>

namespace flashover::runtime {

const Tracing& tracing() {
    static const Tracing topics = [] {
        const std::string wanted = environment("FLASHOVER_TRACE");
        auto has = [&](const char* topic) {
            return wanted == "1" || wanted == "all" || wanted.find(topic) != std::string::npos;
        };
        return Tracing{has("plan"), has("ir"), has("source"), has("time")};
    }();
    return topics;
}

void report(const std::string& text) { std::fputs(text.c_str(), stderr); }

Counters& counters() {
    static Counters all;
    return all;
}

std::string environment(const char* name) {
    const char* value = std::getenv(name);
    return value != nullptr ? value : "";
}

}  // namespace flashover::runtime
