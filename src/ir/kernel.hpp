// The kernel language: a typed, structured SSA program that every group of a launch runs.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

namespace flashover::ir {

enum class Scalar : uint8_t { Bool, S8, U8, S16, U16, S32, U32, S64, U64, F32, F64 };

constexpr int size_of(Scalar scalar) {
    return std::array{1, 1, 1, 2, 2, 4, 4, 8, 8, 4, 8}[static_cast<int>(scalar)];
}

constexpr bool is_float(Scalar scalar) { return scalar >= Scalar::F32; }

constexpr bool is_signed(Scalar scalar) {
    return scalar == Scalar::S8 || scalar == Scalar::S16 || scalar == Scalar::S32 ||
           scalar == Scalar::S64;
}

constexpr Scalar unsigned_of(Scalar scalar) {
    const int size = size_of(scalar);
    if (size <= 2) return size == 1 ? Scalar::U8 : Scalar::U16;
    return size == 4 ? Scalar::U32 : Scalar::U64;
}

enum class Op : uint8_t {
    // Visible everywhere.
    Constant,  // immediate: the bits
    Argument,  // immediate: its place in Kernel::arguments
    Group,
    Thread,

    // Lane by lane. Integers wrap, and each floating-point operation rounds once.
    Add,
    Subtract,
    Multiply,
    Divide,        // integers: the quotient must exist
    Remainder,     // integers only, likewise
    MultiplyHigh,  // u32 only
    Minimum,       // a < b ? a : b
    Maximum,       // a > b ? a : b
    And,
    Or,
    Xor,
    ShiftLeft,  // by less than the width
    ShiftRight,
    Less,
    LessEqual,
    Equal,
    NotEqual,
    Select,
    Convert,  // a float out of an integer's range gives an unspecified value
    Bitcast,
    CountBits,     // u32 or u64
    LeadingZeros,  // likewise
    Logic,     // of three u32 values, bit by bit; immediate: the truth table, with a as its top bit
    FromHalf,  // u16 bits to f32
    ToHalf,
    MultiplyAdd,
    Call,  // immediate: a Maths function

    // Across lanes.
    Splat,
    Ramp,      // each lane's number
    Shuffle,   // immediate: a pattern that picks from the lanes of a, then b
    Extract,   // immediate: the lane
    Insert,    // a, with b in the lane `immediate`
    Exchange,  // a from the thread whose number differs in the bits `immediate`

    Slide,  // a from the thread `immediate` places later in the subgroup, or else its own

    // A bit for each lane of the bool `a`, or for each thread of a subgroup if it has one lane.
    Vote,

    // c plus the products of 16 rows and 8 columns, of 8 words each. A word is 32 bits if c is s32,
    // and two f16 if it is f32. Thread 4g + t of a subgroup holds, as (row or column, word):
    // in a (g, t), (g + 8, t), (g, t + 4), (g + 8, t + 4); in b (g, t), (g, t + 4); and in c the
    // columns 2t and 2t + 1 of row g, then of row g + 8.
    MatrixProduct,

    // The element is a + immediate. A scalar `a` names consecutive lanes; a vector, one each.
    Load,
    Store,     // b: the value
    Atomic,    // combines b into one element by `update`, and gives what was there
    Prefetch,  // any address is allowed

    Variable,
    Get,    // a: the variable
    Set,    // b: the value
    Loop,   // counts from a while below b, in steps of `immediate`
    Break,  // if a, leaves the loop that it is directly in
    If,
    Else,
    End,
    Barrier,
};

enum class Maths : uint8_t {
    Absolute,
    Sqrt,
    Floor,
    Ceil,
    Trunc,
    Rint,
    Rsqrt,
    Cbrt,
    Exp,
    Exp2,
    Expm1,
    Log,
    Log1p,
    Log2,
    Log10,
    Sin,
    Cos,
    Tan,
    Asin,
    Acos,
    Atan,
    Sinh,
    Cosh,
    Tanh,
    Asinh,
    Acosh,
    Atanh,
    Erf,
    Erfc,
    Tgamma,
    Lgamma,
    Atan2,
    Pow,
    Hypot,
    Fmod,
    Remainder,
};

enum class Access : uint16_t {
    Plain,
    Aligned,    // to the whole vector, or to 64 bytes if that is less
    Streaming,  // aligned, and not read again soon
    Volatile,   // one lane that another group of the launch may be using
};

/// How an atomic instruction combines a value into memory.
enum class Update : uint16_t { Add, Least, Greatest };

constexpr int32_t none = -1;

/// Its place in Kernel::code names its result. It has no padding, so its bytes identify it.
struct Instruction {
    Op op = Op::Constant;
    Scalar scalar = Scalar::Bool;
    uint16_t lanes = 1;
    std::array<int32_t, 3> operands{none, none, none};
    int64_t immediate = 0;
    int32_t memory = none;
    Access access = Access::Plain;
    Update update = Update::Add;

    bool operator==(const Instruction&) const = default;
};

struct Memory {
    enum class Kind : uint8_t { Input, Output, Scratch };
    Kind kind = Kind::Input;
    Scalar scalar = Scalar::U8;
    int64_t length = 0;  // of scratch only

    bool is_buffer() const { return kind != Kind::Scratch; }
};

/// A launch passes one 64-bit word for each buffer in `memories`, then one for each argument.
struct Kernel {
    std::vector<Memory> memories;
    std::vector<Scalar> arguments;
    std::vector<Instruction> code;
    std::vector<std::vector<int>> patterns;
    int threads = 1;
    int resident_groups = 0;  // a hint: spend few enough registers for this many to run together

    /// Asks the compiler for a form that takes the words of several launches, and runs them in
    /// turn.
    bool is_batched = false;

    int buffer_count() const;

    /// Where a scratch memory starts in the group's scratch; one past the last gives the total.
    int64_t scratch_offset(size_t memory) const;
    int64_t scratch_bytes() const { return scratch_offset(memories.size()); }

    /// Equal for two kernels exactly when they are the same program.
    std::string identity() const;
};

constexpr bool is_global(Op op) { return op <= Op::Thread; }

constexpr bool is_comparison(Op op) { return op >= Op::Less && op <= Op::NotEqual; }

constexpr bool has_effect(Op op) {
    return (op >= Op::Store && op <= Op::Prefetch) || op >= Op::Set;
}
constexpr bool has_result(Op op) { return !has_effect(op) || op == Op::Atomic || op == Op::Loop; }

const char* name(Scalar scalar);
const char* name(Op op);

/// As C spells the function for doubles.
const char* name(Maths function);

std::string to_string(const Kernel& kernel);

/// Throws unless types agree, blocks nest and every value is defined where it is used.
void verify(const Kernel& kernel);

}  // namespace flashover::ir
