// Random kernels give the same bits from each device's compiler as from the interpreter.
#include "api/c/boundary.hpp"
#include "harness/values.hpp"
#include "ir/builder.hpp"
#include "ir/interpreter.hpp"
#include "ir/maths.hpp"
#include "ir/meaning.hpp"

#include <cmath>
#include <cstring>

namespace {

using namespace flashover;
using namespace ir;
using enum Scalar;
using harness::between;
using harness::pick;
using Bytes = std::vector<std::byte>;

constexpr std::array numbers{S8, U8, S16, U16, S32, U32, S64, U64, F32, F64};
constexpr std::array integers{S8, U8, S16, U16, S32, U32, S64, U64};
constexpr std::array floats{F32, F64};
constexpr std::array exact_functions{Maths::Absolute, Maths::Sqrt,  Maths::Floor,
                                     Maths::Ceil,     Maths::Trunc, Maths::Rint};

/// Each input holds this many values, and each result takes this many places in an output.
constexpr int points = 256;

/// Any bits at all, or a value at which some operation changes its behaviour.
uint64_t awkward_bits(harness::Random& random, Scalar scalar) {
    if (random() % 3 == 0) return canonical(scalar, random());
    const int width = 8 * size_of(scalar);
    const uint64_t near_power = (uint64_t{1} << random() % width) + between(random, -1, 1);
    if (!is_float(scalar)) return canonical(scalar, random() % 2 == 0 ? near_power : -near_power);
    const double size =
        pick(random, std::array{0.0, 0.5, 1.0, 2.5, 1e-40, 1e-310, 65520.0, 0x1p-25, HUGE_VAL,
                                std::nan(""), static_cast<double>(near_power),
                                static_cast<double>(random() % 100000) / 333});
    return float_bits(scalar, random() % 2 == 0 ? size : -size);
}

/// Writes a kernel with one input and one output of each type, and no undefined behaviour.
// NOLINTBEGIN(performance-unnecessary-value-param)
class Writer {
public:
    Writer(harness::Random& random, const Target& target)
        : random_(random), threads_(target.has_thread_groups ? 64 : 1),
          lanes_(target.has_thread_groups ? 1 : pick(random, std::array{1, 2, 4, 8, 16, 32})),
          builder_(target, target.prefers_narrow_addresses && chance(2) ? S32 : S64, threads_) {
        for (const Memory::Kind kind : {Memory::Kind::Input, Memory::Kind::Output})
            for (const Scalar scalar : numbers) builder_.memory({kind, scalar});
        first_ = builder_.group() * (threads_ * lanes_) + (threads_ > 1 ? builder_.thread() : 0);
    }

    Kernel write(int steps) {
        for (int step = 0; step < steps; ++step) {
            const Value value = pool_.emplace_back(chance(8) ? across() : compute(2));
            if (chance(2)) save(value);
        }
        return builder_.finish();
    }

    int64_t groups() const { return points / (threads_ * lanes_); }

    std::vector<uint64_t> arguments;
    std::vector<Op> saved;  // what made each result

private:
    static int input(Scalar scalar) { return static_cast<int>(scalar) - 1; }
    static int output(Scalar scalar) { return input(scalar) + count_of(numbers); }

    bool chance(int in) { return random_() % in == 0; }
    Value in_one_lane(Value x) { return extract(x, static_cast<int>(random_() % x.lanes())); }

    /// The bits of a NaN are left to the device.
    static Value without_nan(Value x) {
        return is_float(x.scalar()) ? select(is_nan(x), 77, x) : x;
    }

    /// A recent value, so that chains grow deep, or else a new one.
    Value any(Scalar scalar) {
        for (size_t i = pool_.size(); i-- > 0 && i + 30 > pool_.size();)
            if (pool_[i].scalar() == scalar && chance(2)) return pool_[i];
        if (scalar == Bool) return compare();
        const uint64_t bits = awkward_bits(random_, scalar);
        if (chance(5)) return bitcast(builder_.integer(unsigned_of(scalar), bits), scalar);
        if (chance(8) && arguments.size() < 20) {
            arguments.push_back(bits);
            return builder_.argument(scalar);
        }
        if (chance(2)) return builder_.load(input(scalar), first_, lanes_);
        const Value place = convert(any(U8), builder_.index_scalar());
        return builder_.load(input(scalar), Index(place), place.lanes());
    }

    Value compare() {
        const Scalar scalar = pick(random_, numbers);
        const Op op = pick(random_, std::array{Op::Less, Op::LessEqual, Op::Equal, Op::NotEqual});
        const Value a = any(scalar);
        return binary(op, a, any(scalar));
    }

