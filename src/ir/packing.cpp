// A bool is the top bit of its byte, and the other bits mean nothing. A sum that cannot carry from
// one byte into the next is a plain sum of words, so the greatest value of each vector is tracked.
#include "ir/packing.hpp"

#include "base/layout.hpp"

#include <algorithm>

namespace flashover::ir {
namespace {

constexpr uint32_t ones = 0x01010101, tops = 0x80808080, evens = 0x00ff00ff;

/// For each instruction, a value that none of its bytes passes.
std::vector<int> find_highest(const std::vector<Instruction>& code) {
    std::vector<int> highest(code.size()), before;
    while (highest != before) {
        before = highest;
        for (size_t id = 0; id < code.size(); ++id) {
            const Instruction& in = code[id];
            auto of = [&](int place) { return highest[in.operands[place]]; };
            int64_t own = 255;
            switch (in.op) {
            case Op::Constant: own = in.immediate & 255; break;
            case Op::Add: own = of(0) + of(1); break;
            case Op::And: own = std::min(of(0), of(1)); break;
            case Op::Select: own = std::max(of(1), of(2)); break;
            case Op::Shuffle: own = std::max(of(0), of(1)); break;
            case Op::Convert: own = code[in.operands[0]].scalar == Scalar::Bool ? 1 : 255; break;
            case Op::Splat:
            case Op::Slide:
            case Op::Get: own = of(0); break;
            case Op::Variable: continue;
            case Op::Set: highest[in.operands[0]] = std::max(of(0), of(1)); continue;
            default: break;
            }
            highest[id] = static_cast<int>(std::min<int64_t>(own, 255));
        }
    }
    return highest;
}

/// A u32 instruction of the new kernel.
struct Word {
    std::vector<Instruction>* code;
    int32_t id;

    Word append(const Instruction& in) const {
        code->push_back(in);
        return {code, count_of(*code) - 1};
    }
    Word with(Op op, Word other) const {
        return append({.op = op, .scalar = Scalar::U32, .operands = {id, other.id, none}});
    }
    Word with(Op op, uint32_t bits) const {
        return with(op, append({.scalar = Scalar::U32, .immediate = bits}));
    }
    Word operator+(auto other) const { return with(Op::Add, other); }
    Word operator-(auto other) const { return with(Op::Subtract, other); }
    Word operator*(auto other) const { return with(Op::Multiply, other); }
    Word operator&(auto other) const { return with(Op::And, other); }
    Word operator|(auto other) const { return with(Op::Or, other); }
    Word operator^(auto other) const { return with(Op::Xor, other); }
    Word operator<<(uint32_t bits) const { return with(Op::ShiftLeft, bits); }
    Word operator>>(uint32_t bits) const { return with(Op::ShiftRight, bits); }
    Word operator~() const { return *this ^ UINT32_MAX; }
};

Word differs(Word a, Word b) { return (((a ^ b) & ~tops) + ~tops) | (a ^ b); }
Word is_less(Word a, Word b) { return (~a & b) | ~((a ^ b) | ((a | tops) - (b & ~tops))); }

/// Four bytes from the eight of two words.
Word from_byte(Word low, Word high, int64_t first) {
    const auto bits = static_cast<uint32_t>(8 * first);
    return first == 0 ? low : (low >> bits) | (high << (32 - bits));
}

class Packer {
public:
    explicit Packer(const Kernel& kernel)
        : old_(kernel), new_(kernel), highest_(find_highest(kernel.code)) {
        new_.code.clear();
        for (const Instruction& in : old_.code)
            if (in.memory != none && in.lanes > 1) new_.memories[in.memory].scalar = Scalar::U32;
    }

    std::optional<Kernel> run() {
        for (const Instruction& in : old_.code) {
            const std::optional<Word> word = rewrite(in);
            if (!word) return std::nullopt;
            renamed_.push_back(word->id);
        }
        return new_;
    }

private:
    Word operand(const Instruction& in, int place) {
        return {&new_.code, in.operands[place] == none ? none : renamed_[in.operands[place]]};
    }

