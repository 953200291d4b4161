#include "emit/c.hpp"

#include "base/error.hpp"

#include "ir/meaning.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

namespace flashover::emit {
namespace {

using namespace ir;
using fmt::format;

/// Everything that the dialects spell differently. Both use OpenCL's type names.
struct Spelling {
    const char* preamble;
    const char* entry;     // takes the thread count, and the resident groups after a comma
    const char* function;  // qualifies a helper
    const char* buffer;
    const char* scratch;
    const char* restricted;
    const char* group;
    const char* thread;
    const char* barrier;
    const char* multiply_high;
    const char* from_half;  // bodies of helpers on `x`
    const char* to_half;
    const char* prefetch;
    const char* float_suffix;

    // For 32 and for 64 bits.
    std::array<const char*, 2> count_bits, leading_zeros;
    std::array<std::array<const char*, 4>, 2> atomics;  // each Update, then compare and swap
    const char* wide_integer;                           // as atomic functions spell it
    const char* atomics_preamble;
    std::array<const char*, 2> add_float;  // tried before a loop of swaps
};

constexpr Spelling cuda{
    .preamble =
        "typedef unsigned char uchar;\ntypedef unsigned short ushort;\n"
        "typedef unsigned int uint;\ntypedef unsigned long ulong;\n"
        "#define as_float(x) __uint_as_float(x)\n#define as_uint(x) __float_as_uint(x)\n"
        "#define as_double(x) __longlong_as_double(x)\n"
        "#define as_ulong(x) __double_as_longlong(x)\n",
    .entry = "extern \"C\" __global__ void __launch_bounds__({0}{1})",
    .function = "static __device__ inline",
    .buffer = "",
    .scratch = "__shared__ ",
    .restricted = "__restrict__",
    .group = "blockIdx.x",
    .thread = "threadIdx.x",
    .barrier = "__syncthreads();",
    .multiply_high = "__umulhi",
    .from_half = R"(float y; asm("cvt.f32.f16 %0, %1;" : "=f"(y) : "h"(x)); return y;)",
    .to_half = R"(ushort y; asm("cvt.rn.f16.f32 %0, %1;" : "=h"(y) : "f"(x)); return y;)",
    .prefetch = R"(asm volatile("prefetch.global.L1 [%0];" : : "l"(x));)",
    .float_suffix = "f",
    .count_bits = {"__popc", "__popcll"},
    .leading_zeros = {"__clz", "__clzll"},
    .atomics = {{{"atomicAdd", "atomicMin", "atomicMax", "atomicCAS"},
                 {"atomicAdd", "atomicMin", "atomicMax", "atomicCAS"}}},
    .wide_integer = "long long",
    .atomics_preamble = "",
    // The f32 instruction flushes subnormals, which shows only beside a tiny addend.
    .add_float = {"if (fabsf(x) >= 0x1p-100f) return atomicAdd(to, x);",
                  "return atomicAdd(to, x);"},
};

constexpr Spelling opencl{
    .preamble =
        "#pragma OPENCL FP_CONTRACT OFF\n#ifdef cl_khr_fp64\n"
        "#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n#endif\n",
    .entry = "__kernel __attribute__((reqd_work_group_size({0}, 1, 1))) void",
    .function = "static inline",
    .buffer = "__global ",
    .scratch = "__local ",
    .restricted = "restrict",
    .group = "get_group_id(0)",
    .thread = "get_local_id(0)",
    .barrier = "barrier(CLK_LOCAL_MEM_FENCE);",
    .multiply_high = "mul_hi",
    .from_half = "return vload_half(0, (const __private half*)&x);",
    .to_half = "ushort y; vstore_half_rte(x, 0, (__private half*)&y); return y;",
    .prefetch = "prefetch(x, 1);",
    .float_suffix = "",
    .count_bits = {"popcount", "popcount"},
    .leading_zeros = {"clz", "clz"},
    .atomics = {{{"atomic_add", "atomic_min", "atomic_max", "atomic_cmpxchg"},
                 {"atom_add", "atom_min", "atom_max", "atom_cmpxchg"}}},
    .wide_integer = "long",
    .atomics_preamble =
        "#ifdef cl_khr_int64_extended_atomics\n"
        "#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable\n"
        "#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable\n#endif\n",
    .add_float = {"", ""},
};

// Only NVIDIA devices report subgroups, and both of their compilers take PTX.
constexpr const char* exchange_body =
    R"(uint y; asm volatile("shfl.sync.bfly.b32 %0, %1, %2, 31, -1;" : "=r"(y) : "r"(x), "r"(bits)); return y;)";

constexpr const char* vote_body =
    R"(uint y; asm volatile("{ .reg .pred p; setp.ne.u32 p, %1, 0; vote.sync.ballot.b32 %0, p, -1; }" : "=r"(y) : "r"(x)); return y;)";

std::string type_name(Scalar scalar, int lanes = 1) {
    constexpr std::array names{"bool", "char", "uchar", "short", "ushort", "int",
                               "uint", "long", "ulong", "float", "double"};
    const char* base = names[static_cast<int>(scalar)];
    return lanes == 1 ? base : format("{}{}", base, lanes);
}

class Printer {
public:
    Printer(const Kernel& kernel, Dialect dialect)
        : kernel_(kernel), dialect_(dialect), spelling_(dialect == Dialect::Cuda ? cuda : opencl),
          names_(kernel.code.size()) {}

