#include "ir/builder.hpp"

#include "ir/meaning.hpp"

#include <algorithm>
#include <string_view>

namespace flashover::ir {
namespace {

/// Which instructions have an effect or feed one. Writing a variable counts only if it is read.
std::vector<bool> find_needed(const std::vector<Instruction>& code) {
    std::vector<bool> needed(code.size());
    for (bool changed = true; changed;) {
        changed = false;
        for (size_t id = code.size(); id-- > 0;) {
            const Instruction& in = code[id];
            if (in.op == Op::Set ? needed[in.operands[0]] : has_effect(in.op)) needed[id] = true;
            if (!needed[id]) continue;
            for (int32_t operand : in.operands) {
                if (operand == none || needed[operand]) continue;
                needed[operand] = true;
                changed = changed || code[operand].op == Op::Variable;
            }
        }
    }
    return needed;
}

}  // namespace

size_t Builder::Hash::operator()(const Instruction& instruction) const {
    const std::string_view bytes(reinterpret_cast<const char*>(&instruction), sizeof instruction);
    return std::hash<std::string_view>()(bytes);
}

Builder::Builder(const Target& target, Scalar index_scalar, int threads)
    : target_(target), index_scalar_(index_scalar) {
    kernel_.threads = threads;
}

Value Builder::append(const Instruction& instruction) {
    kernel_.code.push_back(instruction);
    blocks_.push_back(is_global(instruction.op) ? 0 : block_);
    return {this, count_of(kernel_.code) - 1};
}

Value Builder::emit(const Instruction& instruction) {
    const auto [place, is_new] = seen_.try_emplace(instruction, none);
    const bool reads_scratch =
        instruction.op == Op::Load && !kernel_.memories[instruction.memory].is_buffer();
    if (is_new || !is_open(blocks_[place->second]) ||
        (reads_scratch && place->second < scratch_changed_))
        place->second = append(instruction).id();
    return {this, place->second};
}

Value Builder::lanewise(Op op, Scalar result, std::initializer_list<Value> operands,
                        int64_t immediate) {
    Instruction in{.op = op, .scalar = result, .immediate = immediate};
    std::array<uint64_t, 3> bits{};
    bool is_known = op != Op::Call;  // a device's functions may round differently from the host's
    size_t place = 0;
    for (Value operand : operands) {
        in.lanes = std::max(in.lanes, static_cast<uint16_t>(operand.lanes()));
        is_known = is_known && operand.known();
        bits[place++] = operand.known().value_or(0);
    }
    if (is_known) {
        const uint64_t folded = compute(in, operands.begin()->scalar(), bits[0], bits[1], bits[2]);
        return emit({.scalar = result, .immediate = static_cast<int64_t>(folded)});
    }
    place = 0;
    for (Value operand : operands) in.operands[place++] = splat(operand, in.lanes).id();
    return emit(in);
}

int Builder::pattern(const std::vector<int>& lanes) {
    auto& patterns = kernel_.patterns;
    const auto place = std::ranges::find(patterns, lanes) - patterns.begin();
    if (place == count_of(patterns)) patterns.push_back(lanes);
    return static_cast<int>(place);
}

Value Builder::integer(Scalar scalar, int64_t number) {
    if (is_float(scalar)) return real(scalar, static_cast<double>(number));
    return emit({.scalar = scalar, .immediate = static_cast<int64_t>(canonical(scalar, number))});
}

Value Builder::real(Scalar scalar, double number) {
    if (!is_float(scalar)) return integer(scalar, static_cast<int64_t>(number));
    return emit({.scalar = scalar, .immediate = static_cast<int64_t>(float_bits(scalar, number))});
}

Value Builder::argument(Scalar scalar) {
    kernel_.arguments.push_back(scalar);
    return append(
        {.op = Op::Argument, .scalar = scalar, .immediate = count_of(kernel_.arguments) - 1});
}

Value Builder::ramp(Scalar scalar, int lanes) {
    return emit({.op = Op::Ramp, .scalar = scalar, .lanes = static_cast<uint16_t>(lanes)});
}

Index Builder::group() { return Index(emit({.op = Op::Group, .scalar = index_scalar_})); }

Index Builder::thread() {
    const Value thread = emit({.op = Op::Thread, .scalar = index_scalar_});
    bound(thread, kernel_.threads - 1);
    return Index(thread);
}

int Builder::memory(Memory memory) {
    kernel_.memories.push_back(memory);
    return count_of(kernel_.memories) - 1;
}

Instruction Builder::accessing(Op op, int memory, const Index& first, int lanes, Access access) {
    return {.op = op,
            .scalar = kernel_.memories[memory].scalar,
            .lanes = static_cast<uint16_t>(lanes),
            .operands = {(first - first.constant()).value(*this).id(), none, none},
            .immediate = first.constant(),
            .memory = memory,
            .access = access};
}

Value Builder::load(int memory, const Index& first, int lanes, Access access) {
    const Instruction in = accessing(Op::Load, memory, first, lanes, access);
    return kernel_.memories[memory].kind == Memory::Kind::Output ? append(in) : emit(in);
}

void Builder::store(int memory, const Index& first, Value value, Access access) {
    Instruction in = accessing(Op::Store, memory, first, value.lanes(), access);
    in.operands[1] = value.id();
    const int32_t id = append(in).id();
    if (!kernel_.memories[memory].is_buffer()) scratch_changed_ = id;
}

Value Builder::atomic(int memory, const Index& at, Update how, Value value) {
    Instruction in = accessing(Op::Atomic, memory, at, 1, Access::Plain);
    in.operands[1] = value.id();
    in.update = how;
    const Value before = append(in);
    scratch_changed_ = before.id();
    return before;
}

void Builder::prefetch(int memory, const Index& at) {
    emit(accessing(Op::Prefetch, memory, at, 1, Access::Plain));
}

Value Builder::variable(Scalar scalar, int lanes) {
    return append({.op = Op::Variable, .scalar = scalar, .lanes = static_cast<uint16_t>(lanes)});
}

Value Builder::get(Value variable) {
    Instruction in = instruction(variable);
    in.op = Op::Get;
    in.operands[0] = variable.id();
    return append(in);
}

void Builder::set(Value variable, Value value) {
    Instruction in = instruction(variable);
    in.op = Op::Set;
    in.operands = {variable.id(), splat(value, in.lanes).id(), none};
    append(in);
}

void Builder::block(const std::function<void()>& body) {
    const int outer = block_;
    block_ = count_of(open_);
    open_.push_back(true);
    body();
    open_[block_] = false;
    block_ = outer;
}

void Builder::loop(const Index& begin, const Index& end, const std::function<void(Index)>& body,
                   int64_t step) {
    if (const Index length = end - begin; length.is_constant() && length.constant() <= step) {
        if (length.constant() > 0) body(begin);
        return;
    }
    const int32_t first = begin.value(*this).id(), limit = end.value(*this).id();
    block([&] {
        const Value counter = append({.op = Op::Loop,
                                      .scalar = index_scalar_,
                                      .operands = {first, limit, none},
                                      .immediate = step});
        scratch_changed_ = counter.id();
        if (begin.is_constant() && begin.constant() >= 0 && end.is_constant())
            bound(counter, end.constant() - 1);
        body(Index(counter));
    });
    append({.op = Op::End});
}

void Builder::loop_while(const std::function<Value()>& holds, const std::function<void()>& body) {
    loop(0, index_scalar_ == Scalar::S32 ? INT32_MAX : INT64_MAX, [&](const Index&) {
        append({.op = Op::Break, .operands = {(!holds()).id(), none, none}});
        body();
    });
}

void Builder::when(Value condition, const std::function<void()>& then,
                   const std::function<void()>& otherwise) {
    if (const auto known = condition.known()) {
        if (const auto& taken = *known != 0 ? then : otherwise) taken();
        return;
    }
    append({.op = Op::If, .operands = {condition.id(), none, none}});
    block(then);
    if (otherwise) {
        append({.op = Op::Else});
        block(otherwise);
    }
    append({.op = Op::End});
}

void Builder::barrier() { scratch_changed_ = append({.op = Op::Barrier}).id(); }

Value Builder::less(const Index& a, const Index& b) {
    if (const Index gap = b - a; gap.is_constant()) return truth(gap.constant() > 0);
    const Value first = a.value(*this);
    return first < b.value(*this);
}

Index Builder::least(const Index& a, const Index& b) {
    if (const Index gap = b - a; gap.is_constant()) return gap.constant() > 0 ? a : b;
    const Value first = a.value(*this);
    return Index(minimum(first, b.value(*this)));
}

Index Builder::most(const Index& a, const Index& b) {
    if (const Index gap = b - a; gap.is_constant()) return gap.constant() > 0 ? b : a;
    const Value first = a.value(*this);
    return Index(maximum(first, b.value(*this)));
}

Index Builder::choose(Value condition, const Index& then, const Index& otherwise) {
    if (const auto known = condition.known()) return *known != 0 ? then : otherwise;
    const Value first = then.value(*this);
    return Index(select(condition, first, otherwise.value(*this)));
}

std::optional<int64_t> Builder::highest(int32_t id) const {
    const auto found = highest_.find(id);
    return found == highest_.end() ? std::nullopt : std::optional(found->second);
}

Kernel Builder::finish() {
    const std::vector<Instruction> traced = std::move(kernel_.code);
    const std::vector<bool> needed = find_needed(traced);
    std::vector<int32_t> renamed(traced.size(), none);
    kernel_.code.clear();
    for (bool globals : {true, false}) {
        for (size_t id = 0; id < traced.size(); ++id) {
            Instruction in = traced[id];
            if (!needed[id] || is_global(in.op) != globals) continue;
            for (int32_t& operand : in.operands)
                if (operand != none) operand = renamed[operand];
            renamed[id] = count_of(kernel_.code);
            kernel_.code.push_back(in);
        }
    }
    return std::move(kernel_);
}

}  // namespace flashover::ir
