// Windows bitmaps: palettes, run lengths, and 16, 24 or 32 bits with any masks.
#include "base/error.hpp"
#include "ops/image/codecs/codecs.hpp"

#include <algorithm>
#include <bit>

namespace flashover::ops {
namespace {

enum Compression : uint32_t { Plain = 0, Runs8 = 1, Runs4 = 2, Masked = 3, MaskedWithAlpha = 6 };

using Masks = std::array<uint32_t, 4>;  // red, green, blue, alpha
constexpr Masks byte_masks{0xff0000, 0xff00, 0xff, 0xff000000};

constexpr uint64_t file_header = 14;
constexpr uint32_t oldest_header = 12, usual_header = 40, header_with_alpha = 108;

int64_t pitch_of(int64_t width, int bits) { return (width * bits + 31) / 32 * 4; }

class Reader {
public:
    explicit Reader(std::string_view file) : file_(file) {
        const bool is_oldest = header_ == oldest_header;
        const int size = is_oldest ? 2 : 4;
        const int64_t height = static_cast<int32_t>(number_at(file, 18 + size, size));
        pixels_.width = static_cast<int32_t>(number_at(file, 18, size));
        pixels_.height = std::abs(height);
        is_from_top_ = height < 0;
        bits_ = static_cast<int>(number_at(file, is_oldest ? 24 : 28, 2));
        if (header_ >= usual_header) compression_ = number_at(file, 30, 4);
    }

    Pixels read() {
        const bool has_runs =
            (compression_ == Runs8 && bits_ == 8) || (compression_ == Runs4 && bits_ == 4);
        const bool has_masks = compression_ == Masked || compression_ == MaskedWithAlpha;
        if (has_runs || (compression_ == Plain && bits_ > 0 && 8 % bits_ == 0)) {
            start(Pixels::Model::Indexed, 1);
            read_palette();
            has_runs ? read_runs() : read_indices();
        } else if ((has_masks || compression_ == Plain) && bits_ % 8 == 0 && bits_ >= 16 &&
                   bits_ <= 32) {
            read_colors(has_masks ? stated_masks() : usual_masks());
        } else {
            fail(Cause::Unsupported, "BMP with {} bits and compression {} is not supported", bits_,
                 compression_);
        }
        return pixels_;
    }

private:
    void start(Pixels::Model model, int channels) {
        pixels_.model = model;
        pixels_.channels = channels;
        pixels_.allocate();
    }

    unsigned char* row(int64_t stored) const {
        return pixels_.row(is_from_top_ ? stored : pixels_.height - 1 - stored);
    }

    /// Without its padding, which some writers leave off the last row.
    const uint8_t* stored_row(int64_t number) const {
        return reinterpret_cast<const uint8_t*>(
            bytes_at(file_, data_ + number * pitch_of(pixels_.width, bits_),
                     (pixels_.width * bits_ + 7) / 8)
                .data());
    }

    void read_palette() {
        const uint32_t stated = header_ >= usual_header ? number_at(file_, 46, 4) : 0;
        const uint32_t count = stated == 0 ? 1U << bits_ : std::min(stated, 1U << bits_);
        const int step = header_ == oldest_header ? 3 : 4;
        for (uint64_t at = file_header + header_; pixels_.palette.size() < count && at < data_;
             at += step) {
            const uint32_t color = number_at(file_, at, 3);
            pixels_.palette.push_back({static_cast<uint8_t>(color >> 16),
                                       static_cast<uint8_t>(color >> 8),
                                       static_cast<uint8_t>(color), 255});
        }
    }

    void read_indices() const {
        for (int64_t y = 0; y < pixels_.height; ++y)
            unpack(stored_row(y), bits_, pixels_.width, row(y));
    }

    void read_runs() const {
        enum Escape { EndOfRow, EndOfImage, Jump };
        uint64_t at = data_;
        std::array<uint8_t, 256> run{};
        for (int64_t x = 0, y = 0; y < pixels_.height;) {
            int count = static_cast<int>(number_at(file_, at++, 1));
            const uint8_t value = number_at(file_, at++, 1);
            if (count > 0) {
                for (int i = 0; i < count; ++i)
                    run[i] = bits_ == 8 ? value : i % 2 == 0 ? value >> 4 : value & 15;
            } else if (value == EndOfImage) {
                return;
            } else if (value == EndOfRow) {
                x = 0;
                ++y;
            } else if (value == Jump) {
                x += number_at(file_, at++, 1);
                y += number_at(file_, at++, 1);
            } else {
                count = value;
                const int size = (count * bits_ + 15) / 16 * 2;
                unpack(bytes_at(file_, at, size).data(), bits_, count, run.data());
                at += size;
            }
            // Some writers encode a row's padding too.
            for (int i = 0; i < count && x < pixels_.width; ++i) row(y)[x++] = run[i];
        }
    }

