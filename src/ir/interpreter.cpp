#include "ir/interpreter.hpp"

#include "base/error.hpp"
#include "ir/meaning.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

namespace flashover::ir {
namespace {

class Interpreter {
public:
    Interpreter(const Kernel& kernel, std::span<const std::span<std::byte>> buffers,
                std::span<const uint64_t> arguments)
        : kernel_(kernel), arguments_(arguments), scratch_(kernel.scratch_bytes()),
          uses_(kernel.threads > 1 ? scratch_.size() : 0), partner_(kernel.code.size()) {
        auto buffer = buffers.begin();
        for (size_t i = 0; i < kernel.memories.size(); ++i) {
            const Memory& memory = kernel.memories[i];
            const size_t bytes = memory.length * size_of(memory.scalar);
            memories_.push_back(memory.is_buffer()
                                    ? *buffer++
                                    : std::span(scratch_).subspan(kernel.scratch_offset(i), bytes));
        }
        std::vector<size_t> open;
        for (size_t id = 0; id < kernel.code.size(); ++id) {
            const Op op = kernel.code[id].op;
            places_.push_back(words_);
            words_ += kernel.code[id].lanes;
            if (op == Op::Break) partner_[id] = open.back();
            if (op == Op::Else || op == Op::End) {
                partner_[open.back()] = id;
                partner_[id] = open.back();
                open.pop_back();
            }
            if (op == Op::Loop || op == Op::If || op == Op::Else) open.push_back(id);
        }
        registers_.resize(words_ * kernel.threads);
    }

    void run_group(int64_t group) {
        group_ = group;
        std::ranges::fill(scratch_, std::byte{0x7f});
        for (size_t from = 0; from <= kernel_.code.size();) {
            if (from == 0 || kernel_.code[from - 1].op == Op::Barrier) ++phase_;
            thread_ = 0;
            const size_t stop = run_thread(from);
            for (thread_ = 1; thread_ < kernel_.threads; ++thread_)
                ensure(run_thread(from) == stop, "all threads to reach the same barrier");
            if (stop < kernel_.code.size() && kernel_.code[stop].op != Op::Barrier) exchange(stop);
            from = stop + 1;
        }
    }

private:
    /// Who last touched a scratch element, and between which barriers.
    struct Use {
        int64_t write_phase = 0, read_phase = 0;
        int writer = 0, reader = 0;
    };

    uint64_t* value(size_t id) { return &registers_[thread_ * words_ + places_[id]]; }

    /// `sum` plus the products of what two words hold.
    static uint64_t add_products(Scalar scalar, uint64_t a, uint64_t b, uint64_t sum) {
        if (scalar == Scalar::S32) return canonical(scalar, sum + std::popcount(a & b));
        auto widen = [](uint64_t bits) {
            return compute({Op::FromHalf, Scalar::F32}, Scalar::U16, bits & 0xffff, 0, 0);
        };
        for (int shift : {0, 16})
            sum = compute({Op::MultiplyAdd, scalar}, scalar, widen(a >> shift), widen(b >> shift),
                          sum);
        return sum;
    }

    void multiply_matrices(size_t id) {
        const Instruction& in = kernel_.code[id];
        for (thread_ = 0; thread_ < kernel_.threads; ++thread_) {
            auto held = [&](int operand, int line, int word, int lane) {
                const int holder = (thread_ & ~31) + 4 * line + word % 4;
                return registers_.at(holder * words_ + places_[in.operands[operand]] + lane);
            };
            for (int lane = 0; lane < 4; ++lane) {
                uint64_t& sum = value(id)[lane] = value(in.operands[2])[lane];
                for (int word = 0; word < 8; ++word)
                    sum = add_products(in.scalar,
                                       held(0, thread_ % 32 / 4, word, word / 4 * 2 + lane / 2),
                                       held(1, thread_ % 4 * 2 + lane % 2, word, word / 4), sum);
            }
        }
    }

    void exchange(size_t id) {
        const Instruction& in = kernel_.code[id];
        if (in.op == Op::MatrixProduct) return multiply_matrices(id);
        auto from = [&](int64_t thread) {
            return registers_.at(thread * words_ + places_[in.operands[0]]);
        };
        const int lanes = kernel_.code[in.operands[0]].lanes;
        for (thread_ = 0; thread_ < kernel_.threads; ++thread_) {
            int64_t source = in.op == Op::Slide ? thread_ + in.immediate : thread_ ^ in.immediate;
            if (source >> 5 != thread_ >> 5) source = thread_;
            uint64_t& out = *value(id) = in.op == Op::Vote ? 0 : from(source);
            for (int bit = 0; in.op == Op::Vote && bit < (lanes > 1 ? lanes : 32); ++bit)
                out |= (lanes > 1 ? value(in.operands[0])[bit] : from((thread_ & ~31) + bit))
                       << bit;
        }
    }