    std::string print() {
        text_ = spelling_.preamble;
        helper(Op::FromHalf, "float from_half(ushort x)", spelling_.from_half);
        helper(Op::ToHalf, "ushort to_half(float x)", spelling_.to_half);
        helper(Op::Prefetch, format("void read_ahead({}const char* x)", spelling_.buffer),
               spelling_.prefetch);
        helper(Op::Exchange, "uint exchange(uint x, int bits)", exchange_body);
        helper(Op::Vote, "uint vote(uint x)", vote_body);
        atomic_helpers();
        if (kernel_.is_batched) return print_batched();
        std::vector<std::string> parameters;
        std::string scratch;
        for (size_t i = 0; i < kernel_.memories.size(); ++i) {
            const Memory& memory = kernel_.memories[i];
            if (memory.is_buffer()) {
                parameters.push_back(
                    format("{}* {} m{}", pointee(memory, 1), spelling_.restricted, i));
            } else {
                scratch += format("  {}{} m{}[{}] __attribute__((aligned(16)));\n",
                                  spelling_.scratch, type_name(memory.scalar), i, memory.length);
            }
        }
        for (size_t i = 0; i < kernel_.arguments.size(); ++i)
            parameters.push_back(format("{} a{}", type_name(kernel_.arguments[i]), i));
        text_ += format(fmt::runtime(spelling_.entry), kernel_.threads,
                        kernel_.resident_groups > 0
                            ? format(", {}", std::min(kernel_.resident_groups, 16))
                            : "");
        text_ += format(" run({}) {{\n{}", fmt::join(parameters, ", "), scratch);
        for (id_ = 0; id_ < kernel_.code.size(); ++id_) statement(kernel_.code[id_]);
        return text_ + "}\n";
    }

private:
    /// Nothing is `restrict` here, because each launch reads what the one before wrote.
    std::string print_batched() {
        const size_t buffers = kernel_.memories.size();
        line("struct Words {{ ulong all[{}]; }};", batch_words);
        text_ += format(fmt::runtime(spelling_.entry), batch_threads, "");
        line("run(Words words, int used, int groups) {{");
        line("for (int first = 0; first < used; first += {}, __syncthreads())",
             buffers + kernel_.arguments.size());
        line("for (int group = threadIdx.y; group < groups; group += blockDim.y) {{");
        for (size_t i = 0; i < buffers; ++i)
            line("{0}* m{1} = ({0}*)words.all[first + {1}];", pointee(kernel_.memories[i], 1), i);
        for (size_t i = 0; i < kernel_.arguments.size(); ++i) {
            const Scalar scalar = kernel_.arguments[i];
            line("const {0} a{1} = {2}(words.all[first + {3}]);", type_name(scalar), i,
                 is_float(scalar) ? "as_" + type_name(scalar) : "", buffers + i);
        }
        for (id_ = 0; id_ < kernel_.code.size(); ++id_) statement(kernel_.code[id_]);
        return text_ + "}}\n";
    }

