// Image files, as arrays whose axes are rows, columns and channels.
#pragma once

#include "graph/array.hpp"

#include <string_view>

namespace flashover::ops {

enum class ImageFormat { Png, Jpeg, Tiff, Bmp, Pnm, PnmText };

struct Reading {
    bool turns_upright = false;
    bool prefers_grey = false;  // heeded only where the file holds its brightness apart
};

/// The contents choose the format. The result has the file's type, and 1, 3 or 4 channels.
Array decode_image(runtime::Device& device, std::string_view file, Reading reading);
Array load_image(runtime::Device& device, const std::string& path, Reading reading);

/// The format must be able to hold the image's type and channels.
std::string encode_image(const Array& image, ImageFormat format);

/// The name chooses the format.
void save_image(const std::string& path, const Array& image);

}  // namespace flashover::ops
