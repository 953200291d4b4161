// libtiff brings a dozen libraries with it, so it loads on first use.
#include "base/error.hpp"
#include "ops/image/codecs/codecs.hpp"

#ifdef FLASHOVER_TIFF

#include "base/library.hpp"

#include <tiffio.h>

#include <algorithm>
#include <cstring>

namespace flashover::ops {
namespace {

struct Functions {
    Library library{{"libtiff.so.6"}, "libtiff, which TIFF files need"};
// NOLINTNEXTLINE(bugprone-macro-parentheses)
#define FUNCTION(name) decltype(&TIFF##name) name = library["TIFF" #name]
    FUNCTION(OpenOptionsAlloc);
    FUNCTION(OpenOptionsFree);
    FUNCTION(OpenOptionsSetErrorHandlerExtR);
    FUNCTION(OpenOptionsSetWarningHandlerExtR);
    FUNCTION(ClientOpenExt);
    FUNCTION(Close);
    FUNCTION(Flush);
    FUNCTION(GetFieldDefaulted);
    FUNCTION(SetField);
    FUNCTION(IsTiled);
    FUNCTION(ReadEncodedStrip);
    FUNCTION(ReadEncodedTile);
    FUNCTION(ReadRGBAImageOriented);
    FUNCTION(WriteScanline);
#undef FUNCTION
};

const Functions& libtiff() {
    static const Functions* const functions = new Functions;
    return *functions;
}

/// A file in memory: read from `contents`, or else written to `written`.
class Tiff {
public:
    Tiff(std::string_view contents, const char* mode) : contents_(contents) {
        const std::unique_ptr<TIFFOpenOptions, void (*)(TIFFOpenOptions*)> options(
            libtiff().OpenOptionsAlloc(), libtiff().OpenOptionsFree);
        libtiff().OpenOptionsSetErrorHandlerExtR(options.get(), note, &problem_);
        libtiff().OpenOptionsSetWarningHandlerExtR(options.get(), note, nullptr);
        handle = libtiff().ClientOpenExt(
            "TIFF", mode, this, read, write, seek, [](void*) { return 0; },
            [](void* self) -> toff_t { return of(self).contents_.size(); }, nullptr, nullptr,
            options.get());
        require(handle != nullptr);
    }
    Tiff(const Tiff&) = delete;
    Tiff& operator=(const Tiff&) = delete;
    ~Tiff() { libtiff().Close(handle); }

    void require(bool succeeded) const {
        if (!succeeded) fail(Cause::File, "{}", problem_.data());
    }

    template <typename Value = uint16_t>
    Value get(uint32_t tag, Value value = 0) const {
        libtiff().GetFieldDefaulted(handle, tag, &value);
        return value;
    }

    template <typename... Values>
    void set(uint32_t tag, Values... values) {
        require(libtiff().SetField(handle, tag, values...) != 0);
    }

    TIFF* handle = nullptr;
    std::string written;

private:
    using Problem = std::array<char, 256>;

    static Tiff& of(void* self) { return *static_cast<Tiff*>(self); }

    static int note(TIFF*, void* problem, const char*, const char* format, va_list values) {
        if (problem != nullptr)
            std::vsnprintf(static_cast<Problem*>(problem)->data(), sizeof(Problem), format, values);
        return 1;
    }

    static tmsize_t read(void* self, void* to, tmsize_t size) {
        Tiff& file = of(self);
        if (file.position_ >= file.contents_.size()) return 0;
        const size_t count = file.contents_.copy(static_cast<char*>(to), size, file.position_);
        file.position_ += count;
        return static_cast<tmsize_t>(count);
    }

    static tmsize_t write(void* self, void* from, tmsize_t size) {
        Tiff& file = of(self);
        file.written.resize(std::max(file.written.size(), file.position_ + size));
        std::memcpy(&file.written[file.position_], from, size);
        file.position_ += size;
        file.contents_ = file.written;
        return size;
    }

    static toff_t seek(void* self, toff_t offset, int from) {
        Tiff& file = of(self);
        const size_t base = from == SEEK_END ? file.contents_.size() : file.position_;
        return file.position_ = offset + (from == SEEK_SET ? 0 : base);
    }

