#include "ir/kernel.hpp"

#include "base/layout.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace flashover::ir {
namespace {

template <typename Item>
void append_bytes(std::string& text, const std::vector<Item>& items) {
    static_assert(std::has_unique_object_representations_v<Item>);
    text += std::to_string(items.size()) + ':';
    text.append(reinterpret_cast<const char*>(items.data()), items.size() * sizeof(Item));
}

}  // namespace

int Kernel::buffer_count() const {
    return static_cast<int>(std::ranges::count_if(memories, &Memory::is_buffer));
}

int64_t Kernel::scratch_offset(size_t memory) const {
    int64_t offset = 0;
    for (size_t i = 0; i < memory; ++i)
        offset += round_up(memories[i].length * size_of(memories[i].scalar), 64);
    return offset;
}

std::string Kernel::identity() const {
    std::vector<int64_t> header{threads, resident_groups, is_batched ? 1 : 0};
    for (const Memory& memory : memories) {
        header.insert(header.end(), {static_cast<int64_t>(memory.kind),
                                     static_cast<int64_t>(memory.scalar), memory.length});
    }
    std::string text;
    append_bytes(text, header);
    append_bytes(text, arguments);
    append_bytes(text, code);
    for (const auto& pattern : patterns) append_bytes(text, pattern);
    return text;
}

const char* name(Scalar scalar) {
    constexpr std::array names{"bool", "s8",  "u8",  "s16", "u16", "s32",
                               "u32",  "s64", "u64", "f32", "f64"};
    return names[static_cast<int>(scalar)];
}

const char* name(Op op) {
    static constexpr std::array names{
        "constant",      "argument",    "group",     "thread",     "add",
        "subtract",      "multiply",    "divide",    "remainder",  "multiply_high",
        "minimum",       "maximum",     "and",       "or",         "xor",
        "shift_left",    "shift_right", "less",      "less_equal", "equal",
        "not_equal",     "select",      "convert",   "bitcast",    "count_bits",
        "leading_zeros", "logic",       "from_half", "to_half",    "multiply_add",
        "call",          "splat",       "ramp",      "shuffle",    "extract",
        "insert",        "exchange",    "slide",     "vote",       "matrix_product",
        "load",          "store",       "atomic",    "prefetch",   "variable",
        "get",           "set",         "loop",      "break",      "if",
        "else",          "end",         "barrier"};
    static_assert(names.size() == static_cast<size_t>(Op::Barrier) + 1);
    return names[static_cast<int>(op)];
}

const char* name(Maths function) {
    static constexpr std::array names{
        "fabs", "sqrt",  "floor",  "ceil",   "trunc", "rint",  "rsqrt", "cbrt",  "exp",
        "exp2", "expm1", "log",    "log1p",  "log2",  "log10", "sin",   "cos",   "tan",
        "asin", "acos",  "atan",   "sinh",   "cosh",  "tanh",  "asinh", "acosh", "atanh",
        "erf",  "erfc",  "tgamma", "lgamma", "atan2", "pow",   "hypot", "fmod",  "remainder"};
    static_assert(names.size() == static_cast<size_t>(Maths::Remainder) + 1);
    return names[static_cast<int>(function)];
}

std::string to_string(const Kernel& kernel) {
    std::string text;
    size_t depth = 0;
    for (size_t id = 0; id < kernel.code.size(); ++id) {
        const Instruction& in = kernel.code[id];
        if (in.op == Op::End || in.op == Op::Else) --depth;
        text.append(2 * depth, ' ');
        if (has_result(in.op)) text += fmt::format("%{}: {}x{} = ", id, name(in.scalar), in.lanes);
        text += in.op == Op::Call ? name(static_cast<Maths>(in.immediate)) : name(in.op);
        if (in.memory != none) text += fmt::format(" m{}", in.memory);
        for (int32_t operand : in.operands)
            if (operand != none) text += fmt::format(" %{}", operand);
        if (in.op <= Op::Argument || (in.immediate != 0 && in.op != Op::Call))
            text += fmt::format(" {}", in.immediate);
        text += '\n';
        if (in.op == Op::Loop || in.op == Op::If || in.op == Op::Else) ++depth;
    }
    return text;
}

}  // namespace flashover::ir
