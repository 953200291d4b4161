#include "ops/image/samples.hpp"

#include "base/error.hpp"
#include "ops/elementwise/elementwise.hpp"
#include "ops/shape/shape.hpp"
#include "plan/evaluate.hpp"
#include "plan/exposure.hpp"
#include "plan/host.hpp"
#include "plan/views.hpp"

namespace flashover::ops {
namespace {

using Model = Pixels::Model;

/// Swaps the last two axes of `shape`. That moves whole columns, and leaves a plain transposition
/// between a file's order and ours. The two are much quicker than moving all three axes at once.
Array with_channels_moved(const Array& x, const Shape& shape) {
    return permute(reshape(x, shape), {0, 2, 1});
}

/// A palette of greys gives one channel. An index past its end is black.
Array from_palette(const Array& indices, const Pixels& pixels) {
    auto palette = pixels.palette;
    if (palette.empty() || size_of(pixels.type) > 2 || is_floating(pixels.type) ||
        is_signed_integer(pixels.type))
        fail(Cause::File, "it has no palette that fits its samples");
    int channels = 1;
    for (const auto& [red, green, blue, alpha] : palette)
        channels = std::max(channels, alpha != 255 ? 4 : red != green || red != blue ? 3 : 1);
    palette.resize(size_t{1} << 8 * size_of(pixels.type), {0, 0, 0, 255});
    const Array table =
        plan::from_host(indices.device(), DType::U8, {4, count_of(palette), 1}, palette.data());
    return plan::gather(
        slice(permute(table, {1, 2, 0}), {{0, count_of(palette)}, {0, 1}, {0, channels}}), {0},
        {indices}, {pixels.height, pixels.width, channels});
}

Array from_samples(const Array& stored, const Pixels& pixels) {
    const int colors = pixels.model == Model::Grey ? 1 : pixels.model == Model::Rgb ? 3 : 4;
    if (pixels.channels < colors) fail(Cause::File, "{} channels are too few", pixels.channels);
    const bool has_alpha = pixels.channels > colors;
    const int highest = pixels.type == DType::U8 ? 255 : pixels.type == DType::U16 ? 65535 : 1;
    const int full = pixels.full == 0 ? highest : pixels.full;

    Array light = slice_along(stored, 2, {0, std::min(colors, 3)});
    Array alpha = has_alpha ? slice_along(stored, 2, {colors, 1}) : light;
    if (full != highest || pixels.is_inverted || pixels.is_premultiplied || colors == 4) {
        if (highest == 1 && !is_floating(pixels.type))
            fail(Cause::Unsupported, "its {} samples are not plain colours", name(pixels.type));
        const DType working = pixels.type == DType::F64 ? DType::F64 : DType::F32;
        const auto fraction = [&](const Array& samples, bool is_inverted) {
            const Array x = cast(samples, working);
            return divide(is_inverted ? subtract(like(x, full), x) : x, like(x, full));
        };
        const auto restored = [&](const Array& x) {
            if (highest == 1) return cast(x, pixels.type);
            return cast(round_away(multiply(minimum(x, like(x, 1)), like(x, highest))),
                        pixels.type);
        };
        light = fraction(light, pixels.is_inverted);
        alpha = fraction(alpha, false);
        if (colors == 4)
            light = multiply(light, fraction(slice_along(stored, 2, {3, 1}), pixels.is_inverted));
        if (has_alpha && pixels.is_premultiplied)
            light = select(less(like(alpha, 0), alpha), divide(light, alpha), light);
        light = restored(light);
        alpha = restored(alpha);
    } else if (pixels.channels != 2) {
        return stored;
    }
    if (!has_alpha) return light;
    const Array channel = index_along(stored.device(), {1, 1, 4}, 2);
    if (colors > 1) light = plan::pad(light, {0, 0, 0}, {0, 0, 1}, Border::Zero);
    return select(less(channel, like(channel, 3)), light, alpha);
}

}  // namespace

Array from_pixels(runtime::Device& device, const Pixels& pixels) {
    const Array lines = plan::from_host(
        device, pixels.type, {pixels.channels * pixels.width, pixels.height}, pixels.row(0));
    const Array stored = plan::copy(with_channels_moved(
        plan::stored(transpose(lines)), {pixels.height, pixels.channels, pixels.width}));
    return pixels.model == Model::Indexed ? from_palette(slice_along(stored, 2, {0, 1}), pixels)
                                          : from_samples(stored, pixels);
}

Pixels to_pixels(const Array& image) {
    const int64_t rows = image.extent(0), columns = image.extent(1), channels = image.extent(2);
    if (image.is_empty() || (channels != 1 && channels != 3 && channels != 4) ||
        rows * columns * channels != image.elements())
        fail(Cause::Size, "the shape {} is not one image with 1, 3 or 4 channels",
             to_string(image.shape()));
    Pixels pixels{columns, rows, static_cast<int>(channels), image.type()};
    pixels.allocate();
    const Array mixed = plan::stored(with_channels_moved(image, {rows, columns, channels}));
    const auto lines =
        std::make_shared<Array>(transpose(reshape(mixed, {rows, channels * columns})));
    // Memory that the host can read is lent, which saves a copy into fresh pages.
    if (image.device().memory == runtime::Memory::Host)
        pixels.bytes = {lines, static_cast<unsigned char*>(plan::expose_alone(*lines))};
    else
        plan::to_host(*lines, pixels.row(0));
    return pixels;
}

Array nearest_bytes(const Array& x) {
    return cast(round_away(minimum(maximum(x, like(x, 0)), like(x, 255))), DType::U8);
}

Array turn_upright(Array image, int orientation) {
    if (orientation < 2 || orientation > 8) return image;
    if (orientation > 4) image = permute(image, {1, 0, 2});
    const int mirrors = (orientation - 1) % 4;
    if (mirrors == 1 || mirrors == 2) image = flip(image, 1);
    return mirrors >= 2 ? flip(image, 0) : image;
}

}  // namespace flashover::ops
