#include "emit/llvm.hpp"

#include "base/error.hpp"
#include "base/layout.hpp"
#include "ir/meaning.hpp"

#include <fmt/format.h>

#include <bit>
#include <map>
#include <set>

namespace flashover::emit {
namespace {

using namespace ir;
using fmt::format;

std::string type_name(Scalar scalar, int lanes = 1) {
    if (lanes > 1) return format("<{} x {}>", lanes, type_name(scalar));
    if (is_float(scalar)) return scalar == Scalar::F32 ? "float" : "double";
    return format("i{}", scalar == Scalar::Bool ? 1 : 8 * size_of(scalar));
}

/// How an overloaded intrinsic's name spells a type.
std::string suffix(Scalar scalar, int lanes) {
    return format("{}{}{}", lanes > 1 ? format("v{}", lanes) : "", is_float(scalar) ? 'f' : 'i',
                  8 * size_of(scalar));
}

std::string vector_of(const std::string& type, int lanes) {
    return lanes > 1 ? format("<{} x {}>", lanes, type) : type;
}

/// A constant with `number(lane)` in each lane, without its type.
template <typename Number>
std::string literal(Scalar scalar, int lanes, Number number) {
    if (lanes == 1) return format("{}", number(0));
    std::string text;
    for (int lane = 0; lane < lanes; ++lane)
        text += format("{}{} {}", lane == 0 ? "<" : ", ", type_name(scalar), number(lane));
    return text + '>';
}

/// A value's type and spelling.
struct Operand {
    std::string type, text;
    std::string typed() const { return type + ' ' + text; }
};

class Printer {
public:
    Printer(const Kernel& kernel, const RoutineFinder& find_routine)
        : kernel_(kernel), find_routine_(find_routine), values_(kernel.code.size()) {}

    std::string print() {
        for (id_ = 0; id_ < kernel_.code.size(); ++id_) {
            const Instruction& in = kernel_.code[id_];
            values_[id_] = {type_name(in.scalar, in.lanes), translate(in)};
        }
        // Memories are parameters of an inner function, because only those can be `noalias`.
        std::string parameters, unpack, passed;
        int word = 0;
        for (size_t i = 0; i < kernel_.memories.size(); ++i) {
            parameters += format(", ptr noalias %m{}", i);
            passed += format(", ptr %m{}", i);
            unpack += kernel_.memories[i].is_buffer()
                          ? load_word(format("%m{}", i), "ptr", word++)
                          : format("  %m{} = getelementptr i8, ptr %scratch, i64 {}\n", i,
                                   kernel_.scratch_offset(i));
        }
        return format(
            "define internal void @groups(ptr noalias %words, i64 %first, i64 %end{}) #0 {{\n"
            "entry:\n{}  br label %next\n"
            "next:\n  %group = phi i64 [%first, %entry], [%following, %done]\n{}  br label %done\n"
            "done:\n  %following = add nsw i64 %group, 1\n"
            "  %more = icmp slt i64 %following, %end\n  br i1 %more, label %next, label %exit\n"
            "exit:\n{}  ret void\n}}\n"
            "define void @{}(ptr %words, i64 %first, i64 %end, ptr %scratch) #0 {{\n{}"
            "  call void @groups(ptr %words, i64 %first, i64 %end{})\n  ret void\n}}\n{}"
            "attributes #0 = {{ nounwind \"min-legal-vector-width\"=\"512\" }}\n"
            "attributes #1 = {{ nounwind readnone willreturn }}\n!0 = !{{i32 1}}\n",
            parameters, entry_, body_, streams_ ? "  fence seq_cst\n" : "", llvm_entry, unpack,
            passed, fmt::join(declarations_, ""));
    }

private:
    static std::string load_word(const std::string& name, const std::string& type, int64_t word) {
        return format(
            "  {0}.at = getelementptr i64, ptr %words, i64 {1}\n"
            "  {0} = load {2}, ptr {0}.at\n",
            name, word, type);
    }

