// Philox and Threefry are from Salmon, Moraes, Dror and Shaw, "Parallel random numbers: as easy as
// 1, 2, 3".
//
// One Philox block of 128 bits serves several elements, 256 apart. That is ArrayFire's layout, and
// it lets a thread that takes those elements compute the block once.
#include "ops/random/random.hpp"

#include "base/error.hpp"
#include "ir/maths.hpp"
#include "ops/elementwise/elementwise.hpp"
#include "ops/shape/shape.hpp"
#include "plan/collective.hpp"
#include "plan/host.hpp"

#include <boost/random/mersenne_twister.hpp>

#include <bit>
#include <numbers>

namespace flashover::ops {
namespace {

using ir::Element;
using ir::Elements;
using ir::Scalar;
using ir::Value;
using Words = std::array<Value, 4>;

constexpr int64_t spacing = 256;
enum Operand { Lane, Part, Round, Key, Counter };

int parts_per_block(DType type) { return 16 / size_of(type); }

Value word(Value wide, int shift) { return convert(wide >> shift, Scalar::U32); }

Words philox(Elements x, DType type) {
    const int shift = std::countr_zero(static_cast<unsigned>(spacing * parts_per_block(type)));
    const Value round = convert(x[Round].real, Scalar::U32), first = word(x[Counter].real, 0);
    const Value low = first + (round << shift) + convert(x[Lane].real, Scalar::U32);
    const Value high =
        word(x[Counter].real, 32) + (round >> (32 - shift)) + convert(low < first, Scalar::U32);

    Words block{low, high, low.like(0), low.like(0)};
    for (int64_t step = 0; step < 10; ++step) {
        const Value key0 = word(x[Key].real, 0) + step * 0x9E3779B9,
                    key1 = word(x[Key].real, 32) + step * 0xBB67AE85;
        const auto [high0, low0] = multiply_wide(block[0], 0xD2511F53);
        const auto [high1, low1] = multiply_wide(block[2], 0xCD9E8D57);
        block = {high1 ^ (block[1] ^ key0), low1, high0 ^ (block[3] ^ key1), low0};
    }
    return block;
}

/// Part `which` of a block that is cut into unsigned integers of `size` bytes.
Value take(const Words& block, Value which, int size) {
    if (size == 8) {
        const Value high = convert(take(block, which * 2, 4), Scalar::U64);
        return (high << 32) | convert(take(block, which * 2 + 1, 4), Scalar::U64);
    }
    const int each = 4 / size;
    const Value place = which >> std::countr_zero(static_cast<unsigned>(each));
    Value found = block[0];
    for (int other = 1; other < 4; ++other)
        found = select(equal(place, other), block[other], found);
    return found >> convert((which & (each - 1)) * (8 * size), Scalar::U32);
}

/// In (0, 1].
Value fraction(Value bits, Scalar to, int width) {
    const double unit = std::ldexp(1.0, -width);
    return multiply_add(convert(bits, to), unit, unit / 2);
}

/// Only the low bits count, as many as `type` has.
Element uniform_from(Value bits, DType type) {
    const int size = size_of(type);
    const Scalar scalar = ir::working_scalar(type);
    if (!is_floating(type)) return {type, convert(type == DType::B8 ? bits & 1 : bits, scalar)};
    const int digits = size == 2 ? 11 : size == 4 ? 24 : 53;
    const Value value = 1 - fraction(size == 2 ? bits & 0xffff : bits, scalar, 8 * size);
    return Element::of(type, minimum(value, 1 - std::ldexp(1.0, -digits)));
}

/// Box and Muller's transform. One more quarter of a turn gives an independent value.
Element normal_from(Value radius_bits, Value angle_bits, const ir::Operand& quarter_turn,
                    DType type) {
    auto uniform = [&](Value bits) {
        return fraction(bits, ir::working_scalar(type), 8 * size_of(type));
    };
    const Value radius = call(ir::Maths::Sqrt, -2 * call(ir::Maths::Log, uniform(radius_bits)));
    const Value turns = uniform(angle_bits) - quarter_turn - 0.5;
    return {type, radius * call(ir::Maths::Cos, turns * (2 * std::numbers::pi))};
}

Element philox_uniform(Elements x, DType type) {
    return uniform_from(take(philox(x, type), x[Part].real, size_of(type)), type);
}

Element philox_normal(Elements x, DType type) {
    const Words block = philox(x, type);
    const Value part = x[Part].real;
    return normal_from(take(block, part | 1, size_of(type)), take(block, part & -2, size_of(type)),
                       0.25 * convert(part & 1, ir::working_scalar(type)), type);
}

/// Of an element's index, the key and the first counter. Neighbours share a block of 64 bits.
Element threefry_bits(Elements x, DType type) {
    const int size = size_of(type), parts = 8 / size;
    const Value index = x[0].real;
    const Value counter =
        x[2].real + convert(index >> std::countr_zero(static_cast<unsigned>(parts)), Scalar::U64);
    const Value low = word(x[1].real, 0), high = word(x[1].real, 32);
    const std::array keys{low, high, low ^ high ^ 0x1BD11BDA};
    constexpr std::array rotations{13, 15, 26, 6, 17, 29, 16, 24};

    Value a = word(counter, 0) + low, b = word(counter, 32) + high;
    for (int round = 0; round < 16; ++round) {
        const int by = rotations[round % 8], injection = round / 4 + 1;
        a = a + b;
        b = ((b << by) | (b >> (32 - by))) ^ a;
        if (round % 4 < 3) continue;
        a = a + keys[injection % 3];
        b = b + (keys[(injection + 1) % 3] + injection);
    }
    return {type, convert(take({a, b, a, b}, index & (parts - 1), size), ir::working_scalar(type))};
}

DType bits_type(DType type) {
    constexpr std::array by_size{DType::U8, DType::U16, DType::U32, DType::U64};
    return by_size[std::countr_zero(static_cast<unsigned>(size_of(type)))];
}

Array wide_constant(runtime::Device& device, uint64_t value) {
    return plan::constant(device, Number::read(DType::U64, &value));
}

Array from_philox(bool is_normal, const Array& key, uint64_t counter, DType type,
                  const Shape& shape) {
    static constexpr ir::Function uniform{"uniform", 30, philox_uniform},
        normal{"normal", 70, philox_normal};
    runtime::Device& device = key.device();
    const Shape steps = dense_strides(shape);
    const int parts = parts_per_block(type);
    const std::array operands{plan::coordinate(device, shape, steps, 1, spacing),
                              plan::coordinate(device, shape, steps, spacing, parts),
                              plan::coordinate(device, shape, steps, spacing * parts), key,
                              wide_constant(device, counter)};
    return plan::map(is_normal ? normal : uniform, type, shape, {operands.begin(), operands.end()});
}

Array from_threefry(const Array& key, uint64_t counter, DType type, const Shape& shape) {
    static constexpr ir::Function body{"threefry", 60, threefry_bits};
    const Array index = flat_index(key.device(), shape),
                first = wide_constant(key.device(), counter);
    return plan::map(body, type, shape, {index, key, first});
}

}  // namespace

/// The standard's stream. GCC's own engine branches on a random bit for every word.
struct RandomEngine::Twister : boost::random::mt19937_64 {
    explicit Twister(uint64_t seed) : boost::random::mt19937_64(seed) {}
};

uint64_t RandomEngine::seed() {
    const std::lock_guard lock(mutex_);
    return seed_;
}

void RandomEngine::set_seed(uint64_t seed) {
    const std::lock_guard lock(mutex_);
    seed_ = seed;
    counter_ = 0;
    twister_.reset();
}

Array RandomEngine::twisted_bits(runtime::Device& device, DType type, const Shape& shape) {
    // In pieces that stay in cache, so that the host never holds the whole.
    const int64_t count = elements(shape), piece = (1 << 20) / size_of(type);
    const Array bits = plan::allocate(device, type, {count});
    std::vector<uint64_t> words;
    const std::lock_guard lock(mutex_);
    if (!twister_) twister_ = std::make_shared<Twister>(seed_);
    for (int64_t first = 0; first < count; first += piece) {
        const int64_t length = std::min(piece, count - first);
        words.resize(divide_up(length * size_of(type), 8));
        std::ranges::generate(words, std::ref(*twister_));
        plan::overwrite(bits, {{length}, {0}, {1}, {first}}, words.data(), {1});
    }
    return plan::reshape(bits, shape);
}

Array RandomEngine::draw(bool is_normal, Generator generator, runtime::Device& device, DType type,
                         const Shape& shape) {
    static constexpr ir::Function to_uniform{
        "to_uniform", 4, [](Elements x, DType of) { return uniform_from(x[0].real, of); }};
    static constexpr ir::Function to_normal{"to_normal", 40, [](Elements x, DType of) {
                                                return normal_from(x[0].real, x[1].real, 0.0, of);
                                            }};
    check_shape(shape);
    if (is_complex(type)) {
        Shape paired = shape;
        paired.insert(paired.begin(), 2);
        const Array pairs = draw(is_normal, generator, device, real_type(type), paired);
        return make_complex(reshape(slice(pairs, {{0, 1}}), shape),
                            reshape(slice(pairs, {{1, 1}}), shape));
    }
    std::unique_lock lock(mutex_);
    const uint64_t seed = seed_, counter = counter_;
    if (generator != Generator::Mersenne) counter_ += elements(shape);
    lock.unlock();

    const Array key = wide_constant(device, seed);
    if (generator == Generator::Philox) return from_philox(is_normal, key, counter, type, shape);
    auto bits = [&](uint64_t first) {
        return generator == Generator::Mersenne ? twisted_bits(device, bits_type(type), shape)
                                                : from_threefry(key, first, bits_type(type), shape);
    };
    const Array first = bits(counter);
    if (!is_normal) return plan::map(to_uniform, type, shape, {first});
    // The angles come from the far half of the counters, so that a normal value takes only one.
    const Array second = bits(counter + (uint64_t{1} << 63));
    return plan::map(to_normal, type, shape, {first, second});
}

Array RandomEngine::uniform(runtime::Device& device, DType type, const Shape& shape,
                            Generator generator) {
    return draw(false, generator, device, type, shape);
}

Array RandomEngine::normal(runtime::Device& device, DType type, const Shape& shape,
                           Generator generator) {
    if (!is_floating(type))
        fail(Cause::Type, "normal values need a floating type, not {}", name(type));
    return cast(draw(true, generator, device, type == DType::F16 ? DType::F32 : type, shape), type);
}

}  // namespace flashover::ops
