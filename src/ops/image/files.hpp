// Image files, as arrays whose axes are rows, columns and channels.
#pragma once

#include "graph/array.hpp"

namespace flashover::ops {

/// The contents choose the format. The result is u8 or u16, with 1, 3 or 4 channels.
Array load_image(runtime::Device& device, const std::string& path);

/// The name chooses the format. `image` is u8.
void save_image(const std::string& path, const Array& image);

}  // namespace flashover::ops