    template <typename... Parts>
    void line(fmt::format_string<Parts...> pattern, Parts&&... parts) {
        body_ += "  " + format(pattern, std::forward<Parts>(parts)...) + '\n';
    }

    template <typename... Parts>
    std::string define(fmt::format_string<Parts...> pattern, Parts&&... parts) {
        std::string name = format("%t{}", temporaries_++);
        line("{} = {}", name, format(pattern, std::forward<Parts>(parts)...));
        return name;
    }

    const Operand& operand(int place) const { return values_[kernel_.code[id_].operands[place]]; }

    const Instruction& source(int place) const {
        return kernel_.code[kernel_.code[id_].operands[place]];
    }

    std::string call(const std::string& result, const std::string& symbol,
                     const std::vector<Operand>& operands) {
        std::vector<std::string> types, passed;
        for (const Operand& item : operands) {
            types.push_back(item.type);
            passed.push_back(item.typed());
        }
        declarations_.insert(format("declare {} @{}({}){}\n", result, symbol,
                                    fmt::join(types, ", "),
                                    symbol.starts_with("llvm.") ? "" : " #1"));
        const std::string text = format("call {} @{}({})", result, symbol, fmt::join(passed, ", "));
        if (result != "void") return define("{}", text);
        line("{}", text);
        return {};
    }

    std::vector<Operand> operands(const Instruction& in) const {
        std::vector<Operand> all;
        for (int32_t id : in.operands)
            if (id != none) all.push_back(values_[id]);
        return all;
    }

    std::string intrinsic(const Instruction& in, const char* name) {
        return call(type_name(in.scalar, in.lanes),
                    format("llvm.{}.{}", name, suffix(in.scalar, in.lanes)), operands(in));
    }

    template <typename Pick>
    std::string shuffle(const Operand& first, const std::string& second, int lanes, Pick pick) {
        return define("shufflevector {}, {} {}, <{} x i32> {}", first.typed(), first.type, second,
                      lanes, literal(Scalar::S32, lanes, pick));
    }

    Operand splat(const Operand& value, int lanes) {
        if (lanes == 1) return value;
        const std::string type = vector_of(value.type, lanes);
        const std::string one = define("insertelement {} poison, {}, i32 0", type, value.typed());
        return {type, shuffle({type, one}, "poison", lanes, [](int) { return 0; })};
    }

    /// The `lanes` lanes from `first`, repeating the last where the value runs out.
    Operand piece(const Operand& value, const Instruction& in, int first, int lanes) {
        if (in.lanes == lanes) return value;
        if (in.lanes == 1) return splat(value, lanes);
        const std::string type = type_name(in.scalar, lanes);
        if (lanes == 1) return {type, define("extractelement {}, i32 {}", value.typed(), first)};
        return {type, shuffle(value, "poison", lanes,
                              [&](int lane) { return std::min(first + lane, in.lanes - 1); })};
    }

    // Single lanes take the vector routine too, so that a result does not depend on its position.
    std::string call_library(const Instruction& in) {
        const Routine routine = find_routine_(static_cast<Maths>(in.immediate), in.scalar);
        const std::string type = type_name(in.scalar, routine.lanes);
        Operand result{type_name(in.scalar, in.lanes), "poison"};
        for (int first = 0; first < in.lanes; first += routine.lanes) {
            std::vector<Operand> pieces = operands(in);
            for (Operand& item : pieces) item = piece(item, in, first, routine.lanes);
            const Operand part{type, call(type, routine.symbol, pieces)};
            if (in.lanes == routine.lanes) return part.text;
            if (in.lanes == 1) return define("extractelement {}, i32 0", part.typed());
            if (routine.lanes == 1) {
                result.text =
                    define("insertelement {}, {}, i32 {}", result.typed(), part.typed(), first);
                continue;
            }
            const std::string wide =
                shuffle(part, "poison", in.lanes, [&](int lane) { return lane % routine.lanes; });
            result.text = shuffle(result, wide, in.lanes,
                                  [&](int lane) { return lane < first ? lane : in.lanes + lane; });
        }
        return result.text;
    }