    void helper(Op op, const std::string& signature, const char* body) {
        if (std::ranges::find(kernel_.code, op, &Instruction::op) != kernel_.code.end())
            text_ += format("{} {} {{ {} }}\n", spelling_.function, signature, body);
    }

    void atomic_helpers() {
        std::set<Scalar> used;
        for (const Instruction& in : kernel_.code)
            if (in.op == Op::Atomic) used.insert(in.scalar);
        if (!used.empty()) text_ += spelling_.atomics_preamble;
        for (Scalar scalar : used) {
            if (!is_float(scalar)) continue;
            const Scalar bits = unsigned_of(scalar);
            text_ += format(
                "{0} {1} add_{1}({2}{1}* to, {1} x) {{ {3} for ({4} seen = as_{4}(*to), old;;) {{ "
                "old = seen; "
                "seen = {5}(({2}{6}*)to, old, as_{4}(as_{1}(old) + x)); if (seen == old) return "
                "as_{1}(old); }} }}\n",
                spelling_.function, type_name(scalar), spelling_.buffer,
                spelling_.add_float[size_of(scalar) / 8], type_name(bits),
                spelling_.atomics[size_of(scalar) / 8][3], atomic_type(bits));
        }
    }

    std::string atomic_type(Scalar scalar) const {
        return format("{}{}", is_signed(scalar) ? "" : "unsigned ",
                      size_of(scalar) == 8 ? spelling_.wide_integer : "int");
    }

    std::string atomic(const Instruction& in) const {
        if (is_float(in.scalar))
            return format("add_{}(&{}, {})", type_name(in.scalar), place(in), operand(1));
        const std::string type =
            atomic_type(in.update == Update::Add ? unsigned_of(in.scalar) : in.scalar);
        return format("{0}(({1}{2}*)&{3}, ({2}){4})",
                      spelling_.atomics[size_of(in.scalar) / 8][static_cast<size_t>(in.update)],
                      space(kernel_.memories[in.memory]), type, place(in), operand(1));
    }

    const char* space(const Memory& memory) const {
        if (dialect_ == Dialect::Cuda) return "";
        return memory.is_buffer() ? spelling_.buffer : spelling_.scratch;
    }

    std::string pointee(const Memory& memory, int lanes) const {
        return format("{}{}{}", space(memory), memory.kind == Memory::Kind::Input ? "const " : "",
                      type_name(memory.scalar, lanes));
    }

    template <typename... Parts>
    void line(fmt::format_string<Parts...> pattern, Parts&&... parts) {
        text_.append(2 * depth_, ' ');
        text_ += format(pattern, std::forward<Parts>(parts)...) + '\n';
    }

    const std::string& operand(int place) const {
        return names_[kernel_.code[id_].operands[place]];
    }

    std::string place(const Instruction& in) const {
        ensure(kernel_.code[in.operands[0]].lanes == 1, "a thread to name one address");
        if (in.access == Access::Volatile)
            return format("((volatile {}*)m{} + {})[{}]", pointee(kernel_.memories[in.memory], 1),
                          in.memory, operand(0), in.immediate);
        if (in.lanes == 1) return format("(m{} + {})[{}]", in.memory, operand(0), in.immediate);
        ensure(in.access != Access::Plain, "a thread's vectors to be aligned");
        return format("*({}*)(m{} + {} + {})", pointee(kernel_.memories[in.memory], in.lanes),
                      in.memory, operand(0), in.immediate);
    }

    static std::string constant(const Instruction& in) {
        const std::string type = type_name(in.scalar);
        const auto bits = static_cast<uint64_t>(in.immediate);
        if (!is_float(in.scalar)) {
            const bool is_short = std::abs(static_cast<double>(in.immediate)) < 0x1p31;
            return is_short ? format("({}){}", type, in.immediate) : format("({}){}ul", type, bits);
        }
        const double value = float_value(in.scalar, bits);
        const bool is_single = in.scalar == Scalar::F32;
        if (std::isfinite(value)) return format("({:a}{})", value, is_single ? "f" : "");
        return format("as_{}({:#x}{})", type, bits, is_single ? "u" : "ul");
    }

