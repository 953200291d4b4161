// Philox is from Salmon, Moraes, Dror and Shaw, "Parallel random numbers: as easy as 1, 2, 3".
//
// One block of 128 bits serves several elements, 256 apart. That is ArrayFire's layout, and it
// lets a thread that takes those elements compute the block once.
#include "ops/random/random.hpp"

#include "base/error.hpp"
#include "ir/maths.hpp"
#include "ops/elementwise/elementwise.hpp"
#include "ops/shape/shape.hpp"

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

Words philox(Elements x, DType type) {
    auto word = [](Value wide, int shift) { return convert(wide >> shift, Scalar::U32); };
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
    Value word = block[0];
    for (int other = 1; other < 4; ++other) word = select(equal(place, other), block[other], word);
    return word >> convert((which & (each - 1)) * (8 * size), Scalar::U32);
}

/// In (0, 1].
Value fraction(Value bits, Scalar to, int width) {
    const double unit = std::ldexp(1.0, -width);
    return multiply_add(convert(bits, to), unit, unit / 2);
}

Element uniform_element(Elements x, DType type) {
    const int size = size_of(type);
    const Value bits = take(philox(x, type), x[Part].real, size);
    const Scalar scalar = ir::working_scalar(type);
    if (!is_floating(type)) return {type, convert(type == DType::B8 ? bits & 1 : bits, scalar)};
    const int digits = size == 2 ? 11 : size == 4 ? 24 : 53;
    const Value value = 1 - fraction(size == 2 ? bits & 0xffff : bits, scalar, 8 * size);
    return Element::of(type, minimum(value, 1 - std::ldexp(1.0, -digits)));
}

/// Box and Muller's transform: each pair of parts gives a cosine and a sine.
Element normal_element(Elements x, DType type) {
    const Words block = philox(x, type);
    const Value part = x[Part].real;
    const Scalar scalar = ir::working_scalar(type);
    auto uniform = [&](Value which) {
        return fraction(take(block, which, size_of(type)), scalar, 8 * size_of(type));
    };
    const Value radius = call(ir::Maths::Sqrt, -2 * call(ir::Maths::Log, uniform(part | 1)));
    const Value turns = uniform(part & -2) - 0.25 * convert(part & 1, scalar) - 0.5;
    return {type, radius * call(ir::Maths::Cos, turns * (2 * std::numbers::pi))};
}

}  // namespace

uint64_t RandomEngine::seed() {
    const std::lock_guard lock(mutex_);
    return seed_;
}

void RandomEngine::set_seed(uint64_t seed) {
    const std::lock_guard lock(mutex_);
    seed_ = seed;
    counter_ = 0;
}

Array RandomEngine::draw(const ir::Function& function, runtime::Device& device, DType type,
                         const Shape& shape) {
    check_shape(shape);
    if (is_complex(type)) {
        Shape paired = shape;
        paired.insert(paired.begin(), 2);
        const Array pairs = draw(function, device, real_type(type), paired);
        return make_complex(reshape(slice(pairs, {{0, 1}}), shape),
                            reshape(slice(pairs, {{1, 1}}), shape));
    }
    std::unique_lock lock(mutex_);
    const Number key = Number::read(DType::U64, &seed_),
                 first = Number::read(DType::U64, &counter_);
    counter_ += elements(shape);
    lock.unlock();

    const Shape steps = dense_strides(shape);
    const int parts = parts_per_block(type);
    const std::array operands{plan::coordinate(device, shape, steps, 1, spacing),
                              plan::coordinate(device, shape, steps, spacing, parts),
                              plan::coordinate(device, shape, steps, spacing * parts),
                              plan::constant(device, key), plan::constant(device, first)};
    return plan::map(function, type, shape, {operands.begin(), operands.end()});
}

Array RandomEngine::uniform(runtime::Device& device, DType type, const Shape& shape) {
    static constexpr ir::Function body{"uniform", 30, uniform_element};
    return draw(body, device, type, shape);
}

Array RandomEngine::normal(runtime::Device& device, DType type, const Shape& shape) {
    static constexpr ir::Function body{"normal", 70, normal_element};
    if (!is_floating(type))
        fail(Cause::Type, "normal values need a floating type, not {}", name(type));
    return cast(draw(body, device, type == DType::F16 ? DType::F32 : type, shape), type);
}

}  // namespace flashover::ops
