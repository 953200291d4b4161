// How a workload joins the benchmark.
#pragma once

#include <flashover.h>

#include <functional>
#include <string>
#include <vector>

using Run = std::function<void()>;

struct Workload {
    std::string name;
    Run (*make)();
};

inline std::vector<Workload> workloads;

/// Whether to use the large sizes.
inline bool gpu;

/// The body prepares the inputs, and returns what is timed.
#define WORKLOAD(name)                                                              \
    static Run make_##name();                                                       \
    static const int added_##name = (workloads.push_back({#name, make_##name}), 0); \
    static Run make_##name()

inline int size(int on_cpu, int on_gpu) { return gpu ? on_gpu : on_cpu; }

inline af::array stored(af::array a) {
    a.eval();
    return a;
}

inline af::array noise(const af::dim4& dims, af::dtype type = f32) {
    return stored(randu(dims, type));
}