    Masks stated_masks() const {
        const bool has_alpha = compression_ == MaskedWithAlpha || header_ >= usual_header + 16;
        return {number_at(file_, 54, 4), number_at(file_, 58, 4), number_at(file_, 62, 4),
                has_alpha ? number_at(file_, 66, 4) : 0};
    }

    /// A fourth byte is alpha to some writers, and padding of zeros to others.
    Masks usual_masks() const {
        if (bits_ == 16) return {0x7c00, 0x3e0, 0x1f, 0};
        for (int64_t y = 0; bits_ == 32 && pixels_.width > 0 && y < pixels_.height; ++y) {
            const uint8_t* bytes = stored_row(y);
            for (int64_t x = 0; x < pixels_.width; ++x)
                if (bytes[4 * x + 3] != 0) return byte_masks;
        }
        return {byte_masks[0], byte_masks[1], byte_masks[2], 0};
    }

    void read_colors(const Masks& masks) {
        start(Pixels::Model::Rgb, masks[3] == 0 ? 3 : 4);
        for (int64_t y = 0; y < pixels_.height; ++y) {
            for (int channel = 0; channel < pixels_.channels; ++channel)
                read_channel(stored_row(y), masks[channel], row(y) + channel);
        }
    }

    void read_channel(const uint8_t* from, uint32_t mask, unsigned char* to) const {
        if (mask == 0) return;
        const int size = bits_ / 8, step = pixels_.channels, shift = std::countr_zero(mask);
        const int64_t width = pixels_.width;
        const uint64_t full = mask >> shift;
        if (full == 255 && shift % 8 == 0 && shift < bits_) {
            for (int64_t x = 0; x < width; ++x) to[x * step] = from[x * size + shift / 8];
            return;
        }
        for (int64_t x = 0; x < width; ++x) {
            uint64_t word = 0;
            for (int i = 0; i < size; ++i) word |= uint64_t{from[x * size + i]} << 8 * i;
            to[x * step] = ((word >> shift & full) * 255 + full / 2) / full;
        }
    }

    std::string_view file_;
    uint64_t data_ = number_at(file_, 10, 4);
    uint32_t header_ = number_at(file_, file_header, 4);
    uint32_t compression_ = Plain;
    int bits_ = 0;
    bool is_from_top_ = false;
    Pixels pixels_;
};

}  // namespace

Pixels decode_bmp(std::string_view file) { return Reader(file).read(); }

std::string encode_bmp(const Pixels& pixels) {
    const int channels = pixels.channels, colors = channels == 1 ? 256 : 0;
    const int64_t header = channels == 4 ? header_with_alpha : usual_header;
    const int64_t data = int64_t{file_header} + header + 4 * colors;
    const int64_t pitch = pitch_of(pixels.width, 8 * channels), size = data + pitch * pixels.height;
    if (size > UINT32_MAX) fail(Cause::Size, "{} bytes is more than a BMP file can hold", size);

    std::string file = "BM";
    const auto put = [&](std::initializer_list<int64_t> words) {
        for (const int64_t word : words)
            for (int i = 0; i < 4; ++i) file += static_cast<char>(word >> 8 * i);
    };
    constexpr int pixels_a_metre = 3780, srgb = 0x73524742;
    put({size, 0, data, header, pixels.width, pixels.height, 1 | 8 * channels << 16,
         channels == 4 ? Masked : Plain, size - data, pixels_a_metre, pixels_a_metre, colors, 0});
    if (channels == 4) put({byte_masks[0], byte_masks[1], byte_masks[2], byte_masks[3], srgb});
    for (int level = 0; level < colors; ++level) put({level * 0x10101});

    file.resize(size);
    for (int64_t y = 0; y < pixels.height; ++y) {
        char* row = &file[data + y * pitch];
        char* const end = std::copy_n(pixels.row(pixels.height - 1 - y), pixels.row_bytes(), row);
        for (; channels > 1 && row < end; row += channels) std::swap(row[0], row[2]);
    }
    return file;
}

}  // namespace flashover::ops
