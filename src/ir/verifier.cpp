// Catches a schedule's mistakes before a device's compiler gives them a meaning.
#include "base/error.hpp"
#include "ir/kernel.hpp"

#include <algorithm>

namespace flashover::ir {
namespace {

class Verifier {
public:
    explicit Verifier(const Kernel& kernel) : kernel_(kernel), visible_(kernel.code.size()) {}

    void run() {
        for (; id_ < kernel_.code.size(); ++id_) {
            for (int32_t operand : current().operands) {
                check(operand == none || (static_cast<size_t>(operand) < id_ && visible_[operand]),
                      "an operand is not in scope");
            }
            check_types();
            check_nesting();
            visible_[id_] = has_result(current().op);
        }
        ensure(open_.empty(), "every block to end");
    }

private:
    const Instruction& current() const { return kernel_.code[id_]; }

    const Instruction& operand(int place) const {
        check(current().operands[place] != none, "an operand is missing");
        return kernel_.code[current().operands[place]];
    }

    void check(bool holds, const char* problem) const {
        if (holds) return;
        fail(Cause::Internal, "invalid kernel at %{} ({}): {}", id_, name(current().op), problem);
    }

    void expect(int place, Scalar scalar, int lanes) const {
        check(operand(place).scalar == scalar && operand(place).lanes == lanes,
              "an operand has the wrong type");
    }

    void expect_own_type(int first, int last) const {
        for (int place = first; place <= last; ++place)
            expect(place, current().scalar, current().lanes);
    }

    void check_access() const {
        const Instruction& in = current();
        check(static_cast<size_t>(in.memory) < kernel_.memories.size(), "no such memory");
        const Memory& memory = kernel_.memories[in.memory];
        check(memory.scalar == in.scalar, "the memory holds another type");
        check(is_signed(operand(0).scalar), "an address is not a signed integer");
        check(operand(0).lanes == 1 || operand(0).lanes == in.lanes, "an address has other lanes");
        if (in.op != Op::Store && in.op != Op::Atomic) return;
        check(in.op == Op::Store || (in.lanes == 1 && size_of(in.scalar) >= 4 &&
                                     (in.update == Update::Add || !is_float(in.scalar))),
              "no such atomic update");
        check(memory.kind != Memory::Kind::Input, "an input is written");
        expect_own_type(1, 1);
    }

    void check_types() const {
        const Instruction& in = current();
        if (in.op >= Op::Add && in.op <= Op::ShiftRight) {
            expect_own_type(0, 1);
            const bool takes_floats =
                in.op <= Op::Divide || in.op == Op::Minimum || in.op == Op::Maximum;
            check(takes_floats || !is_float(in.scalar), "it needs integers");
        } else if (is_comparison(in.op)) {
            check(in.scalar == Scalar::Bool, "a comparison gives a bool");
            expect(1, operand(0).scalar, in.lanes);
        }
        switch (in.op) {
        case Op::Argument:
            return check(kernel_.arguments.at(in.immediate) == in.scalar, "wrong argument type");
        case Op::Select: expect(0, Scalar::Bool, in.lanes); return expect_own_type(1, 2);
        case Op::Bitcast:
            return check(size_of(operand(0).scalar) == size_of(in.scalar), "the sizes differ");
        case Op::CountBits:
        case Op::LeadingZeros:
            return check(in.scalar == Scalar::U32 || in.scalar == Scalar::U64,
                         "it needs whole words");
        case Op::Vote:
            return check(operand(0).scalar == Scalar::Bool && operand(0).lanes <= 32,
                         "it needs at most 32 bools");
        case Op::MatrixProduct:
            check(in.scalar == Scalar::S32 || in.scalar == Scalar::F32, "it gives s32 or f32");
            expect(0, Scalar::U32, 4);
            expect(1, Scalar::U32, 2);
            return expect(2, in.scalar, 4);
        case Op::FromHalf: return expect(0, Scalar::U16, in.lanes);
        case Op::ToHalf: return expect(0, Scalar::F32, in.lanes);
        case Op::MultiplyAdd: expect_own_type(0, 2); [[fallthrough]];
        case Op::Call: return check(is_float(in.scalar), "it needs floats");
        case Op::Splat: return expect(0, in.scalar, 1);
        case Op::Shuffle:
            expect(1, in.scalar, operand(0).lanes);
            return check(kernel_.patterns.at(in.immediate).size() == in.lanes, "wrong pattern");
        case Op::Extract: return check(in.immediate < operand(0).lanes, "no such lane");
        case Op::Insert: expect_own_type(0, 0); return expect(1, in.scalar, 1);
        case Op::Load:
        case Op::Store:
        case Op::Atomic:
        case Op::Prefetch: return check_access();
        case Op::Set: expect_own_type(1, 1); [[fallthrough]];
        case Op::Get:
            check(operand(0).op == Op::Variable, "it needs a variable");
            return expect_own_type(0, 0);
        case Op::Loop: check(in.immediate > 0, "a loop counts up"); return expect_own_type(0, 1);
        case Op::Break:
            check(!open_.empty() && kernel_.code[open_.back()].op == Op::Loop,
                  "it is not directly in a loop");
            [[fallthrough]];
        case Op::If: return expect(0, Scalar::Bool, 1);
        default: return;
        }
    }

    void check_nesting() {
        const Op op = current().op;
        if (op == Op::Else || op == Op::End) {
            check(!open_.empty(), "no block is open");
            check(op == Op::End || kernel_.code[open_.back()].op == Op::If, "it follows no if");
            for (size_t id = open_.back(); id < id_; ++id) visible_[id] = false;
            open_.pop_back();
        }
        if (op == Op::Loop || op == Op::If || op == Op::Else) open_.push_back(id_);
    }

    const Kernel& kernel_;
    std::vector<bool> visible_;
    std::vector<size_t> open_;
    size_t id_ = 0;
};

}  // namespace

void verify(const Kernel& kernel) { Verifier(kernel).run(); }

}  // namespace flashover::ir
