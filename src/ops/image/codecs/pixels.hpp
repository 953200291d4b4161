// An image in the host's memory, as its file holds it.
#pragma once

#include "base/dtype.hpp"

#include <memory>
#include <string_view>
#include <vector>

namespace flashover::ops {

/// Rows from the top, with channels interleaved. A decoder only describes what the samples mean;
/// array operations turn them into grey, RGB or RGBA.
struct Pixels {
    /// A channel after these is alpha, and any after that are ignored.
    enum class Model { Grey, Rgb, Cmyk, Indexed };

    int64_t width = 0, height = 0;
    int channels = 0;
    DType type = DType::U8;
    Model model = channels < 3 ? Model::Grey : Model::Rgb;

    int full = 0;              // the highest sample, if that is not the highest of u8 or u16
    bool is_inverted = false;  // whether samples count ink rather than light
    bool is_premultiplied = false;
    int orientation = 1;                          // as TIFF and Exif number it
    std::vector<std::array<uint8_t, 4>> palette;  // RGBA
    std::shared_ptr<unsigned char> bytes;

    /// Zeros. Refuses an absurd size before taking any memory.
    void allocate();
    int64_t row_bytes() const { return width * channels * size_of(type); }
    unsigned char* row(int64_t number) const { return bytes.get() + number * row_bytes(); }
};

[[noreturn]] void fail_as_cut_short();

/// `size` bytes from `offset`, which must all be there.
std::string_view bytes_at(std::string_view file, uint64_t offset, uint64_t size);
uint32_t number_at(std::string_view file, uint64_t offset, int size, bool is_big_endian = false);

/// Spreads samples of up to 16 bits, packed from the top of each byte, into u8 or u16.
void unpack(const void* packed, int bits, int64_t count, void* samples);

/// Damaged metadata is no reason to refuse a picture, so it counts as upright.
int orientation_in_exif(std::string_view exif);

}  // namespace flashover::ops
