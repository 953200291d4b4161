#include "ops/image/codecs/pixels.hpp"

#include "base/error.hpp"

#include <sys/mman.h>

#include <cstring>

namespace flashover::ops {

void Pixels::allocate() {
    constexpr int64_t most_pixels = int64_t{1} << 30;
    if (width <= 0 || height <= 0) fail(Cause::File, "its size is {} by {} pixels", width, height);
    if (width > most_pixels / height)
        fail(Cause::File, "{} by {} pixels is more than the limit of 2^30", width, height);
    // Untouched until it is decoded into, so a header that lies costs no memory.
    bytes.reset(static_cast<unsigned char*>(std::calloc(height, row_bytes())), std::free);
    if (!bytes) fail(Cause::Memory, "there is no memory for {} by {} pixels", width, height);
    // Touching a photograph's worth of small pages takes a quarter as long as decoding it.
    constexpr size_t huge_page = 2 << 20;
    void* first = bytes.get();
    size_t length = height * row_bytes();
    if (std::align(huge_page, huge_page, first, length) != nullptr)
        madvise(first, length / huge_page * huge_page, MADV_HUGEPAGE);
}

void fail_as_cut_short() { fail(Cause::File, "the file ends too soon"); }

std::string_view bytes_at(std::string_view file, uint64_t offset, uint64_t size) {
    if (offset > file.size() || size > file.size() - offset) fail_as_cut_short();
    return file.substr(offset, size);
}

uint32_t number_at(std::string_view file, uint64_t offset, int size, bool is_big_endian) {
    const std::string_view bytes = bytes_at(file, offset, size);
    uint32_t number = 0;
    for (int i = 0; i < size; ++i)
        number = number << 8 | static_cast<uint8_t>(bytes[is_big_endian ? i : size - 1 - i]);
    return number;
}

void unpack(const void* packed, int bits, int64_t count, void* samples) {
    if (bits == 8) {
        std::memcpy(samples, packed, count);
        return;
    }
    const auto* next = static_cast<const uint8_t*>(packed);
    uint32_t waiting = 0;
    int held = 0;
    for (int64_t i = 0; i < count; ++i) {
        for (; held < bits; held += 8) waiting = waiting << 8 | *next++;
        held -= bits;
        const uint32_t sample = waiting >> held & ((1U << bits) - 1);
        if (bits > 8)
            static_cast<uint16_t*>(samples)[i] = sample;
        else
            static_cast<uint8_t*>(samples)[i] = sample;
    }
}

int orientation_in_exif(std::string_view exif) try {
    constexpr uint32_t orientation_tag = 274;
    const bool is_big_endian = exif.starts_with("MM");
    const uint64_t directory = number_at(exif, 4, 4, is_big_endian);
    for (uint32_t i = 0; i < number_at(exif, directory, 2, is_big_endian); ++i) {
        const uint64_t entry = directory + 2 + 12 * i;
        if (number_at(exif, entry, 2, is_big_endian) == orientation_tag)
            return static_cast<int>(number_at(exif, entry + 8, 2, is_big_endian));
    }
    return 1;
} catch (const Error&) {
    return 1;
}

}  // namespace flashover::ops
