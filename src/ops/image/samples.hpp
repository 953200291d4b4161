// What a file's samples mean, as arrays whose axes are rows, columns and channels.
#pragma once

#include "graph/array.hpp"
#include "ops/image/codecs/pixels.hpp"

namespace flashover::ops {

/// Grey, RGB or RGBA, over the whole range of the samples' type.
Array from_pixels(runtime::Device& device, const Pixels& pixels);

/// `image` is one image with 1, 3 or 4 channels.
Pixels to_pixels(const Array& image);

/// Floats as u8, rounded and held within 0 to 255. NaN is 0.
Array nearest_bytes(const Array& x);

/// Undoes an orientation, numbered as in TIFF and Exif.
Array turn_upright(Array image, int orientation);

}  // namespace flashover::ops
