#include "ops/image/codecs/codecs.hpp"
#include "ops/image/codecs/failure.hpp"

#include <png.h>
#include <zlib.h>

#include <cstring>

namespace flashover::ops {
namespace {

[[noreturn]] void failed(png_structp png, const char* message) {
    static_cast<Failure*>(png_get_error_ptr(png))->abandon(message);
}

template <bool IsWriter>
struct Png : Failure {
    png_structp png = (IsWriter ? png_create_write_struct : png_create_read_struct)(
        PNG_LIBPNG_VER_STRING, static_cast<Failure*>(this), failed,
        [](png_structp, const char*) {});
    png_infop info = png_create_info_struct(png);

    Png() {
        if (info == nullptr) throw std::bad_alloc();
        png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);  // Pixels has its own
    }
    ~Png() {
        if constexpr (IsWriter)
            png_destroy_write_struct(&png, &info);
        else
            png_destroy_read_struct(&png, &info, nullptr);
    }
};

void read_bytes(png_structp png, png_bytep to, size_t count) {
    auto& rest = *static_cast<std::string_view*>(png_get_io_ptr(png));
    if (count > rest.size()) png_error(png, "the file ends too soon");
    std::memcpy(to, rest.data(), count);
    rest.remove_prefix(count);
}

void write_bytes(png_structp png, png_bytep from, size_t count) {
    static_cast<std::string*>(png_get_io_ptr(png))->append(reinterpret_cast<char*>(from), count);
}

void read_palette(png_structp png, png_infop info, Pixels& pixels) {
    png_colorp colors = nullptr;
    png_bytep alphas = nullptr;
    int count = 0, alpha_count = 0;
    png_get_PLTE(png, info, &colors, &count);
    png_get_tRNS(png, info, &alphas, &alpha_count, nullptr);
    pixels.model = Pixels::Model::Indexed;
    for (int i = 0; i < count; ++i)
        pixels.palette.push_back({colors[i].red, colors[i].green, colors[i].blue,
                                  i < alpha_count ? alphas[i] : uint8_t{255}});
}

}  // namespace

Pixels decode_png(std::string_view file) {
    Png<false> reader;
    png_structp png = reader.png;
    png_infop info = reader.info;
    reader.attempt([&] {
        png_set_read_fn(png, &file, read_bytes);
        // Profiles and texts can be long or wrong, and change no sample.
        png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, nullptr, -1);
        png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_AS_DEFAULT,
                                    reinterpret_cast<png_const_bytep>("eXIf"), 1);
        png_set_chunk_malloc_max(png, file.size());
        png_read_info(png, info);
    });
    const bool is_indexed = png_get_color_type(png, info) == PNG_COLOR_TYPE_PALETTE;
    const bool gains_alpha = !is_indexed && png_get_valid(png, info, PNG_INFO_tRNS) != 0;
    Pixels pixels{png_get_image_width(png, info), png_get_image_height(png, info),
                  png_get_channels(png, info) + (gains_alpha ? 1 : 0),
                  png_get_bit_depth(png, info) == 16 ? DType::U16 : DType::U8};
    pixels.allocate();
    if (is_indexed) read_palette(png, info, pixels);
    png_bytep exif = nullptr;
    if (png_uint_32 size = 0; png_get_eXIf_1(png, info, &size, &exif) != 0)
        pixels.orientation = orientation_in_exif({reinterpret_cast<char*>(exif), size});

    reader.attempt([&] {
        (is_indexed ? png_set_packing : png_set_expand)(png);
        png_set_swap(png);
        const int passes = png_set_interlace_handling(png);
        png_read_update_info(png, info);
        if (static_cast<int64_t>(png_get_rowbytes(png, info)) != pixels.row_bytes())
            png_error(png, "its header contradicts itself");
        for (int64_t row = 0; row < passes * pixels.height; ++row)
            png_read_row(png, pixels.row(row % pixels.height), nullptr);
    });
    return pixels;
}

std::string encode_png(const Pixels& pixels) {
    Png<true> writer;
    png_structp png = writer.png;
    std::string file;
    writer.attempt([&] {
        png_set_write_fn(png, &file, write_bytes, [](png_structp) {});
        png_set_IHDR(png, writer.info, pixels.width, pixels.height, 8 * size_of(pixels.type),
                     pixels.channels == 1   ? PNG_COLOR_TYPE_GRAY
                     : pixels.channels == 3 ? PNG_COLOR_TYPE_RGB
                                            : PNG_COLOR_TYPE_RGBA,
                     PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
        // Searching photographs for repeats takes most of the time, and finds few.
        png_set_compression_strategy(png, Z_RLE);
        png_set_filter(png, PNG_FILTER_TYPE_DEFAULT, PNG_FILTER_SUB);
        png_write_info(png, writer.info);
        png_set_swap(png);
        for (int64_t row = 0; row < pixels.height; ++row) png_write_row(png, pixels.row(row));
        png_write_end(png, nullptr);
    });
    return file;
}

}  // namespace flashover::ops
