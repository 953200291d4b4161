// Colour spaces. Channels lie along axis 2, and the types are real and floating.
#pragma once

#include "graph/array.hpp"

namespace flashover::ops {

/// One number each for red, green and blue.
using Primaries = std::array<double, 3>;

/// Their shares in brightness, by the ITU-R recommendations with these numbers.
constexpr Primaries luma_601{0.299, 0.587, 0.114}, luma_709{0.2126, 0.7152, 0.0722},
    luma_2020{0.2627, 0.678, 0.0593};

Array rgb_to_gray(const Array& image, const Primaries& weights);

/// With factors of 1 it takes any type, and copies nothing.
Array gray_to_rgb(const Array& image, const Primaries& factors);

/// The hue is in turns, from 0 up to 1. Any other is taken modulo 1.
Array rgb_to_hsv(const Array& image);
Array hsv_to_rgb(const Array& image);

/// RGB from 0 to 1, against the 8-bit studio range. The weights of `luma` add up to 1.
Array rgb_to_ycbcr(const Array& image, const Primaries& luma);
Array ycbcr_to_rgb(const Array& image, const Primaries& luma);

}  // namespace flashover::ops
