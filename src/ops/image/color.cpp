// Each conversion is one function of a pixel's three channels and of which channel is wanted. A
// schedule writes out so short an axis, and the channels then share their loads and arithmetic.
#include "ops/image/color.hpp"

#include "base/error.hpp"
#include "ir/maths.hpp"
#include "ops/elementwise/elementwise.hpp"
#include "ops/image/neighbours.hpp"
#include "ops/shape/shape.hpp"

namespace flashover::ops {
namespace {

using ir::Element;
using ir::Elements;
using ir::Function;
using ir::Value;

void require_channels(const Array& image, int count) {
    require_real(image);
    if (image.extent(2) != count)
        fail(Cause::Argument, "the shape {} does not have {} along axis 2",
             to_string(image.shape()), count == 1 ? "one channel" : "three channels");
}

Array channel(const Array& image, int which) {
    return crop(image, {0, 0, which}, {image.extent(0), image.extent(1), 1});
}

Value pick(Value channel, Value first, Value second, Value third) {
    return select(equal(channel, 0), first, select(equal(channel, 1), second, third));
}

/// Three numbers of the image's type, along axis 2.
Array per_channel(const Array& image, const Primaries& numbers) {
    static constexpr Function choose{
        "per_channel", 2, [](Elements x, DType type) {
            return Element{type, pick(x[0].real, x[1].real, x[2].real, x[3].real)};
        }};
    const Array which = count_along(image, 2, 3), first = like(image, numbers[0]),
                second = like(image, numbers[1]), third = like(image, numbers[2]);
    return combine(choose, image.type(), {which, first, second, third});
}

/// The function's operands are the three channels, and then `more`.
Array convert(const Function& function, const Array& image, const std::vector<Array>& more) {
    if (image.is_empty()) return image;
    require_channels(image, 3);
    std::vector<Array> operands{channel(image, 0), channel(image, 1), channel(image, 2)};
    operands.insert(operands.end(), more.begin(), more.end());
    return combine(function, image.type(), {operands.begin(), operands.end()});
}

/// Each of the first three rows is what one channel gives to the three results. The last is added.
Array mix(const Array& image, const std::array<Primaries, 4>& rows) {
    static constexpr Function weigh{"mix_channels", 3, [](Elements x, DType type) {
                                        Value sum = x[6].real;
                                        for (int from = 0; from < 3; ++from)
                                            sum = multiply_add(x[from].real, x[3 + from].real, sum);
                                        return Element::of(type, sum);
                                    }};
    // The weights need more digits than a half has.
    if (image.type() == DType::F16) return cast(mix(cast(image, DType::F32), rows), DType::F16);
    std::vector<Array> weights;
    for (const Primaries& row : rows) weights.push_back(per_channel(image, row));
    return convert(weigh, image, weights);
}

// ITU-R BT.601 leaves room at both ends of a byte.
constexpr double black = 16, luma_range = 219, neutral = 128, chroma_reach = 112;

}  // namespace

Array rgb_to_gray(const Array& image, const Primaries& weights) {
    if (image.is_empty()) return image;
    require_channels(image, 3);
    auto share = [&](int which) {
        return multiply(channel(image, which), like(image, weights[which]));
    };
    return add(add(share(0), share(1)), share(2));
}

Array gray_to_rgb(const Array& image, const Primaries& factors) {
    if (image.is_empty()) return image;
    require_channels(image, 1);
    const Array same = tile(with_rank(image, 3), {1, 1, 3});
    return factors == Primaries{1, 1, 1} ? same : multiply(same, per_channel(image, factors));
}

Array rgb_to_hsv(const Array& image) {
    static constexpr Function to_hsv{
        "rgb_to_hsv", 9, [](Elements x, DType type) {
            const Value red = x[0].real, green = x[1].real, blue = x[2].real;
            const Value high = ir::maximum(ir::maximum(red, green), blue);
            const Value chroma = high - ir::minimum(ir::minimum(red, green), blue);
            const Value is_red = equal(high, red), is_green = equal(high, green);
            const Value lean =
                select(is_red, green - blue, select(is_green, blue - red, red - green));
            const Value wraps = select(lean < 0, high.like(6), 0);
            const Value primary = select(is_red, wraps, select(is_green, high.like(2), 4));
            // A hue just short of a whole turn can round up to it.
            const Value hue = Element::of(type, (lean / chroma + primary) * (1.0 / 6)).real;
            return Element::of(type, pick(x[3].real, select(equal(chroma, 0) | (hue >= 1), 0, hue),
                                          select(equal(high, 0), 0, chroma / high), high));
        }};
    return convert(to_hsv, image, {count_along(image, 2, 3)});
}

Array hsv_to_rgb(const Array& image) {
    static constexpr Function to_rgb{
        "hsv_to_rgb", 9, [](Elements x, DType type) {
            // A primary is full within a sixth of a turn from its own hue, and least beyond a
            // third.
            const Value sixths = 6 * (x[0].real - call(ir::Maths::Floor, x[0].real));
            const Value apart = ir::absolute(sixths - x[3].real);
            const Value fading = ir::minimum(1, ir::maximum(0, ir::minimum(apart, 6 - apart) - 1));
            return Element::of(type, x[2].real * (1 - x[1].real * fading));
        }};
    return convert(to_rgb, image, {per_channel(image, {0, 2, 4})});
}

Array rgb_to_ycbcr(const Array& image, const Primaries& luma) {
    const auto [red, green, blue] = luma;
    const double to_cb = chroma_reach / (1 - blue), to_cr = chroma_reach / (1 - red);
    return mix(image, {{{luma_range * red, -to_cb * red, chroma_reach},
                        {luma_range * green, -to_cb * green, -to_cr * green},
                        {luma_range * blue, chroma_reach, -to_cr * blue},
                        {black, neutral, neutral}}});
}

Array ycbcr_to_rgb(const Array& image, const Primaries& luma) {
    const auto [red, green, blue] = luma;
    const double from_y = 1 / luma_range, from_cb = (1 - blue) / chroma_reach,
                 from_cr = (1 - red) / chroma_reach;
    std::array<Primaries, 4> rows{{{from_y, from_y, from_y},
                                   {0, -from_cb * blue / green, from_cb},
                                   {from_cr, -from_cr * red / green, 0}}};
    for (int to = 0; to < 3; ++to)
        rows[3][to] = -black * from_y - neutral * (rows[1][to] + rows[2][to]);
    return mix(image, rows);
}

}  // namespace flashover::ops
