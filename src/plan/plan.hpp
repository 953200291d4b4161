// The compiled launches that compute a program, ready for any buffers and constants.
#pragma once

#include "plan/program.hpp"
#include "schedule/schedule.hpp"

namespace flashover::plan {

struct Input {
    std::shared_ptr<graph::Storage> storage;
    int64_t offset = 0;  // a multiple of four
};

class Plan {
public:
    Plan(const Program& program, runtime::Device& device);

    /// The new slot that holds an entry's values, or -1.
    int slot_of(int entry) const { return results_[entry]; }

    /// Returns a buffer for each slot; only those in `kept` are still alive.
    SmallVector<runtime::Buffer, 8> run(std::span<const Input> inputs,
                                        std::span<const Number> constants, const Axes& kept) const;

private:
    struct Step {
        schedule::Launch launch;
        std::shared_ptr<runtime::Executable> executable;
        Axes born, dying;   // slots first and last used here
        int64_t bytes = 0;  // read and written
    };

    void find_lifetimes(int input_count);
    void launch_and_time(const Step& step, std::span<const uint64_t> words) const;

    runtime::Device& device_;
    std::vector<schedule::Slot> slots_;
    std::vector<int> results_;
    std::vector<Step> steps_;
};

}  // namespace flashover::plan
