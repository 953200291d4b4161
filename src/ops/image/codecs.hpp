// PNG and JPEG, to and from pixels in the host's memory.
#pragma once

#include "base/dtype.hpp"

#include <memory>
#include <string>

namespace flashover::ops {

/// Rows from the top, with channels interleaved: grey, RGB or RGBA.
struct Pixels {
    int64_t width = 0, height = 0;
    int channels = 0;
    DType type = DType::U8;  // or u16
    std::shared_ptr<unsigned char> bytes;

    /// Refuses an absurd size before taking any memory.
    void allocate();
    unsigned char* row(int64_t number) const {
        return bytes.get() + number * width * channels * size_of(type);
    }
};

Pixels decode_png(const std::string& file);
std::string encode_png(const Pixels& pixels);

Pixels decode_jpeg(const std::string& file);
std::string encode_jpeg(const Pixels& pixels);

}  // namespace flashover::ops