    Value on_integers(Value a, Value b) {
        using enum Op;
        const Op op = pick(random_, std::array{Add, Subtract, Multiply, Divide, Remainder, Minimum,
                                               Maximum, And, Or, Xor, ShiftLeft, ShiftRight});
        if (op == Divide || op == Remainder) b = select(equal(b, 0) | equal(b, -1), 7, b);
        if (op == ShiftLeft || op == ShiftRight) b = b & (8 * size_of(b.scalar()) - 1);
        switch (random_() % 12) {
        case 0: return count_bits(a);
        case 1: return chance(2) ? leading_zeros(a) : trailing_zeros(a);
        case 2: return multiply_wide(convert(a, U32), any(U32)).first;
        case 3:
            return logic(convert(a, U32), convert(b, U32), any(U32),
                         [](Value p, Value q, Value r) { return (p & q) ^ (p | r); });
        default: return binary(op, a, b);
        }
    }

    Value on_floats(Value a, Value b) {
        using enum Op;
        switch (random_() % 8) {
        case 0: return multiply_add(a, b, any(a.scalar()));
        case 1: return call(pick(random_, exact_functions), a);
        case 2: return chance(2) ? from_half(any(U16)) : to_half(without_nan(convert(a, F32)));
        case 3: return -a;
        default:
            return binary(
                pick(random_, std::array{Add, Subtract, Multiply, Divide, Minimum, Maximum}), a, b);
        }
    }

    Value converted(Value x, Scalar to) {
        if (size_of(x.scalar()) == size_of(to) && x.scalar() != Bool && chance(3))
            return bitcast(without_nan(x), to);
        if (!is_float(x.scalar()) || is_float(to)) return convert(x, to);
        const double limit = std::ldexp(1, 8 * size_of(to) - (is_signed(to) ? 1 : 0));
        const Value fits = is_signed(to) ? x >= -limit : x > -1;
        return convert(select(fits & (x < limit), x, 3), to);
    }

    /// A variable that a branch or a loop changes.
    Value in_a_block(int depth) {
        const Scalar scalar = pick(random_, numbers);
        const Value variable = builder_.variable(scalar, lanes_);
        builder_.set(variable, any(scalar));
        auto body = [&] {
            const size_t outer = pool_.size();
            pool_.push_back(builder_.get(variable));
            for (int step = 0; step < 3; ++step) pool_.push_back(compute(depth - 1));
            builder_.set(variable, builder_.get(variable) + converted(pool_.back(), scalar));
            pool_.resize(outer);
        };
        if (chance(2)) {
            builder_.when(in_one_lane(any(Bool)), body, chance(2) ? body : std::function<void()>());
        } else if (chance(2)) {
            const Index end(convert(in_one_lane(any(S8)) % 6, builder_.index_scalar()));
            builder_.loop(
                -1, end, [&](const Index&) { body(); }, between(random_, 1, 2));
        } else {
            const Value bits = builder_.variable(U8, 1);
            builder_.set(bits, in_one_lane(any(U8)));
            builder_.loop_while([&] { return builder_.get(bits) > 2; },
                                [&] {
                                    builder_.set(bits, builder_.get(bits) >> 2);
                                    body();
                                });
        }
        return builder_.get(variable);
    }

    Value compute(int depth) {
        if (depth > 0 && chance(15)) return in_a_block(depth);
        const Scalar scalar = chance(3) ? pick(random_, floats) : pick(random_, integers);
        const Value a = any(scalar), b = any(scalar);
        switch (random_() % 10) {
        case 0: return compare();
        case 1: return select(any(Bool), a, b);
        case 2:
            return binary(pick(random_, std::array{Op::And, Op::Or, Op::Xor}), a < b, any(Bool));
        case 3:
        case 4: return converted(chance(6) ? any(Bool) : a, pick(random_, numbers));
        default: return is_float(scalar) ? on_floats(a, b) : on_integers(a, b);
        }
    }

