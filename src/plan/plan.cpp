#include "plan/plan.hpp"

#include "base/error.hpp"
#include "plan/fusion.hpp"
#include "runtime/trace.hpp"

#include <algorithm>
#include <chrono>

namespace flashover::plan {

using Source = schedule::Binding::Source;

Plan::Plan(const Program& program, runtime::Device& device) : device_(device) {
    // Only a finished kernel shows how much scratch and how many arguments it takes.
    for (Limits limits;; limits = limits.halved()) {
        Fusion fusion = fuse(program, limits);
        steps_.clear();
        for (const schedule::Body& body : fusion.bodies) {
            for (schedule::Launch& launch : lower_or_reuse(body, fusion.slots, device.target))
                steps_.push_back({std::move(launch)});
        }
        if (!std::ranges::all_of(
                steps_, [&](const Step& step) { return step.launch.fits(device.target); })) {
            ensure(limits.terms > 0, "single operations to fit the device");
            continue;
        }
        if (runtime::tracing().plan) {
            std::string text = fmt::format("flashover: plan for {} nodes\n{}",
                                           program.entries.size(), fusion.reasons);
            for (const schedule::Body& body : fusion.bodies) text += " kernel\n" + to_string(body);
            runtime::report(text);
        }
        slots_ = std::move(fusion.slots);
        results_ = std::move(fusion.results);
        break;
    }
    std::vector<const ir::Kernel*> kernels;
    for (const Step& step : steps_) kernels.push_back(&step.launch.kernel);
    const auto executables = device.kernels.find(kernels);
    for (size_t i = 0; i < steps_.size(); ++i) {
        steps_[i].executable = executables[i];
        steps_[i].launch.kernel = {};
    }
    find_lifetimes(count_of(program.slots));
}

void Plan::find_lifetimes(int input_count) {
    std::vector<Step*> last_use(slots_.size());
    for (Step& step : steps_) {
        for (const schedule::Binding& word : step.launch.words) {
            if (word.source != Source::Buffer) continue;
            step.bytes += slots_[word.slot].length * size_of(slots_[word.slot].type);
            if (word.slot < input_count) continue;
            if (std::exchange(last_use[word.slot], &step) == nullptr)
                step.born.push_back(word.slot);
        }
    }
    for (int slot = 0; slot < count_of(slots_); ++slot)
        if (last_use[slot] != nullptr) last_use[slot]->dying.push_back(slot);
}

SmallVector<runtime::Buffer, 8> Plan::run(std::span<const Input> inputs,
                                          std::span<const Number> constants,
                                          const Axes& kept) const {
    SmallVector<runtime::Buffer, 8> buffers(slots_.size());
    auto resolve = [&](const schedule::Binding& word) -> uint64_t {
        const bool is_input = word.slot < count_of(inputs);
        auto offset = [&] { return word.number + (is_input ? inputs[word.slot].offset : 0); };
        switch (word.source) {
        case Source::Buffer:
            return reinterpret_cast<uintptr_t>(
                (is_input ? inputs[word.slot].storage->buffer : buffers[word.slot]).handle());
        case Source::Offset: return offset();
        case Source::Quads: return offset() / 4;
        case Source::Constant: return constants[word.slot].bits(static_cast<int>(word.number));
        default: return word.number;
        }
    };
    for (const Step& step : steps_) {
        for (int slot : step.born)
            buffers[slot] = runtime::Buffer(device_.allocator,
                                            slots_[slot].length * size_of(slots_[slot].type));
        SmallVector<uint64_t, 32> words;
        for (const schedule::Binding& word : step.launch.words) words.push_back(resolve(word));
        if (runtime::tracing().time)
            launch_and_time(step, {words.data(), words.size()});
        else
            step.executable->launch({words.data(), words.size()}, step.launch.groups,
                                    step.launch.work);
        if (runtime::tracing().waits) device_.synchronize();
        runtime::counters().launches.fetch_add(1, std::memory_order_relaxed);
        for (int slot : step.dying)
            if (std::ranges::find(kept, slot) == kept.end()) buffers[slot] = runtime::Buffer();
    }
    return buffers;
}

void Plan::launch_and_time(const Step& step, std::span<const uint64_t> words) const {
    device_.synchronize();
    const auto start = std::chrono::steady_clock::now();
    step.executable->launch(words, step.launch.groups, step.launch.work);
    device_.synchronize();
    const std::chrono::duration<double> took = std::chrono::steady_clock::now() - start;
    runtime::report(fmt::format("flashover: {} kernel, {} groups, {:.3f} ms, {:.1f} GB/s\n",
                                step.launch.pattern, step.launch.groups, took.count() * 1e3,
                                static_cast<double>(step.bytes) / took.count() / 1e9));
}

}  // namespace flashover::plan
