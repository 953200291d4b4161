// Netpbm's bitmaps, grey maps and colour maps, as text (P1 to P3) or binary (P4 to P6).
#include "base/error.hpp"
#include "ops/image/codecs/codecs.hpp"

#include <unistd.h>

#include <algorithm>
#include <charconv>
#include <cstring>

namespace flashover::ops {
namespace {

void skip_comment(std::string_view& rest) {
    if (rest.starts_with('#'))
        rest.remove_prefix(std::min(rest.find_first_of("\r\n"), rest.size()));
}

/// The digits of a bitmap need no space between them.
uint32_t next_number(std::string_view& rest, bool is_one_digit = false) {
    for (skip_comment(rest); !rest.empty() && std::isspace(static_cast<uint8_t>(rest[0])) != 0;
         skip_comment(rest))
        rest.remove_prefix(1);
    if (rest.empty()) fail_as_cut_short();
    uint32_t number = 0;
    const auto [end, error] =
        std::from_chars(rest.data(), rest.data() + (is_one_digit ? 1 : rest.size()), number);
    const size_t length = end - rest.data();
    const std::string_view word =
        rest.substr(0, is_one_digit ? 1 : rest.find_first_of(" \t\n\v\f\r#"));
    if (error != std::errc() || length != word.size()) {
        std::string shown(word.substr(0, 20));
        std::ranges::replace_if(
            shown, [](char letter) { return letter < ' ' || letter > '~'; }, '?');
        fail(Cause::File, "it has '{}' where a whole number belongs", shown);
    }
    rest.remove_prefix(length);
    return number;
}

void read_text(std::string_view rest, bool is_bitmap, const Pixels& pixels) {
    for (int64_t i = 0; i < pixels.width * pixels.height * pixels.channels; ++i) {
        const int64_t sample = next_number(rest, is_bitmap);
        if (sample > pixels.full)
            fail(Cause::File, "a sample is {}, above its maximum of {}", sample, pixels.full);
        if (pixels.type == DType::U8)
            pixels.row(0)[i] = sample;
        else
            reinterpret_cast<uint16_t*>(pixels.row(0))[i] = sample;
    }
}

void read_binary(std::string_view rest, int bits, const Pixels& pixels) {
    const int64_t count = pixels.width * pixels.channels, pitch = (count * bits + 7) / 8;
    const uint64_t size = pitch * pixels.height;
    // One space ends the header, though Windows programs write two characters for it.
    skip_comment(rest);
    rest = bytes_at(rest, rest.starts_with("\r\n") && rest.size() >= size + 2 ? 2 : 1, size);
    for (int64_t row = 0; row < pixels.height; ++row)
        unpack(&rest[row * pitch], bits, count, pixels.row(row));
}

}  // namespace

Pixels decode_pnm(std::string_view file) {
    const int kind = file[1] - '1';
    const bool is_bitmap = kind % 3 == 0;
    file.remove_prefix(2);
    Pixels pixels{next_number(file), next_number(file), kind % 3 == 2 ? 3 : 1};
    const uint32_t full = is_bitmap ? 1 : next_number(file);
    if (full < 1 || full > 65535) fail(Cause::File, "its maximum is {}, not 1 to 65535", full);
    pixels.type = full > 255 ? DType::U16 : DType::U8;
    pixels.full = static_cast<int>(full);
    pixels.is_inverted = is_bitmap;
    pixels.allocate();
    if (kind < 3)
        read_text(file, is_bitmap, pixels);
    else
        read_binary(file, is_bitmap ? 1 : 8 * size_of(pixels.type), pixels);
    return pixels;
}

std::string encode_pnm(const Pixels& pixels, bool as_text) {
    const bool is_deep = pixels.type == DType::U16;
    const int64_t size = pixels.row_bytes() * pixels.height;
    std::string file =
        fmt::format("P{}\n{} {}\n{}\n", (pixels.channels == 1 ? 2 : 3) + (as_text ? 0 : 3),
                    pixels.width, pixels.height, is_deep ? 65535 : 255);
    if (!as_text) {
        file.append(reinterpret_cast<const char*>(pixels.row(0)), size);
        if (is_deep) swab(pixels.row(0), &file[file.size() - size], size);
        return file;
    }
    for (int64_t i = 0; i < size / size_of(pixels.type); ++i) {
        file += std::to_string(is_deep ? reinterpret_cast<const uint16_t*>(pixels.row(0))[i]
                                       : pixels.row(0)[i]);
        file += i % 9 == 8 ? '\n' : ' ';  // lines may have 70 characters
    }
    return file + '\n';
}

}  // namespace flashover::ops