    /// Runs until the thread must wait for the others.
    size_t run_thread(size_t id) {
        for (; id < kernel_.code.size(); ++id) {
            const Instruction& in = kernel_.code[id];
            switch (in.op) {
            case Op::Barrier:
            case Op::Vote:
            case Op::MatrixProduct:
            case Op::Slide:
            case Op::Exchange: return id;
            case Op::Break:
                if (*value(in.operands[0]) != 0) id = partner_[partner_[id]];
                break;
            case Op::Loop:
                *value(id) = *value(in.operands[0]);
                if (!continues(id)) id = partner_[id];
                break;
            case Op::If:
                if (*value(in.operands[0]) == 0) id = partner_[id];
                break;
            case Op::Else: id = partner_[id]; break;
            case Op::End:
                if (const size_t start = partner_[id]; kernel_.code[start].op == Op::Loop) {
                    *value(start) += kernel_.code[start].immediate;
                    if (continues(start)) id = start;
                }
                break;
            default: execute(in, value(id));
            }
        }
        return id;
    }

    bool continues(size_t loop) {
        return static_cast<int64_t>(*value(loop)) <
               static_cast<int64_t>(*value(kernel_.code[loop].operands[1]));
    }

    void execute(const Instruction& in, uint64_t* result) {
        auto operand = [&](int place) {
            return in.operands[place] == none ? result : value(in.operands[place]);
        };
        uint64_t *a = operand(0), *b = operand(1), *c = operand(2);
        const Instruction& first = in.operands[0] == none ? in : kernel_.code[in.operands[0]];
        for (int lane = 0; lane < in.lanes; ++lane) {
            uint64_t& out = result[lane];
            switch (in.op) {
            case Op::Constant: out = in.immediate; break;
            case Op::Argument: out = canonical(in.scalar, arguments_[in.immediate]); break;
            case Op::Group: out = group_; break;
            case Op::Thread: out = thread_; break;
            case Op::Splat: out = *a; break;
            case Op::Ramp: out = lane; break;
            case Op::Shuffle: {
                const int from = kernel_.patterns[in.immediate][lane];
                out = from < first.lanes ? a[from] : b[from - first.lanes];
                break;
            }
            case Op::Extract: out = a[in.immediate]; break;
            case Op::Insert: out = lane == in.immediate ? *b : a[lane]; break;
            case Op::Load:
            case Op::Store: {
                std::byte* place = locate(in, first.lanes > 1 ? a[lane] : *a + lane, lane);
                if (in.op == Op::Store) std::memcpy(place, &b[lane], size_of(in.scalar));
                std::memcpy(&out, place, size_of(in.scalar));
                out = canonical(in.scalar, out);
                break;
            }
            case Op::Atomic: {
                constexpr std::array ops{Op::Add, Op::Minimum, Op::Maximum};
                std::byte* place = locate(in, *a, 0);
                std::memcpy(&out, place, size_of(in.scalar));
                out = canonical(in.scalar, out);
                const uint64_t after = compute({ops[static_cast<size_t>(in.update)], in.scalar},
                                               in.scalar, out, *b, 0);
                std::memcpy(place, &after, size_of(in.scalar));
                break;
            }
            case Op::Prefetch:
            case Op::Variable: break;
            case Op::Get: out = a[lane]; break;
            case Op::Set: a[lane] = b[lane]; break;
            default: out = compute(in, first.scalar, a[lane], b[lane], c[lane]);
            }
        }
    }

    std::byte* locate(const Instruction& in, uint64_t element, int lane) {
        const std::span<std::byte> memory = memories_[in.memory];
        const uint64_t size = size_of(in.scalar);
        element += in.immediate;
        if (element >= memory.size() / size) {
            fail(Cause::Internal, "out of bounds: element {} of m{}, which holds {}",
                 static_cast<int64_t>(element), in.memory, memory.size() / size);
        }
        if (lane == 0 && in.access != Access::Plain)
            ensure(element * size % std::min<uint64_t>(in.lanes * size, 64) == 0, "alignment");
        std::byte* place = &memory[element * size];
        if (!uses_.empty() && !kernel_.memories[in.memory].is_buffer() && in.op != Op::Atomic)
            record(uses_[place - scratch_.data()], in.op == Op::Store);
        return place;
    }

    void record(Use& use, bool writes) const {
        ensure(use.write_phase != phase_ || use.writer == thread_, "a barrier after a write");
        if (writes) {
            ensure(use.read_phase != phase_ || use.reader == thread_, "a barrier after a read");
            use.write_phase = phase_;
            use.writer = thread_;
        } else if (use.read_phase != phase_) {
            use.read_phase = phase_;
            use.reader = thread_;
        }
    }

    const Kernel& kernel_;
    std::span<const uint64_t> arguments_;
    std::vector<std::byte> scratch_;
    std::vector<Use> uses_;
    std::vector<std::span<std::byte>> memories_;
    std::vector<size_t> partner_;  // the other end of a block
    std::vector<size_t> places_;
    std::vector<uint64_t> registers_;
    size_t words_ = 0;
    int64_t group_ = 0, phase_ = 0;
    int thread_ = 0;
};

}  // namespace

void interpret(const Kernel& kernel, int64_t groups, std::span<const std::span<std::byte>> buffers,
               std::span<const uint64_t> arguments) {
    Interpreter interpreter(kernel, buffers, arguments);
    for (int64_t group = 0; group < groups; ++group) interpreter.run_group(group);
}

}  // namespace flashover::ir
