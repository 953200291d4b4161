// Each format, to and from pixels. Encoders take grey, RGB or RGBA, of a type that they can hold.
#pragma once

#include "ops/image/codecs/pixels.hpp"

#include <string>

namespace flashover::ops {

Pixels decode_png(std::string_view file);
std::string encode_png(const Pixels& pixels);

/// Most files hold their brightness apart, so that grey takes less work.
Pixels decode_jpeg(std::string_view file, bool prefers_grey);
std::string encode_jpeg(const Pixels& pixels);

Pixels decode_tiff(std::string_view file);
std::string encode_tiff(const Pixels& pixels);

Pixels decode_bmp(std::string_view file);
std::string encode_bmp(const Pixels& pixels);

Pixels decode_pnm(std::string_view file);
std::string encode_pnm(const Pixels& pixels, bool as_text);

}  // namespace flashover::ops
