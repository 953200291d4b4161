// Collects the instructions of one kernel, sharing repeats and folding constants as they come.
#pragma once

#include "base/target.hpp"
#include "ir/index.hpp"

#include <functional>
#include <unordered_map>

namespace flashover::ir {

class Builder {
public:
    Builder(const Target& target, Scalar index_scalar, int threads);
    Builder(const Builder&) = delete;
    Builder& operator=(const Builder&) = delete;

    const Target& target() const { return target_; }
    Scalar index_scalar() const { return index_scalar_; }

    Value integer(Scalar scalar, int64_t number);
    Value real(Scalar scalar, double number);
    Value truth(bool holds) { return integer(Scalar::Bool, holds ? 1 : 0); }
    Value argument(Scalar scalar);
    Value ramp(Scalar scalar, int lanes);
    Index group();
    Index thread();

    int memory(Memory memory);
    Value load(int memory, const Index& first, int lanes, Access access = Access::Plain);
    void store(int memory, const Index& first, Value value, Access access = Access::Plain);
    Value atomic(int memory, const Index& at, Update how, Value value);
    void prefetch(int memory, const Index& at);

    Value variable(Scalar scalar, int lanes);
    Value get(Value variable);
    void set(Value variable, Value value);

    void loop(const Index& begin, const Index& end, const std::function<void(Index)>& body,
              int64_t step = 1);
    /// `holds` is traced inside the loop, before `body`.
    void loop_while(const std::function<Value()>& holds, const std::function<void()>& body);
    void when(Value condition, const std::function<void()>& then,
              const std::function<void()>& otherwise = {});
    void barrier();

    Value less(const Index& a, const Index& b);
    Value at_most(const Index& a, const Index& b) { return less(a, b + 1); }
    Index least(const Index& a, const Index& b);
    Index most(const Index& a, const Index& b);
    Index choose(Value condition, const Index& then, const Index& otherwise);

    /// Records that a value lies between 0 and `highest`.
    void bound(Value value, int64_t highest) { highest_[value.id()] = highest; }
    std::optional<int64_t> highest(int32_t id) const;

    /// Names the innermost open block of code.
    int current_block() const { return block_; }
    bool is_open(int block) const { return open_[block]; }

    /// Drops unused instructions and gives up the kernel.
    Kernel finish();

    // For the operators on values.
    const Instruction& instruction(int32_t id) const { return kernel_.code[id]; }
    const Instruction& instruction(Value value) const { return instruction(value.id()); }
    Value lanewise(Op op, Scalar result, std::initializer_list<Value> operands,
                   int64_t immediate = 0);
    Value emit(const Instruction& instruction);
    int pattern(const std::vector<int>& lanes);

private:
    struct Hash {
        size_t operator()(const Instruction& instruction) const;
    };

    Value append(const Instruction& instruction);
    Instruction accessing(Op op, int memory, const Index& first, int lanes, Access access);
    void block(const std::function<void()>& body);

    const Target& target_;
    Scalar index_scalar_;
    Kernel kernel_;
    std::unordered_map<Instruction, int32_t, Hash> seen_;
    std::unordered_map<int32_t, int64_t> highest_;
    std::vector<int> blocks_;  // of each instruction
    std::vector<bool> open_{true};
    int block_ = 0;
    int32_t scratch_changed_ = 0;  // earlier loads from scratch are stale
};

}  // namespace flashover::ir