    std::string maths(const Instruction& in, const char* function) const {
        std::vector<std::string> passed;
        for (int32_t id : in.operands)
            if (id != none) passed.push_back(names_[id]);
        return format("{}{}({})", function, in.scalar == Scalar::F32 ? spelling_.float_suffix : "",
                      fmt::join(passed, ", "));
    }

    std::string bitcast(const Instruction& in) const {
        const Scalar from = kernel_.code[in.operands[0]].scalar;
        const std::string bits = type_name(unsigned_of(from));
        if (is_float(from)) return format("as_{}({})", bits, operand(0));
        if (is_float(in.scalar))
            return format("as_{}(({}){})", type_name(in.scalar), bits, operand(0));
        return operand(0);
    }

    /// The declaration that receives it converts the result.
    std::string expression(const Instruction& in) const {
        auto infix = [&](const char* sign) {
            return format("{} {} {}", operand(0), sign, operand(1));
        };
        // Signed overflow is undefined in C, and narrow types promote to a signed one.
        auto wrapping = [&](const char* sign) {
            if (is_float(in.scalar)) return infix(sign);
            const char* type = size_of(in.scalar) == 8 ? "ulong" : "uint";
            return format("({0}){1} {2} ({0}){3}", type, operand(0), sign, operand(1));
        };
        switch (in.op) {
        case Op::Group: return kernel_.is_batched ? "group" : spelling_.group;
        case Op::Thread: return spelling_.thread;
        case Op::Add: return wrapping("+");
        case Op::Subtract: return wrapping("-");
        case Op::Multiply: return wrapping("*");
        case Op::Divide: return infix("/");
        case Op::Remainder: return infix("%");
        case Op::MultiplyHigh:
            return format("{}({}, {})", spelling_.multiply_high, operand(0), operand(1));
        case Op::Minimum: return format("{0} < {1} ? {0} : {1}", operand(0), operand(1));
        case Op::Maximum: return format("{0} > {1} ? {0} : {1}", operand(0), operand(1));
        case Op::And: return infix("&");
        case Op::Or: return infix("|");
        case Op::Xor: return infix("^");
        case Op::ShiftLeft: return wrapping("<<");
        case Op::ShiftRight: return infix(">>");
        case Op::Less: return infix("<");
        case Op::LessEqual: return infix("<=");
        case Op::Equal: return infix("==");
        case Op::NotEqual: return infix("!=");
        case Op::Select: return format("{} ? {} : {}", operand(0), operand(1), operand(2));
        case Op::Convert:
        case Op::Get: return operand(0);
        case Op::Bitcast: return bitcast(in);
        case Op::FromHalf: return format("from_half({})", operand(0));
        case Op::ToHalf: return format("to_half({})", operand(0));
        case Op::MultiplyAdd: return maths(in, "fma");
        case Op::Call: return maths(in, name(static_cast<Maths>(in.immediate)));
        case Op::Extract: return format("{}.{}", operand(0), "xyzw"[in.immediate]);
        case Op::Exchange: return format("exchange({}, {})", operand(0), in.immediate);
        case Op::Vote: return format("vote({})", operand(0));
        case Op::CountBits:
            return format("{}({})", spelling_.count_bits[size_of(in.scalar) / 8], operand(0));
        case Op::LeadingZeros:
            return format("{}({})", spelling_.leading_zeros[size_of(in.scalar) / 8], operand(0));
        case Op::Atomic: return atomic(in);
        case Op::Load: return place(in);
        default: fail(Cause::Internal, "a thread of a group cannot run '{}'", name(in.op));
        }
    }