    std::string_view contents_;
    size_t position_ = 0;
    Problem problem_{"it is damaged"};
};

uint16_t format_of(DType type) {
    if (is_floating(type)) return SAMPLEFORMAT_IEEEFP;
    return is_signed_integer(type) ? SAMPLEFORMAT_INT : SAMPLEFORMAT_UINT;
}

DType type_of(int format, int bits) {
    using enum DType;
    if (format == SAMPLEFORMAT_VOID) format = SAMPLEFORMAT_UINT;
    if (format == SAMPLEFORMAT_UINT && bits >= 1 && bits <= 16) return bits > 8 ? U16 : U8;
    for (const DType type : {U32, U64, S8, S16, S32, S64, F16, F32, F64})
        if (format_of(type) == format && 8 * size_of(type) == bits) return type;
    fail(Cause::Unsupported, "TIFF samples of {} bits in format {} are not supported", bits,
         format);
}

/// Strips are tiles as wide as the image. Each holds every channel, or only one.
void read_tiles(const Tiff& tiff, int bits, const Pixels& pixels) {
    const bool is_tiled = libtiff().IsTiled(tiff.handle) != 0;
    const bool is_planar = tiff.get(TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE;
    const int64_t strip =
        std::min<int64_t>(tiff.get<uint32_t>(TIFFTAG_ROWSPERSTRIP), pixels.height);
    Pixels tile{is_tiled ? tiff.get<uint32_t>(TIFFTAG_TILEWIDTH) : pixels.width,
                is_tiled ? tiff.get<uint32_t>(TIFFTAG_TILELENGTH) : strip,
                is_planar ? 1 : pixels.channels, pixels.type};
    tile.allocate();
    Pixels line{tile.width, 1, tile.channels, tile.type};
    line.allocate();
    const int size = size_of(pixels.type), step = pixels.channels * size;
    const int64_t pitch = (tile.width * tile.channels * bits + 7) / 8;

    const auto place = [&](const unsigned char* from, int64_t count, unsigned char* to) {
        if (bits != 8 * size) {
            unpack(from, bits, count * tile.channels, line.row(0));
            from = line.row(0);
        }
        if (!is_planar) std::memcpy(to, from, count * step);
        for (int64_t x = 0; is_planar && x < count; ++x)
            std::memcpy(to + x * step, from + x * size, size);
    };
    const auto read = is_tiled ? libtiff().ReadEncodedTile : libtiff().ReadEncodedStrip;
    uint32_t number = 0;
    for (int plane = 0; plane < pixels.channels; plane += tile.channels) {
        for (int64_t top = 0; top < pixels.height; top += tile.height) {
            const int64_t rows = std::min(tile.height, pixels.height - top);
            for (int64_t left = 0; left < pixels.width; left += tile.width) {
                tiff.require(read(tiff.handle, number++, tile.row(0), tile.height * pitch) >=
                             rows * pitch);
                for (int64_t y = 0; y < rows; ++y)
                    place(tile.row(0) + y * pitch, std::min(tile.width, pixels.width - left),
                          pixels.row(top + y) + left * step + plane * size);
            }
        }
    }
}

void read_palette(const Tiff& tiff, int bits, Pixels& pixels) {
    uint16_t *red = nullptr, *green = nullptr, *blue = nullptr;
    tiff.require(bits <= 16 && libtiff().GetFieldDefaulted(tiff.handle, TIFFTAG_COLORMAP, &red,
                                                           &green, &blue) != 0);
    int shift = 0;  // old writers stored 8 bits where 16 belong
    for (int i = 0; i < 1 << bits; ++i)
        if ((red[i] | green[i] | blue[i]) > 255) shift = 8;
    for (int i = 0; i < 1 << bits; ++i)
        pixels.palette.push_back({static_cast<uint8_t>(red[i] >> shift),
                                  static_cast<uint8_t>(green[i] >> shift),
                                  static_cast<uint8_t>(blue[i] >> shift), 255});
}

/// YCbCr, Lab and other rare colours, which the library can turn into 8-bit RGB.
Pixels read_converted(const Tiff& tiff, Pixels pixels) {
    pixels.channels = 4;
    pixels.model = Pixels::Model::Rgb;
    pixels.allocate();
    unsigned char* bytes = pixels.row(0);
    // Asking for the file's own orientation leaves the rows as they are stored.
    tiff.require(libtiff().ReadRGBAImageOriented(tiff.handle, pixels.width, pixels.height,
                                                 reinterpret_cast<uint32_t*>(bytes),
                                                 pixels.orientation, 1) != 0);
    for (int64_t i = 0; i < pixels.width * pixels.height; ++i)
        std::memmove(bytes + 3 * i, bytes + 4 * i, 3);
    pixels.channels = 3;
    return pixels;
}

}  // namespace

Pixels decode_tiff(std::string_view file) {
    Tiff tiff(file, "rm");
    Pixels pixels{tiff.get<uint32_t>(TIFFTAG_IMAGEWIDTH), tiff.get<uint32_t>(TIFFTAG_IMAGELENGTH),
                  tiff.get(TIFFTAG_SAMPLESPERPIXEL)};
    pixels.orientation = tiff.get(TIFFTAG_ORIENTATION);
    const int bits = tiff.get(TIFFTAG_BITSPERSAMPLE);
    const int colors = tiff.get<uint16_t>(
        TIFFTAG_PHOTOMETRIC, pixels.channels < 3 ? PHOTOMETRIC_MINISBLACK : PHOTOMETRIC_RGB);
    if (colors == PHOTOMETRIC_SEPARATED) {
        pixels.model = Pixels::Model::Cmyk;
    } else if (colors == PHOTOMETRIC_PALETTE) {
        pixels.model = Pixels::Model::Indexed;
        read_palette(tiff, bits, pixels);
    } else if (colors > PHOTOMETRIC_RGB) {
        return read_converted(tiff, pixels);
    }
    if (pixels.channels > (colors == PHOTOMETRIC_SEPARATED ? 5 : 4))
        fail(Cause::Unsupported, "it has {} channels", pixels.channels);
    pixels.is_inverted = colors == PHOTOMETRIC_MINISWHITE || colors == PHOTOMETRIC_SEPARATED;
    pixels.type = type_of(tiff.get(TIFFTAG_SAMPLEFORMAT), bits);
    if (bits != 8 * size_of(pixels.type)) pixels.full = (1 << bits) - 1;
    uint16_t extra_count = 0, *extras = nullptr;
    libtiff().GetFieldDefaulted(tiff.handle, TIFFTAG_EXTRASAMPLES, &extra_count, &extras);
    pixels.is_premultiplied = extra_count > 0 && extras[0] == EXTRASAMPLE_ASSOCALPHA;
    pixels.allocate();
    read_tiles(tiff, bits, pixels);
    return pixels;
}

std::string encode_tiff(const Pixels& pixels) {
    const bool needs_long_offsets = pixels.row_bytes() * pixels.height > INT32_MAX;
    Tiff tiff({}, needs_long_offsets ? "w8" : "w");
    tiff.set(TIFFTAG_IMAGEWIDTH, static_cast<uint32_t>(pixels.width));
    tiff.set(TIFFTAG_IMAGELENGTH, static_cast<uint32_t>(pixels.height));
    tiff.set(TIFFTAG_ROWSPERSTRIP, static_cast<uint32_t>(1 + (1 << 16) / pixels.row_bytes()));
    tiff.set(TIFFTAG_SAMPLESPERPIXEL, pixels.channels);
    tiff.set(TIFFTAG_BITSPERSAMPLE, 8 * size_of(pixels.type));
    tiff.set(TIFFTAG_SAMPLEFORMAT, format_of(pixels.type));
    tiff.set(TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG);
    tiff.set(TIFFTAG_PHOTOMETRIC, pixels.channels == 1 ? PHOTOMETRIC_MINISBLACK : PHOTOMETRIC_RGB);
    const uint16_t alpha = EXTRASAMPLE_UNASSALPHA;
    if (pixels.channels == 4) tiff.set(TIFFTAG_EXTRASAMPLES, 1, &alpha);
    if (size_of(pixels.type) <= 2 && !is_floating(pixels.type)) {  // wider ones seldom shrink
        tiff.set(TIFFTAG_COMPRESSION, COMPRESSION_LZW);
        tiff.set(TIFFTAG_PREDICTOR, PREDICTOR_HORIZONTAL);
    }
    std::vector<unsigned char> row;  // the predictor overwrites it
    for (int64_t y = 0; y < pixels.height; ++y) {
        row.assign(pixels.row(y), pixels.row(y + 1));
        tiff.require(libtiff().WriteScanline(tiff.handle, row.data(), y, 0) == 1);
    }
    tiff.require(libtiff().Flush(tiff.handle) == 1);
    return tiff.written;
}

}  // namespace flashover::ops

#else

namespace flashover::ops {
namespace {

[[noreturn]] void fail_as_left_out() {
    fail(Cause::NotConfigured,
         "this build has no TIFF support; build it with libtiff 4.5 or later");
}

}  // namespace

Pixels decode_tiff(std::string_view /*file*/) { fail_as_left_out(); }
std::string encode_tiff(const Pixels& /*pixels*/) { fail_as_left_out(); }

}  // namespace flashover::ops

#endif
