#include "runtime/kernel_cache.hpp"

#include "runtime/device.hpp"
#include "runtime/disk_cache.hpp"
#include "runtime/process.hpp"
#include "runtime/thread_pool.hpp"
#include "runtime/trace.hpp"

#include <fmt/core.h>

#include <chrono>
#include <future>
#include <map>

namespace flashover::runtime {

std::shared_ptr<Executable> KernelCache::build(const ir::Kernel& kernel) {
    const CompilerUse use;
    const auto start = std::chrono::steady_clock::now();
    if (tracing().ir) report(to_string(kernel));
    // Printing a kernel takes longer than loading it, so the key names the printer instead.
    const std::string compiler = device_.compiler(),
                      key = compiler + " " FLASHOVER_PRINTERS "\n" + kernel.identity();
    std::optional<std::string> binary = compiler.empty() ? std::nullopt : read_cached(key);
    const bool was_cached = binary.has_value();
    std::string source;
    if (!was_cached || tracing().source || !environment("AF_JIT_KERNEL_TRACE").empty()) {
        verify(kernel);
        source = device_.source(kernel);
        report_source(source);
    }
    if (!was_cached) {
        binary = device_.compile(source);
        ++counters().compilations;
        if (!compiler.empty()) write_cached(key, *binary);
    }
    std::shared_ptr<Executable> executable = device_.load(kernel, *binary);
    ++counters().kernels;
    if (tracing().time) {
        const std::chrono::duration<double, std::milli> took =
            std::chrono::steady_clock::now() - start;
        report(fmt::format("flashover: {} {} instructions in {:.1f} ms\n",
                           was_cached ? "loaded" : "compiled", kernel.code.size(), took.count()));
    }
    return executable;
}

std::vector<std::shared_ptr<Executable>> KernelCache::find(
    const std::vector<const ir::Kernel*>& kernels) {
    std::vector<std::shared_ptr<Executable>> found(kernels.size());
    std::map<std::string, std::vector<size_t>> missing;
    for (size_t i = 0; i < kernels.size(); ++i) {
        std::string identity = kernels[i]->identity();
        const std::lock_guard lock(mutex_);
        found[i] = loaded_.find(identity);
        if (!found[i]) missing[std::move(identity)].push_back(i);
    }
    if (missing.empty()) return found;

    auto next = missing.begin();
    auto work = [&] {
        std::unique_lock lock(mutex_);
        while (next != missing.end()) {
            const auto& [identity, places] = *next++;
            lock.unlock();
            const std::shared_ptr<Executable> executable = build(*kernels[places[0]]);
            for (size_t place : places) found[place] = executable;
            lock.lock();
            loaded_.insert(identity, executable);
        }
    };
    std::vector<std::future<void>> helpers;
    while (helpers.size() + 1 < std::min<size_t>(missing.size(), thread_count()))
        helpers.push_back(std::async(std::launch::async, work));
    work();
    for (auto& helper : helpers) helper.get();
    return found;
}

}  // namespace flashover::runtime