    std::string convert(const Instruction& in) {
        const Scalar from = source(0).scalar, to = in.scalar;
        const char* how = nullptr;
        if (is_float(from) && is_float(to)) {
            how = to == Scalar::F64 ? "fpext" : "fptrunc";
        } else if (is_float(from)) {
            how = is_signed(to) ? "fptosi" : "fptoui";
        } else if (is_float(to)) {
            how = is_signed(from) ? "sitofp" : "uitofp";
        } else if (from == Scalar::Bool || size_of(from) < size_of(to)) {
            how = is_signed(from) ? "sext" : "zext";
        } else {
            how = size_of(from) == size_of(to) ? "bitcast" : "trunc";
        }
        return cast(how, operand(0), type_name(to, in.lanes)).text;
    }

    Operand cast(const char* how, const Operand& value, const std::string& to) {
        return {to, define("{} {} to {}", how, value.typed(), to)};
    }

    /// Processors have no vector integer division, but a float twice as wide gives the same
    /// quotient.
    bool divides_as_floats(const Instruction& in) const {
        const bool by_constant =
            source(1).op == Op::Splat && kernel_.code[source(1).operands[0]].op == Op::Constant;
        return in.lanes > 1 && !is_float(in.scalar) && size_of(in.scalar) <= 4 && !by_constant;
    }

    std::string quotient(const Instruction& in) {
        const std::string wide =
            type_name(size_of(in.scalar) == 4 ? Scalar::F64 : Scalar::F32, in.lanes);
        const char* widen = is_signed(in.scalar) ? "sitofp" : "uitofp";
        const Operand dividend = cast(widen, operand(0), wide),
                      divisor = cast(widen, operand(1), wide);
        const Operand ratio{wide, define("fdiv {}, {}", dividend.typed(), divisor.text)};
        return cast(is_signed(in.scalar) ? "fptosi" : "fptoui", ratio, operand(0).type).text;
    }

    std::string multiply_high(const Instruction& in) {
        // x86 multiplies alternate lanes, which LLVM does well only when it is spelt that way.
        const bool paired = in.lanes > 1;
        const int lanes = paired ? in.lanes / 2 : 1;
        const std::string wide = type_name(Scalar::U64, lanes), narrow = operand(0).type;
        auto all = [&](uint64_t n) { return literal(Scalar::U64, lanes, [&](int) { return n; }); };
        const Operand a = cast(paired ? "bitcast" : "zext", operand(0), wide);
        const Operand b = cast(paired ? "bitcast" : "zext", operand(1), wide);
        auto product = [&](const char* how, uint64_t by) {
            const std::string left = define("{} {}, {}", how, a.typed(), all(by));
            const std::string right = define("{} {}, {}", how, b.typed(), all(by));
            return Operand{wide, define("mul {} {}, {}", wide, left, right)};
        };
        const Operand even = product("and", 0xffffffff);
        if (!paired) return cast("trunc", {wide, define("lshr {}, 32", even.typed())}, narrow).text;
        const Operand odd = cast("bitcast", product("lshr", 32), narrow);
        return shuffle(cast("bitcast", even, narrow), odd.text, in.lanes,
                       [&](int lane) { return lane % 2 == 0 ? lane + 1 : in.lanes + lane; });
    }

    /// The places of a gather's lanes: a vector of integers, plus values that all lanes share.
    struct Places {
        int32_t varying;
        std::vector<int32_t> uniform;
    };

    Places places_of(int32_t id) const {
        const Instruction& in = kernel_.code[id];
        if (in.op == Op::Convert) {
            const Scalar from = kernel_.code[in.operands[0]].scalar;
            if (from != Scalar::Bool && !is_float(from) && size_of(from) < size_of(in.scalar))
                return {in.operands[0], {}};
        }
        for (int side = 0; side < 2 && in.op == Op::Add; ++side) {
            const Instruction& part = kernel_.code[in.operands[side]];
            if (part.op != Op::Splat) continue;
            Places places = places_of(in.operands[1 - side]);
            places.uniform.push_back(part.operands[0]);
            return places;
        }
        return {id, {}};
    }