    void multiply_matrices(const Instruction& in) {
        const bool is_half = is_float(in.scalar);
        line("{0} {1}; {{ {2} x = {3}.x, y = {3}.y, z = {3}.z, w = {3}.w;", type_name(in.scalar, 4),
             names_[id_], type_name(in.scalar), operand(2));
        line(
            R"(asm volatile("mma.sync.aligned.{0} {{%0,%1,%2,%3}}, {{%4,%5,%6,%7}}, {{%8,%9}}, {{%0,%1,%2,%3}};" : "+{1}"(x), "+{1}"(y), "+{1}"(z), "+{1}"(w) : "r"({2}.x), "r"({2}.y), "r"({2}.z), "r"({2}.w), "r"({3}.x), "r"({3}.y));)",
            is_half ? "m16n8k16.row.col.f32.f16.f16.f32"
                    : "m16n8k256.row.col.s32.b1.b1.s32.and.popc",
            is_half ? 'f' : 'r', operand(0), operand(1));
        line("{0}.x = x; {0}.y = y; {0}.z = z; {0}.w = w; }}", names_[id_]);
    }

    void statement(const Instruction& in) {
        const std::string type = type_name(in.scalar, in.lanes);
        std::string& self = names_[id_] = format("v{}", id_);
        if (in.op == Op::Else || in.op == Op::End) --depth_;
        switch (in.op) {
        case Op::Constant: self = constant(in); break;
        case Op::Argument: self = format("a{}", in.immediate); break;
        case Op::Splat:
            line("{} {} = {{{}}};", type, self, fmt::join(std::vector(in.lanes, operand(0)), ", "));
            break;
        case Op::Insert:
            line("{0} {1} = {2}; {1}.{3} = {4};", type, self, operand(0), "xyzw"[in.immediate],
                 operand(1));
            break;
        case Op::Store: line("{} = {};", place(in), operand(1)); break;
        case Op::Prefetch:
            line("read_ahead(({}const char*)&{});", spelling_.buffer, place(in));
            break;
        case Op::Variable: line("{} {};", type, self); break;
        case Op::Set: line("{} = {};", operand(0), operand(1)); break;
        case Op::Loop:
            // Schedules have already unrolled what gains from it.
            line("#pragma unroll 1");
            line("for ({0} {1} = {2}; {1} < {3}; {1} += {4}) {{", type, self, operand(0),
                 operand(1), in.immediate);
            break;
        case Op::Logic:
            line(
                R"(uint {0}; asm("lop3.b32 %0, %1, %2, %3, {1};" : "=r"({0}) : "r"({2}), "r"({3}), "r"({4}));)",
                self, in.immediate, operand(0), operand(1), operand(2));
            break;
        case Op::MatrixProduct: multiply_matrices(in); break;
        case Op::Slide:
            line(
                R"(uint {0}; asm volatile("shfl.sync.{1}.b32 %0, %1, {2}, {3}, -1;" : "=r"({0}) : "r"({4}));)",
                self, in.immediate < 0 ? "up" : "down", std::abs(in.immediate),
                in.immediate < 0 ? 0 : 31, operand(0));
            break;
        case Op::Break: line("if ({}) break;", operand(0)); break;
        case Op::If: line("if ({}) {{", operand(0)); break;
        case Op::Else: line("}} else {{"); break;
        case Op::End: line("}}"); break;
        case Op::Barrier: line("{}", spelling_.barrier); break;
        default:
            ensure(in.lanes == 1 || in.op == Op::Load || in.op == Op::Get,
                   "a thread to compute on single lanes");
            line("const {} {} = {};", type, self, expression(in));
        }
        if (in.op == Op::Loop || in.op == Op::If || in.op == Op::Else) ++depth_;
    }

    const Kernel& kernel_;
    Dialect dialect_;
    const Spelling& spelling_;
    std::vector<std::string> names_;
    std::string text_;
    size_t id_ = 0, depth_ = 1;
};

}  // namespace

bool can_batch(const Kernel& kernel) {
    return kernel.scratch_bytes() == 0 &&
           kernel.memories.size() + kernel.arguments.size() <= batch_words / 8;
}

std::string c_source(const Kernel& kernel, Dialect dialect) {
    return Printer(kernel, dialect).print();
}

}  // namespace flashover::emit