    /// A value from other lanes or threads.
    Value across() {
        const Scalar scalar = pick(random_, numbers);
        const Value a = splat(any(scalar), lanes_), b = splat(any(scalar), lanes_);
        if (lanes_ > 1) {
            std::vector<int> pattern(lanes_);
            for (int& lane : pattern) lane = static_cast<int>(between(random_, 0, 2 * lanes_ - 1));
            if (chance(4)) return vote(a < b);
            return chance(3) ? insert(a, in_one_lane(b), pattern[0] / 2)
                             : ir::shuffle(a, b, pattern);
        }
        if (threads_ == 1) return a;
        if (builder_.target().subgroup_threads > 0 && chance(2))
            return chance(3) ? vote(a < b) : exchange(a, static_cast<int>(between(random_, 1, 31)));
        const int scratch = builder_.memory({Memory::Kind::Scratch, scalar, threads_});
        builder_.store(scratch, builder_.thread(), a);
        builder_.barrier();
        return builder_.load(scratch, threads_ - 1 - builder_.thread(), 1);
    }

    void save(Value result) {
        const Index start = count_of(saved) * points;
        saved.push_back(builder_.instruction(result).op);
        const Value x = result.scalar() == Bool ? convert(result, U8) : without_nan(result);
        const int memory = output(x.scalar());
        if (!is_float(x.scalar()) && size_of(x.scalar()) >= 4 && chance(5)) {
            const auto how =
                pick(random_, std::array{Update::Add, Update::Least, Update::Greatest});
            builder_.atomic(memory, start, how, in_one_lane(x));
        } else {
            const Index scattered = points - 1 - first_ - Index::lane_numbers(lanes_);
            builder_.store(memory, start + (chance(5) ? scattered : first_), splat(x, lanes_));
        }
    }

    harness::Random& random_;
    int threads_, lanes_;
    Builder builder_;
    Index first_;
    std::vector<Value> pool_;
};
// NOLINTEND(performance-unnecessary-value-param)

std::vector<Bytes> run_on(runtime::Device& device, const Kernel& kernel, const Writer& writer,
                          std::vector<Bytes> memories) {
    std::vector<runtime::Buffer> buffers;
    std::vector<uint64_t> words;
    for (const Bytes& memory : memories) {
        void* const handle = buffers.emplace_back(device.allocator, std::ssize(memory)).handle();
        device.upload(handle, memory.data(), std::ssize(memory));
        words.push_back(reinterpret_cast<uintptr_t>(handle));
    }
    words.insert(words.end(), writer.arguments.begin(), writer.arguments.end());
    device.kernels.find({&kernel})[0]->launch(words, writer.groups(), 0);
    for (size_t i = 0; i < memories.size(); ++i)
        device.download(memories[i].data(), buffers[i].handle(), 0, std::ssize(memories[i]));
    return memories;
}

void check_kernel(runtime::Device& device, uint64_t seed) {
    harness::Random random(seed);
    Writer writer(random, device.target);
    const Kernel kernel = writer.write(60);
    std::vector<Bytes> expected;
    for (const Memory& memory : std::span(kernel.memories).first(kernel.buffer_count())) {
        const bool is_input = memory.kind == Memory::Kind::Input;
        const size_t size = size_of(memory.scalar);
        Bytes& bytes = expected.emplace_back(size * points * (is_input ? 1 : writer.saved.size()));
        for (size_t at = 0; is_input && at < bytes.size(); at += size) {
            const uint64_t bits = awkward_bits(random, memory.scalar);
            std::memcpy(&bytes[at], &bits, size);
        }
    }
    const std::vector<Bytes> actual = run_on(device, kernel, writer, expected);
    interpret(kernel, writer.groups(),
              std::vector<std::span<std::byte>>(expected.begin(), expected.end()),
              writer.arguments);

    for (size_t i = 0; i < actual.size(); ++i) {
        if (std::memcmp(actual[i].data(), expected[i].data(), actual[i].size()) == 0) continue;
        const Scalar scalar = kernel.memories[i].scalar;
        const int size = size_of(scalar);
        const auto at =
            (std::ranges::mismatch(actual[i], expected[i]).in1 - actual[i].begin()) / size;
        uint64_t found = 0, wanted = 0;
        std::memcpy(&found, &actual[i][at * size], size);
        std::memcpy(&wanted, &expected[i][at * size], size);
        ADD_FAILURE() << fmt::format(
            "seed {}: {} result {}, of '{}', is {:#x} at point {}, not {:#x}", seed, name(scalar),
            at / points, name(writer.saved[at / points]), found, at % points, wanted);
    }
}

}  // namespace

// FLASHOVER_TRACE=ir,source shows a kernel that fails.
TEST_P(Backends, RandomKernels) {
    for (int kernel = 0; kernel < (harness::is_full_run() ? 200 : 33); ++kernel)
        if (const uint64_t seed = random(); sampled()) check_kernel(api::active_device(), seed);
}