    bool reads_input(const Instruction& in) const {
        return in.op == Op::Load && kernel_.memories[in.memory].kind == Memory::Kind::Input;
    }

    bool is_table(const Instruction& in) const {
        return reads_input(in) && kernel_.code[in.operands[0]].lanes == 1;
    }

    std::vector<std::string> lane_pointers(const Instruction& in, const Places& places) {
        const Instruction& varying = kernel_.code[places.varying];
        const std::string element = type_name(in.scalar), index = type_name(varying.scalar);
        auto step = [&](const std::string& type, const std::string& from, const std::string& by) {
            return define("getelementptr {}, ptr {}, {}", type, from, by);
        };
        std::string base = step(element, format("%m{}", in.memory), format("i64 {}", in.immediate));
        for (int32_t id : places.uniform) base = step(element, base, values_[id].typed());
        // Reading each index again, as a scalar, is quicker than taking it out of a vector.
        const std::string table = is_table(varying) ? step(index, format("%m{}", varying.memory),
                                                           values_[varying.operands[0]].typed())
                                                    : "";
        std::vector<std::string> pointers;
        for (int lane = 0; lane < in.lanes; ++lane) {
            Operand offset{
                index,
                table.empty()
                    ? define("extractelement {}, i32 {}", values_[places.varying].typed(), lane)
                    : define("load {}, ptr {}", index,
                             step(index, table, format("i64 {}", varying.immediate + lane)))};
            if (size_of(varying.scalar) < 8)
                offset = cast(is_signed(varying.scalar) ? "sext" : "zext", offset, "i64");
            pointers.push_back(step(element, base, offset.typed()));
        }
        return pointers;
    }

    /// This gather, and those soon after it that read the next elements: 1, 2 or 4 in all.
    std::vector<size_t> adjacent_gathers(const Instruction& in) const {
        const int size = size_of(in.scalar);
        const size_t most = size == 1 || size == 4 ? 4 : 2;
        std::vector<size_t> run{id_};
        if (!reads_input(in) || !std::has_single_bit(in.lanes) || in.lanes < 4) return run;
        Instruction next = in;
        next.immediate += 1;
        for (size_t id = id_ + 1; id < kernel_.code.size() && run.size() < most; ++id) {
            if (kernel_.code[id].op >= Op::Loop) break;
            if (kernel_.code[id] != next) continue;
            run.push_back(id);
            next.immediate += 1;
        }
        run.resize(std::bit_floor(run.size()));
        return run;
    }

    Operand load_lanes(Scalar scalar, const std::vector<std::string>& pointers) {
        Operand result{type_name(scalar, count_of(pointers)), "poison"};
        for (int lane = 0; lane < count_of(pointers); ++lane) {
            const std::string value =
                define("load {}, ptr {}, align 1", type_name(scalar), pointers[lane]);
            result.text = define("insertelement {}, {} {}, i32 {}", result.typed(),
                                 type_name(scalar), value, lane);
        }
        return result;
    }

    /// Each lane reads `count` narrow elements as one word.
    std::vector<Operand> load_words(const Instruction& in, int count,
                                    const std::vector<std::string>& pointers) {
        const int size = size_of(in.scalar);
        const Scalar word = count * size == 2 ? Scalar::U16 : Scalar::U32;
        const Operand words = load_lanes(word, pointers);
        std::vector<Operand> parts;
        for (int part = 0; part < count; ++part) {
            const std::string by = literal(word, in.lanes, [&](int) { return 8 * size * part; });
            parts.push_back(cast("trunc", {words.type, define("lshr {}, {}", words.typed(), by)},
                                 type_name(in.scalar, in.lanes)));
        }
        return parts;
    }

