#include "ops/image/files.hpp"

#include "base/error.hpp"
#include "base/files.hpp"
#include "ops/elementwise/elementwise.hpp"
#include "ops/image/codecs/codecs.hpp"
#include "ops/image/samples.hpp"

#include <strings.h>

#include <cstdio>

namespace flashover::ops {
namespace {

using namespace std::string_view_literals;
using enum ImageFormat;

const char* name(ImageFormat format) {
    return std::array{"PNG", "JPEG", "TIFF", "BMP", "PNM", "PNM"}[static_cast<int>(format)];
}

ImageFormat format_of_contents(std::string_view file) {
    if (file.starts_with("\x89PNG")) return Png;
    if (file.starts_with("\xff\xd8")) return Jpeg;
    for (const std::string_view start : {"II*\0"sv, "MM\0*"sv, "II+\0"sv, "MM\0+"sv})
        if (file.starts_with(start)) return Tiff;
    if (file.starts_with("BM")) return Bmp;
    if (file.size() > 1 && file[0] == 'P' && file[1] >= '1' && file[1] <= '6') return Pnm;
    if (file.empty()) fail(Cause::File, "it is empty");
    fail(Cause::Unsupported, "it is neither PNG, JPEG, TIFF, BMP nor PNM");
}

std::optional<ImageFormat> format_of_name(const std::filesystem::path& path) {
    static constexpr std::array<std::pair<const char*, ImageFormat>, 11> endings{{{".png", Png},
                                                                                  {".jpg", Jpeg},
                                                                                  {".jpeg", Jpeg},
                                                                                  {".jpe", Jpeg},
                                                                                  {".jfif", Jpeg},
                                                                                  {".tif", Tiff},
                                                                                  {".tiff", Tiff},
                                                                                  {".bmp", Bmp},
                                                                                  {".pgm", Pnm},
                                                                                  {".ppm", Pnm},
                                                                                  {".pnm", Pnm}}};
    for (const auto& [ending, format] : endings)
        if (strcasecmp(path.extension().c_str(), ending) == 0) return format;
    return std::nullopt;
}

[[noreturn]] void fail_with(Cause cause, int code) {
    fail(cause, "{}", std::generic_category().message(code));
}

/// Looks at the start first, so that a film or an endless device is refused at once.
std::string read_image_file(const std::string& path) {
    constexpr uint64_t most_bytes = uint64_t{1} << 33;
    const std::unique_ptr<std::FILE, void (*)(std::FILE*)> file(
        std::fopen(path.c_str(), "rbe"), [](std::FILE* open) { std::fclose(open); });
    // With no contents to go by, the name says whether the format is supported.
    if (const int code = errno; !file)
        fail_with(format_of_name(path) ? Cause::File : Cause::Unsupported, code);
    std::string contents;
    const auto read_to = [&](uint64_t size) {
        if (size > most_bytes) fail(Cause::File, "it is larger than the limit of 8 GiB");
        const size_t held = contents.size();
        contents.resize(size);
        contents.resize(held + std::fread(&contents[held], 1, size - held, file.get()));
        if (std::ferror(file.get()) != 0) fail_with(Cause::File, errno);
    };
    read_to(8);
    format_of_contents(contents);
    std::error_code has_no_size;
    const uint64_t size = std::filesystem::file_size(path, has_no_size);
    while (std::feof(file.get()) == 0)
        read_to(std::max<uint64_t>(2 * contents.size(), has_no_size ? 0 : size + 1));
    return contents;
}

Pixels decode(std::string_view file, bool prefers_grey) {
    switch (format_of_contents(file)) {
    case Png: return decode_png(file);
    case Jpeg: return decode_jpeg(file, prefers_grey);
    case Tiff: return decode_tiff(file);
    case Bmp: return decode_bmp(file);
    default: return decode_pnm(file);
    }
}

void require_fit(const Array& image, ImageFormat format) {
    require_real(image);
    const bool holds_u16 = format != Jpeg && format != Bmp;
    if (format != Tiff && image.type() != DType::U8 && !(holds_u16 && image.type() == DType::U16))
        fail(Cause::Type, "{} holds {}, not {}; TIFF holds any real type", name(format),
             holds_u16 ? "u8 or u16" : "u8", flashover::name(image.type()));
    if (image.extent(2) == 4 && (format == Jpeg || format == Pnm || format == PnmText))
        fail(Cause::Argument, "{} cannot hold an alpha channel", name(format));
}

template <typename Action>
auto naming_file(const char* verb, const std::string& path, Action action) {
    try {
        return action();
    } catch (const Error& error) {
        fail(error.cause(), "cannot {} '{}': {}", verb, path, error.what());
    }
}

}  // namespace

Array decode_image(runtime::Device& device, std::string_view file, Reading reading) {
    const Pixels pixels = decode(file, reading.prefers_grey);
    return turn_upright(from_pixels(device, pixels),
                        reading.turns_upright ? pixels.orientation : 1);
}

Array load_image(runtime::Device& device, const std::string& path, Reading reading) {
    return naming_file("load", path,
                       [&] { return decode_image(device, read_image_file(path), reading); });
}

std::string encode_image(const Array& image, ImageFormat format) {
    require_fit(image, format);
    const Pixels pixels = to_pixels(image);
    switch (format) {
    case Png: return encode_png(pixels);
    case Jpeg: return encode_jpeg(pixels);
    case Tiff: return encode_tiff(pixels);
    case Bmp: return encode_bmp(pixels);
    default: return encode_pnm(pixels, format == PnmText);
    }
}

void save_image(const std::string& path, const Array& image) {
    const auto encode = [&] {
        if (const auto format = format_of_name(path)) return encode_image(image, *format);
        fail(Cause::Unsupported, "its name does not end in .png, .jpg, .tif, .bmp, .pgm or .ppm");
    };
    replace_file(path, naming_file("save", path, encode));
}

}  // namespace flashover::ops
