#include "ops/image/codecs/codecs.hpp"
#include "ops/image/codecs/failure.hpp"

#include <algorithm>
#include <cstdio>

#include <jpeglib.h>

#include <jerror.h>

namespace flashover::ops {
namespace {

Failure& failure_of(j_common_ptr codec) { return *static_cast<Failure*>(codec->client_data); }

[[noreturn]] void failed(j_common_ptr codec) {
    std::array<char, JMSG_LENGTH_MAX> message{};
    codec->err->format_message(codec, message.data());
    failure_of(codec).abandon(message.data());
}

/// Left to itself, the library would fill what it cannot decode with grey. Other warnings, such as
/// stray bytes or no end marker, are about files that cameras really write.
void warned(j_common_ptr codec, int /*level*/) {
    const int code = codec->err->msg_code;
    if (code == JWRN_HIT_MARKER || code == JWRN_HUFF_BAD_CODE || code == JWRN_MUST_RESYNC)
        failed(codec);
    if (code == JWRN_JPEG_EOF) ++codec->err->num_warnings;
}

/// A scan can be a few bytes long, and still costs a pass over the whole image.
void limit_scans(j_common_ptr codec) {
    if (reinterpret_cast<j_decompress_ptr>(codec)->input_scan_number > 100)
        failure_of(codec).abandon("it has more than 100 progressive scans");
}

template <typename Codec>
struct Jpeg : Failure {
    jpeg_error_mgr errors{};
    Codec codec{};

    Jpeg() {
        codec.err = jpeg_std_error(&errors);
        codec.client_data = static_cast<Failure*>(this);
        errors.error_exit = failed;
        errors.emit_message = warned;
    }
    ~Jpeg() { jpeg_destroy(reinterpret_cast<j_common_ptr>(&codec)); }
};

bool lacks_scans(const jpeg_decompress_struct& codec) {
    if (codec.progressive_mode == FALSE) return false;
    return std::any_of(codec.coef_bits, codec.coef_bits + codec.num_components,
                       [](auto& missing) { return std::ranges::count(missing, 0) != DCTSIZE2; });
}

int orientation_of(const jpeg_decompress_struct& codec) {
    for (jpeg_saved_marker_ptr marker = codec.marker_list; marker != nullptr;
         marker = marker->next) {
        const std::string_view data(reinterpret_cast<char*>(marker->data), marker->data_length);
        if (data.starts_with("Exif") && data.size() > 6) return orientation_in_exif(data.substr(6));
    }
    return 1;
}

}  // namespace

Pixels decode_jpeg(std::string_view file, bool prefers_grey) {
    Jpeg<jpeg_decompress_struct> jpeg;
    jpeg_decompress_struct& codec = jpeg.codec;
    jpeg_progress_mgr progress{.progress_monitor = limit_scans};
    jpeg.attempt([&] {
        jpeg_create_decompress(&codec);
        codec.progress = &progress;
        jpeg_mem_src(&codec, reinterpret_cast<const unsigned char*>(file.data()), file.size());
        jpeg_save_markers(&codec, JPEG_APP0 + 1, 0xffff);
        jpeg_read_header(&codec, TRUE);
        if (prefers_grey && codec.jpeg_color_space == JCS_YCbCr)
            codec.out_color_space = JCS_GRAYSCALE;
        jpeg_calc_output_dimensions(&codec);
    });
    if (codec.out_color_space == JCS_UNKNOWN)
        fail(Cause::Unsupported, "its {} channels have no known colours", codec.num_components);
    Pixels pixels{codec.output_width, codec.output_height, codec.output_components};
    pixels.orientation = orientation_of(codec);
    if (codec.out_color_space == JCS_CMYK) {
        pixels.model = Pixels::Model::Cmyk;
        pixels.is_inverted = codec.saw_Adobe_marker == FALSE;
    }
    pixels.allocate();
    jpeg.attempt([&] { jpeg_start_decompress(&codec); });
    if (jpeg.errors.num_warnings > 0 && lacks_scans(codec)) fail_as_cut_short();
    jpeg.attempt([&] {
        while (codec.output_scanline < codec.output_height) {
            JSAMPROW row = pixels.row(codec.output_scanline);
            jpeg_read_scanlines(&codec, &row, 1);
        }
    });
    return pixels;
}

std::string encode_jpeg(const Pixels& pixels) {
    Jpeg<jpeg_compress_struct> jpeg;
    jpeg_compress_struct& codec = jpeg.codec;
    unsigned char* bytes = nullptr;
    unsigned long size = 0;
    const std::shared_ptr<void> owner(nullptr, [&](void*) {
        if (codec.dest != nullptr) codec.dest->term_destination(&codec);  // updates `bytes`
        std::free(bytes);
    });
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