    /// Each lane reads a short vector. They are laid out so that the shuffles that part them stay
    /// within each 16 bytes, where they are cheap.
    std::vector<Operand> load_runs(const Instruction& in, int count,
                                   const std::vector<std::string>& pointers) {
        const int group = 16 / size_of(in.scalar), each = group / count;
        auto join = [&](auto& self, int which, int first, int length) -> Operand {
            const std::string type = type_name(in.scalar, length * count);
            if (length == 1) {
                const int lane = first / each * group + which * each + first % each;
                return {type, define("load {}, ptr {}, align 1", type, pointers[lane])};
            }
            const Operand low = self(self, which, first, length / 2),
                          high = self(self, which, first + length / 2, length / 2);
            return {type, shuffle(low, high.text, length * count, std::identity())};
        };
        std::vector<Operand> parts;
        for (int which = 0; which < count; ++which)
            parts.push_back(join(join, which, 0, in.lanes / count));
        for (int round = 1; round < count; round *= 2) {
            const std::vector<Operand> mixed = parts;
            for (int which = 0; which < count; ++which) {
                const int first = 2 * which % count, odd = 2 * which / count;
                parts[which].text =
                    shuffle(mixed[first], mixed[first + 1].text, in.lanes, [&](int lane) {
                        const int from = 2 * (lane % group) + odd;
                        return from / group * in.lanes + lane / group * group + from % group;
                    });
            }
        }
        return parts;
    }

    /// Gives nothing where LLVM's own gather is as good.
    std::string gather_by_lanes(const Instruction& in) {
        if (auto done = gathered_.extract(id_)) return done.mapped();
        const Places places = places_of(in.operands[0]);
        const std::vector<size_t> run = adjacent_gathers(in);
        const int count = count_of(run);
        if (count == 1 && !is_table(kernel_.code[places.varying])) return {};
        const std::vector<std::string> pointers = lane_pointers(in, places);
        if (count == 1) return load_lanes(in.scalar, pointers).text;
        const std::vector<Operand> parts = size_of(in.scalar) < 4 ? load_words(in, count, pointers)
                                                                  : load_runs(in, count, pointers);
        for (int later = 1; later < count; ++later) gathered_[run[later]] = parts[later].text;
        return parts[0].text;
    }

    std::string access(const Instruction& in) {
        if (in.op == Op::Load && source(0).lanes > 1) {
            if (std::string lanes = gather_by_lanes(in); !lanes.empty()) return lanes;
        }
        const std::string element = type_name(in.scalar), type = type_name(in.scalar, in.lanes);
        const std::string pointer = vector_of("ptr", source(0).lanes);
        std::string at =
            define("getelementptr {}, ptr %m{}, {}", element, in.memory, operand(0).typed());
        if (in.immediate != 0)
            at = define("getelementptr {}, {} {}, i64 {}", element, pointer, at, in.immediate);
        if (in.op == Op::Prefetch) {
            return call("void", "llvm.prefetch.p0",
                        {{"ptr", at}, {"i32", "0"}, {"i32", "2"}, {"i32", "1"}});
        }
        if (in.op == Op::Atomic) {
            const char* how = in.update == Update::Add     ? "add"
                              : in.update == Update::Least ? "min"
                                                           : "max";
            const bool is_unsigned = in.update != Update::Add && !is_signed(in.scalar);
            return define("atomicrmw {}{} ptr {}, {} monotonic",
                          is_float(in.scalar) ? "f"
                          : is_unsigned       ? "u"
                                              : "",
                          how, at, operand(1).typed());
        }
        const int size = size_of(in.scalar);
        if (source(0).lanes > 1) {
            const std::string types = format("{}.v{}p0", suffix(in.scalar, in.lanes), in.lanes);
            const Operand where{pointer, at}, alignment{"i32", std::to_string(size)};
            const Operand mask{type_name(Scalar::Bool, in.lanes),
                               literal(Scalar::Bool, in.lanes, [](int) { return 1; })};
            if (in.op == Op::Store)
                return call("void", "llvm.masked.scatter." + types,
                            {operand(1), where, alignment, mask});
            return call(type, "llvm.masked.gather." + types,
                        {where, alignment, mask, {type, "poison"}});
        }
        const int alignment = in.access == Access::Plain ? size : std::min(size * in.lanes, 64);
        if (in.op == Op::Load) return define("load {}, ptr {}, align {}", type, at, alignment);
        streams_ = streams_ || in.access == Access::Streaming;
        line("store {}, ptr {}, align {}{}", operand(1).typed(), at, alignment,
             in.access == Access::Streaming ? ", !nontemporal !0" : "");
        return {};
    }