    /// The same instruction, on words instead of vectors.
    Word copy(Instruction in) {
        for (int place = 0; place < 3; ++place) in.operands[place] = operand(in, place).id;
        if (in.lanes > 1) in.scalar = Scalar::U32;
        in.lanes = 1;
        return Word{&new_.code, none}.append(in);
    }

    Word access(const Instruction& in) {
        const Word byte = operand(in, 0);
        const Scalar index = old_.code[in.operands[0]].scalar;
        const int32_t two = byte.append({.scalar = index, .immediate = 2}).id;
        const Word word = byte.append({Op::ShiftRight, index, 1, {byte.id, two, none}});
        auto at = [&](int64_t further) {
            return byte.append({.op = in.op,
                                .scalar = Scalar::U32,
                                .operands = {word.id, operand(in, 1).id, none},
                                .immediate = (in.immediate >> 2) + further,
                                .memory = in.memory});
        };
        const Word first = at(0);
        if (in.op != Op::Load || in.immediate % 4 == 0) return first;
        return from_byte(first, at(1), in.immediate & 3);
    }

    std::optional<Word> rewrite(const Instruction& in) {
        if (in.lanes > 1 &&
            (in.lanes != 4 || (in.scalar != Scalar::U8 && in.scalar != Scalar::Bool)))
            return std::nullopt;
        if (in.memory != none && new_.memories[in.memory].scalar != in.scalar) {
            const bool is_whole = in.lanes > 1 && old_.code[in.operands[0]].lanes == 1;
            return is_whole ? std::optional(access(in)) : std::nullopt;
        }
        if (in.lanes == 1) return in.op == Op::Extract ? std::nullopt : std::optional(copy(in));

        const Word a = operand(in, 0), b = operand(in, 1);
        const bool takes_bools =
            in.operands[0] != none && old_.code[in.operands[0]].scalar == Scalar::Bool;
        if (takes_bools && is_comparison(in.op)) return std::nullopt;
        switch (in.op) {
        case Op::And:
        case Op::Or:
        case Op::Xor:
        case Op::Slide:
        case Op::Variable:
        case Op::Get:
        case Op::Set: return copy(in);
        case Op::Splat:
            return a.append({Op::Convert, Scalar::U32, 1, {a.id, none, none}}) *
                   (takes_bools ? tops : ones);
        case Op::Add:
            if (highest_[in.operands[0]] + highest_[in.operands[1]] <= 255) return a + b;
            return ((a & ~tops) + (b & ~tops)) ^ ((a ^ b) & tops);
        case Op::Subtract: return ((a | tops) - (b & ~tops)) ^ (~(a ^ b) & tops);
        case Op::Multiply: {
            if (old_.code[in.operands[1]].op != Op::Splat) return std::nullopt;
            const Word factor = b & 255U;
            return (((a & evens) * factor) & evens) | ((((a >> 8) & evens) * factor & evens) << 8);
        }
        case Op::NotEqual: return differs(a, b);
        case Op::Equal: return ~differs(a, b);
        case Op::Less: return is_less(a, b);
        case Op::LessEqual: return ~is_less(b, a);
        case Op::Convert: return takes_bools ? std::optional((a >> 7) & ones) : std::nullopt;
        case Op::Select: {
            const Word mask = ((a >> 7) & ones) * 255U;
            return (b & mask) | (operand(in, 2) & ~mask);
        }
        case Op::Shuffle: {
            const std::vector<int>& lanes = old_.patterns[in.immediate];
            const int first = lanes[0];
            if (first > 3 || lanes != std::vector{first, first + 1, first + 2, first + 3}) break;
            return from_byte(a, b, first);
        }
        default: break;
        }
        return std::nullopt;
    }

    const Kernel& old_;
    Kernel new_;
    std::vector<int> highest_;
    std::vector<int32_t> renamed_;
};

}  // namespace

std::optional<Kernel> pack_bytes(const Kernel& kernel) { return Packer(kernel).run(); }

}  // namespace flashover::ir
