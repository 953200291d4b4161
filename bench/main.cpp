// Usage: workloads [--gpu] [--list] [NAME ...]
// Prints TSV: workload, median ms, first-call ms, peak MiB. --gpu picks the large sizes; the
// backend is the library's default.
#include "workload.hpp"

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <set>

namespace {

/// Per call, over `count` calls and one synchronisation.
double milliseconds(const Run& run, int count = 1) {
    const auto start = std::chrono::steady_clock::now();
    for (int call = 0; call < count; ++call) run();
    af::sync();
    return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start)
               .count() /
           count;
}

void measure(const Workload& workload) {
    noise(af::dim4(1));  // so that the first call does not pay for loading the compiler
    const Run run = workload.make();
    af::sync();
    af::resetPeakMemory();
    const double first = milliseconds(run);
    // As for the peers, short calls on a GPU are timed in batches, so that waiting for it does not
    // count.
    const int batch = gpu ? std::clamp(static_cast<int>(10 / milliseconds(run)), 1, 20) : 1;
    std::vector<double> times;
    for (double spent = 0; spent < 400 || times.size() < 5; spent += times.back() * batch)
        times.push_back(milliseconds(run, batch));
    std::ranges::sort(times);
    std::printf("%s\t%.4f\t%.1f\t%.1f\n", workload.name.c_str(), times[times.size() / 2], first,
                static_cast<double>(af::getStatistics().peak_bytes) / (1 << 20));
    std::fflush(stdout);
}

}  // namespace

int main(int argc, char** argv) try {
    std::set<std::string> wanted(argv + 1, argv + argc);
    gpu = wanted.erase("--gpu") > 0;
    const bool lists = wanted.erase("--list") > 0;
    for (const std::string& name : wanted) {
        if (std::ranges::find(workloads, name, &Workload::name) != workloads.end()) continue;
        std::fprintf(stderr, "there is no workload named %s\n", name.c_str());
        return 2;
    }
    for (const Workload& workload : workloads) {
        if (lists)
            std::puts(workload.name.c_str());
        else if (wanted.empty() || wanted.contains(workload.name))
            measure(workload);
    }
    return 0;
} catch (const af::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