    std::string control(const Instruction& in) {
        if (in.op == Op::Loop) {
            const std::string enters =
                define("icmp slt {}, {}", operand(0).typed(), operand(1).text);
            line("br i1 {0}, label %before{1}, label %after{1}\nbefore{1}:", enters, id_);
            line("br label %body{0}\nbody{0}:", id_);
            open_.push_back(id_);
            return define("phi {1} [{2}, %before{0}], [%counter{0}, %latch{0}]", id_,
                          operand(0).type, operand(0).text);
        }
        if (in.op == Op::If) {
            line("br i1 {0}, label %then{1}, label %after{1}\nthen{1}:", operand(0).text, id_);
            open_.push_back(id_);
            return {};
        }
        const size_t start = open_.back();
        if (in.op == Op::Break) {
            line("br i1 {0}, label %after{1}, label %stay{2}\nstay{2}:", operand(0).text, start,
                 id_);
            return {};
        }
        const Instruction& opening = kernel_.code[start];
        open_.pop_back();
        if (in.op == Op::Else) {
            line("br label %after{}\nafter{}:", id_, start);
            open_.push_back(id_);
        } else if (opening.op == Op::Loop) {
            line("br label %latch{0}\nlatch{0}:", start);
            line("%counter{} = add nsw {}, {}", start, values_[start].typed(), opening.immediate);
            const std::string repeats =
                define("icmp sgt {}, %counter{}", values_[opening.operands[1]].typed(), start);
            line("br i1 {0}, label %body{1}, label %after{1}\nafter{1}:", repeats, start);
        } else {
            line("br label %after{0}\nafter{0}:", start);
        }
        return {};
    }

    static std::string constant(const Instruction& in) {
        if (!is_float(in.scalar)) return std::to_string(in.immediate);
        return format("0x{:016X}", std::bit_cast<uint64_t>(float_value(in.scalar, in.immediate)));
    }

