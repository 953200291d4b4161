// Both libraries report errors by longjmp. Each call into them runs inside attempt(), in a
// function with nothing to destroy, so the jump skips no destructor.
#include "ops/image/codecs.hpp"

#include "base/error.hpp"

#include <png.h>

#include <csetjmp>
#include <cstdio>
#include <cstring>
#include <vector>

#include <jpeglib.h>

#include <jerror.h>

namespace flashover::ops {
namespace {

constexpr int64_t most_pixels = int64_t{1} << 30;

struct Failure {
    std::jmp_buf resume{};
    std::array<char, JMSG_LENGTH_MAX> message{};

    template <typename Calls>
    void attempt(Calls calls) {
        if (setjmp(resume) != 0) fail(Cause::File, "{}", message.data());
        calls();
    }
};

[[noreturn]] void png_failed(png_structp png, const char* message) {
    auto& failure = *static_cast<Failure*>(png_get_error_ptr(png));
    std::snprintf(failure.message.data(), failure.message.size(), "%s", message);
    std::longjmp(failure.resume, 1);
}

void read_png_bytes(png_structp png, png_bytep to, size_t count) {
    auto& rest = *static_cast<std::string_view*>(png_get_io_ptr(png));
    if (count > rest.size()) png_error(png, "the file ends too soon");
    std::memcpy(to, rest.data(), count);
    rest.remove_prefix(count);
}

struct PngReader : Failure {
    png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, static_cast<Failure*>(this),
                                             png_failed, [](png_structp, const char*) {});
    png_infop info = png_create_info_struct(png);
    ~PngReader() { png_destroy_read_struct(&png, &info, nullptr); }
};

[[noreturn]] void jpeg_failed(j_common_ptr codec) {
    auto& failure = *static_cast<Failure*>(codec->client_data);
    codec->err->format_message(codec, failure.message.data());
    std::longjmp(failure.resume, 1);
}

template <typename Codec>
struct Jpeg : Failure {
    jpeg_error_mgr errors{};
    Codec codec{};

    Jpeg() {
        codec.err = jpeg_std_error(&errors);
        codec.client_data = static_cast<Failure*>(this);
        errors.error_exit = jpeg_failed;
        // Left to itself, the library would fill the rest of a cut file with grey.
        errors.emit_message = [](j_common_ptr common, int) {
            if (common->err->msg_code == JWRN_HIT_MARKER) jpeg_failed(common);
        };
    }
    ~Jpeg() { jpeg_destroy(reinterpret_cast<j_common_ptr>(&codec)); }
};

}  // namespace

void Pixels::allocate() {
    if (width * height > most_pixels)
        fail(Cause::File, "{} by {} pixels is more than the limit of 2^30", width, height);
    // Untouched until it is decoded into, so a header that lies costs no memory.
    bytes.reset(static_cast<unsigned char*>(std::malloc(width * height * channels * size_of(type))),
                std::free);
    if (!bytes) throw std::bad_alloc();
}

Pixels decode_png(const std::string& file) {
    PngReader reader;
    std::string_view rest = file;
    png_structp png = reader.png;
    int passes = 0;
    reader.attempt([&] {
        png_set_read_fn(png, &rest, read_png_bytes);
        png_read_info(png, reader.info);
        png_set_expand(png);
        png_set_swap(png);
        if ((png_get_color_type(png, reader.info) & PNG_COLOR_MASK_ALPHA) != 0 ||
            png_get_valid(png, reader.info, PNG_INFO_tRNS) != 0)
            png_set_gray_to_rgb(png);
        passes = png_set_interlace_handling(png);
        png_read_update_info(png, reader.info);
    });
    Pixels pixels{png_get_image_width(png, reader.info), png_get_image_height(png, reader.info),
                  png_get_channels(png, reader.info),
                  png_get_bit_depth(png, reader.info) == 16 ? DType::U16 : DType::U8};
    pixels.allocate();
    reader.attempt([&] {
        for (int64_t row = 0; row < passes * pixels.height; ++row)
            png_read_row(png, pixels.row(row % pixels.height), nullptr);
    });
    return pixels;
}

std::string encode_png(const Pixels& pixels) {
    png_image image{.version = PNG_IMAGE_VERSION,
                    .width = static_cast<png_uint_32>(pixels.width),
                    .height = static_cast<png_uint_32>(pixels.height)};
    image.format = pixels.channels == 1   ? PNG_FORMAT_GRAY
                   : pixels.channels == 3 ? PNG_FORMAT_RGB
                                          : PNG_FORMAT_RGBA;
    png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
    std::string file(size, '\0');
    if (png_image_write_to_memory(&image, file.data(), &size, 0, pixels.row(0), 0, nullptr) == 0)
        fail(Cause::File, "{}", image.message);
    file.resize(size);
    return file;
}

Pixels decode_jpeg(const std::string& file) {
    Jpeg<jpeg_decompress_struct> jpeg;
    jpeg_decompress_struct& codec = jpeg.codec;
    jpeg.attempt([&] {
        jpeg_create_decompress(&codec);
        jpeg_mem_src(&codec, reinterpret_cast<const unsigned char*>(file.data()), file.size());
        jpeg_read_header(&codec, TRUE);
        codec.out_color_space = codec.num_components == 1 ? JCS_GRAYSCALE : JCS_RGB;
    });
    if (codec.num_components == 4) fail(Cause::Unsupported, "CMYK JPEG files are not supported");
    Pixels pixels{codec.image_width, codec.image_height, codec.num_components == 1 ? 1 : 3};
    pixels.allocate();
    jpeg.attempt([&] {
        jpeg_start_decompress(&codec);
        while (codec.output_scanline < codec.output_height) {
            JSAMPROW row = pixels.row(codec.output_scanline);
            jpeg_read_scanlines(&codec, &row, 1);
        }
    });
    return pixels;
}

std::string encode_jpeg(const Pixels& pixels) {
    if (pixels.channels == 4) fail(Cause::Argument, "JPEG cannot hold an alpha channel");
    Jpeg<jpeg_compress_struct> jpeg;
    jpeg_compress_struct& codec = jpeg.codec;
    unsigned char* bytes = nullptr;
    unsigned long size = 0;
    const std::shared_ptr<void> owner(nullptr, [&](void*) { std::free(bytes); });
    jpeg.attempt([&] {
        jpeg_create_compress(&codec);
        jpeg_mem_dest(&codec, &bytes, &size);
        codec.image_width = pixels.width;
        codec.image_height = pixels.height;
        codec.input_components = pixels.channels;
        codec.in_color_space = pixels.channels == 1 ? JCS_GRAYSCALE : JCS_RGB;
        jpeg_set_defaults(&codec);
        jpeg_set_quality(&codec, 95, TRUE);
        jpeg_start_compress(&codec, TRUE);
        while (codec.next_scanline < codec.image_height) {
            JSAMPROW row = pixels.row(codec.next_scanline);
            jpeg_write_scanlines(&codec, &row, 1);
        }
        jpeg_finish_compress(&codec);
    });
    return {reinterpret_cast<const char*>(bytes), size};
}

}  // namespace flashover::ops