    std::string translate(const Instruction& in) {
        const std::string type = type_name(in.scalar, in.lanes);
        auto binary = [&](const char* on_floats, const char* on_signed, const char* on_unsigned) {
            const Scalar from = source(0).scalar;
            const char* on_integers = is_signed(from) ? on_signed : on_unsigned;
            return define("{} {}, {}", is_float(from) ? on_floats : on_integers, operand(0).typed(),
                          operand(1).text);
        };
        auto choose = [&](const std::string& condition) {
            return define("select {} {}, {}, {}", type_name(Scalar::Bool, in.lanes), condition,
                          operand(0).typed(), operand(1).typed());
        };
        const std::string halves = vector_of("half", in.lanes);
        switch (in.op) {
        case Op::Constant: return constant(in);
        case Op::Argument:
            entry_ += load_word(format("%a{}", id_), type, kernel_.buffer_count() + in.immediate);
            return format("%a{}", id_);
        case Op::Group: return "%group";
        case Op::Add: return binary("fadd", "add", "add");
        case Op::Subtract: return binary("fsub", "sub", "sub");
        case Op::Multiply: return binary("fmul", "mul", "mul");
        case Op::Divide:
            return divides_as_floats(in) ? quotient(in) : binary("fdiv", "sdiv", "udiv");
        case Op::Remainder:
            if (!divides_as_floats(in)) return binary("", "srem", "urem");
            return define("sub {}, {}", operand(0).typed(),
                          define("mul {}, {}", operand(1).typed(), quotient(in)));
        case Op::MultiplyHigh: return multiply_high(in);
        case Op::Minimum: return choose(binary("fcmp olt", "icmp slt", "icmp ult"));
        case Op::Maximum: return choose(binary("fcmp ogt", "icmp sgt", "icmp ugt"));
        case Op::And: return binary("", "and", "and");
        case Op::Or: return binary("", "or", "or");
        case Op::Xor: return binary("", "xor", "xor");
        case Op::ShiftLeft: return binary("", "shl", "shl");
        case Op::ShiftRight: return binary("", "ashr", "lshr");
        case Op::Less: return binary("fcmp olt", "icmp slt", "icmp ult");
        case Op::LessEqual: return binary("fcmp ole", "icmp sle", "icmp ule");
        case Op::Equal: return binary("fcmp oeq", "icmp eq", "icmp eq");
        case Op::NotEqual: return binary("fcmp une", "icmp ne", "icmp ne");
        case Op::Select:
            return define("select {}, {}, {}", operand(0).typed(), operand(1).typed(),
                          operand(2).typed());
        case Op::Convert: return convert(in);
        case Op::Bitcast: return cast("bitcast", operand(0), type).text;
        case Op::CountBits: return intrinsic(in, "ctpop");
        case Op::LeadingZeros:
            return call(type, "llvm.ctlz." + suffix(in.scalar, in.lanes),
                        {operand(0), {"i1", "false"}});
        case Op::Vote: {
            const Operand bits = cast("bitcast", operand(0), format("i{}", source(0).lanes));
            return source(0).lanes == 32 ? bits.text : cast("zext", bits, type).text;
        }
        case Op::FromHalf: return cast("fpext", cast("bitcast", operand(0), halves), type).text;
        case Op::ToHalf: return cast("bitcast", cast("fptrunc", operand(0), halves), type).text;
        case Op::MultiplyAdd: return intrinsic(in, "fma");
        case Op::Call: {
            const auto function = static_cast<Maths>(in.immediate);
            return function <= Maths::Rint ? intrinsic(in, name(function)) : call_library(in);
        }
        case Op::Splat: return splat(operand(0), in.lanes).text;
        case Op::Ramp: return literal(in.scalar, in.lanes, [](int lane) { return lane; });
        case Op::Shuffle:
            return shuffle(operand(0), operand(1).text, in.lanes,
                           [&](int lane) { return kernel_.patterns[in.immediate][lane]; });
        case Op::Extract:
            return define("extractelement {}, i32 {}", operand(0).typed(), in.immediate);
        case Op::Insert:
            return define("insertelement {}, {}, i32 {}", operand(0).typed(), operand(1).typed(),
                          in.immediate);
        case Op::Load:
        case Op::Store:
        case Op::Atomic:
        case Op::Prefetch: return access(in);
        case Op::Variable:
            entry_ += format("  %v{} = alloca {}\n", id_, type);
            return format("%v{}", id_);
        case Op::Get: return define("load {}, ptr {}", type, operand(0).text);
        case Op::Set: line("store {}, ptr {}", operand(1).typed(), operand(0).text); return {};
        case Op::Loop:
        case Op::Break:
        case Op::If:
        case Op::Else:
        case Op::End: return control(in);
        default: fail(Cause::Internal, "a single thread cannot run '{}'", name(in.op));
        }
    }

    const Kernel& kernel_;
    const RoutineFinder& find_routine_;
    std::vector<Operand> values_;
    std::map<size_t, std::string> gathered_;  // results that an earlier gather has read too
    std::vector<size_t> open_;
    std::set<std::string> declarations_;
    std::string entry_, body_;
    size_t id_ = 0;
    int temporaries_ = 0;
    bool streams_ = false;
};

}  // namespace

std::string llvm_source(const Kernel& kernel, const RoutineFinder& find_routine) {
    return Printer(kernel, find_routine).print();
}

}  // namespace flashover::emit
