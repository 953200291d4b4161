// Files of the kinds that other programs write, made here byte by byte or by each format's library.
#include "base/files.hpp"
#include "fuzz/seeds.hpp"
#include "harness/folder.hpp"
#include "harness/property.hpp"

#include <af/image.h>
#include <af/random.h>
#include <flashover/images.h>
#include <png.h>
#include <map>

#include <jpeglib.h>

using namespace af;
using namespace harness;
using namespace std::string_literals;

namespace {

using Bytes = std::string;

array decode(const Bytes& file) {
    offer_as_seed(file);
    return decodeImage(file.data(), file.size());
}

/// Compares in a file's order: channels, then columns, then rows.
testing::AssertionResult reads_as(const Bytes& file, int channels,
                                  const std::vector<double>& values, double tolerance = 0) {
    const array image = decode(file);
    if (image.dims(2) != channels)
        return testing::AssertionFailure() << image.dims(2) << " channels";
    return holds(reorder(image, 2, 1, 0), values, tolerance);
}

Bytes little(int size, const std::vector<int64_t>& numbers) {
    Bytes bytes;
    for (int64_t number : numbers)
        for (int i = 0; i < size; ++i) bytes += static_cast<char>(number >> 8 * i);
    return bytes;
}

Bytes bytes(const std::vector<int64_t>& numbers) { return little(1, numbers); }

Bytes png_file(int width, int height, int bits, int colors, Bytes rows, bool is_interlaced = false,
               const std::function<void(png_structp, png_infop)>& add = nullptr) {
    Bytes file;
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, nullptr, nullptr, nullptr);
    png_infop info = png_create_info_struct(png);
    png_set_write_fn(
        png, &file,
        [](png_structp from, png_bytep data, size_t size) {
            static_cast<Bytes*>(png_get_io_ptr(from))->append(data, data + size);
        },
        [](png_structp) {});
    png_set_IHDR(png, info, width, height, bits, colors, is_interlaced ? 1 : 0, 0, 0);
    if (add) add(png, info);
    png_write_info(png, info);
    for (int row = 0, passes = png_set_interlace_handling(png); row < passes * height; ++row)
        png_write_row(png, reinterpret_cast<png_bytep>(&rows[row % height * rows.size() / height]));
    png_write_end(png, nullptr);
    png_destroy_write_struct(&png, &info);
    return file;
}

/// 16 by 16 pixels of one colour.
Bytes jpeg_file(J_COLOR_SPACE given, J_COLOR_SPACE stored, const Bytes& color,
                bool is_progressive) {
    jpeg_error_mgr errors{};
    jpeg_compress_struct codec{.err = jpeg_std_error(&errors)};
    jpeg_create_compress(&codec);
    unsigned char* data = nullptr;
    unsigned long size = 0;
    jpeg_mem_dest(&codec, &data, &size);
    codec.image_width = codec.image_height = 16;
    codec.input_components = static_cast<int>(color.size());
    codec.in_color_space = given;
    jpeg_set_defaults(&codec);
    jpeg_set_colorspace(&codec, stored);
    jpeg_set_quality(&codec, 100, TRUE);
    if (is_progressive) jpeg_simple_progression(&codec);
    jpeg_start_compress(&codec, TRUE);
    Bytes row;
    for (int x = 0; x < 16; ++x) row += color;
    auto* samples = reinterpret_cast<JSAMPROW>(row.data());
    for (int y = 0; y < 16; ++y) jpeg_write_scanlines(&codec, &samples, 1);
    jpeg_finish_compress(&codec);
    jpeg_destroy_compress(&codec);
    Bytes file(data, data + size);
    std::free(data);
    return file;
}

/// `tables` is the palette or the masks.
Bytes bmp_file(int width, int height, int bits, int compression, const Bytes& tables,
               const Bytes& rows) {
    const int64_t start = 54 + std::ssize(tables);
    return "BM" + little(4, {0, 0, start, 40, width, height, 1 | bits << 16, compression}) +
           Bytes(20, '\0') + tables + rows;
}

enum Tag {
    Width = 256,
    Height,
    Bits,
    Colors = 262,
    Strips = 273,
    Orientation,
    Channels = 277,
    StripSizes = 279,
    Planes = 284,
    Palette = 320,
    TileWidth = 322,
    TileHeight,
    Tiles,
    TileSizes,
    Extras = 338,
    Subsampling = 530
};

/// The data starts at byte 8. Every value is a short.
Bytes tiff_file(const std::map<int, std::vector<int64_t>>& tags, const Bytes& data) {
    Bytes lists = data, directory = little(2, {std::ssize(tags)});
    for (const auto& [tag, values] : tags) {
        Bytes value = little(2, values);
        if (values.size() > 2) {
            const int64_t offset = 8 + std::ssize(lists);
            lists += std::exchange(value, little(4, {offset}));
        }
        value.resize(4);
        directory += little(2, {tag, 3}) + little(4, {std::ssize(values)}) + value;
    }
    return "II*\0"s + little(4, {8 + std::ssize(lists)}) + lists + directory + little(4, {0});
}

/// One row in one strip.
Bytes tiff_row(int width, int bits, int channels, int colors, const Bytes& data,
               std::map<int, std::vector<int64_t>> more = {}) {
    more.insert({{Width, {width}},
                 {Height, {1}},
                 {Bits, {bits}},
                 {Colors, {colors}},
                 {Strips, {8}},
                 {Channels, {channels}},
                 {StripSizes, {std::ssize(data)}}});
    return tiff_file(more, data);
}

bool has_tiff() {
    af_array unused = nullptr;
    return flashover_decode_image(&unused, "II*\0", 4) != AF_ERR_NOT_CONFIGURED;
}

array through_png(const array& x) { return decode(encodeImage(x)); }

Shapes one_image(Random& random) {
    return {
        dim4(between(random, 1, 40), between(random, 1, 40), pick(random, std::array{1, 3, 4}))};
}

}  // namespace

PROPERTY(ThroughPng, through_png(x[0]), .types = {u8, u16}, .shapes = one_image)

TEST_P(Backends, PngOfEveryKind) {
    EXPECT_TRUE(reads_as(png_file(3, 1, 2, PNG_COLOR_TYPE_GRAY, "\x1c"), 1, {0, 85, 255}));
    EXPECT_TRUE(reads_as(png_file(2, 1, 16, PNG_COLOR_TYPE_GRAY_ALPHA, "\1\2\0\3\0\4\0\5"s), 4,
                         {258, 258, 258, 3, 4, 4, 4, 5}));
    EXPECT_TRUE(reads_as(png_file(3, 3, 8, PNG_COLOR_TYPE_GRAY, "\1\2\3\4\5\6\7\10\11", true), 1,
                         {1, 2, 3, 4, 5, 6, 7, 8, 9}));
    const auto keyed = [](png_structp png, png_infop info) {
        png_color_16 key{.gray = 7};
        png_set_tRNS(png, info, nullptr, 0, &key);
    };
    EXPECT_TRUE(reads_as(png_file(2, 1, 8, PNG_COLOR_TYPE_GRAY, "\7\6", false, keyed), 4,
                         {7, 7, 7, 0, 6, 6, 6, 255}));

    const auto indexed = [](std::array<png_color, 2> palette, png_byte alpha) {
        return png_file(2, 1, 1, PNG_COLOR_TYPE_PALETTE, "\x80", false, [&](auto png, auto info) {
            png_set_PLTE(png, info, palette.data(), 2);
            png_set_tRNS(png, info, &alpha, 1, nullptr);
        });
    };
    EXPECT_TRUE(reads_as(indexed({{{1, 2, 3}, {4, 5, 6}}}, 255), 3, {4, 5, 6, 1, 2, 3}));
    EXPECT_TRUE(reads_as(indexed({{{1, 2, 3}, {4, 5, 6}}}, 9), 4, {4, 5, 6, 255, 1, 2, 3, 9}));
    EXPECT_TRUE(reads_as(indexed({{{1, 1, 1}, {4, 4, 4}}}, 255), 1, {4, 1}));
}

TEST(Formats, JpegOfEveryKind) {
    const auto is_orange = [](const Bytes& file) {
        return holds(decode(file)(9, 9, span), {200, 100, 40}, 0.05);
    };
    for (bool is_progressive : {false, true}) {
        const Bytes file = jpeg_file(JCS_RGB, JCS_YCbCr, bytes({200, 100, 40}), is_progressive);
        EXPECT_TRUE(is_orange(file));
        EXPECT_TRUE(is_orange(file + "a film that a phone added"));
        EXPECT_TRUE(is_orange(file.substr(0, file.size() - 2)));
        EXPECT_TRUE(is_orange(file.substr(0, 20) + "stray" + file.substr(20)));
    }
    for (J_COLOR_SPACE stored : {JCS_CMYK, JCS_YCCK})  // inverted, as Adobe has it
        EXPECT_TRUE(is_orange(jpeg_file(JCS_CMYK, stored, bytes({250, 125, 50, 204}), false)));
}

TEST(Formats, PhotographsAreTurnedUprightUnlessNative) {
    const Folder folder;
    const Bytes plain = encodeImage(randu(3, 5, u8), AF_FIF_JPEG);
    const array as_stored = decode(plain), x = as_stored.as(f32);
    const std::array upright{x,
                             x,
                             flip(x, 1),
                             flip(flip(x, 0), 1),
                             flip(x, 0),
                             x.T(),
                             flip(x, 0).T(),
                             flip(flip(x, 0), 1).T(),
                             flip(x, 1).T(),
                             x};
    for (int orientation = 0; orientation < 10; ++orientation) {
        const Bytes exif = "Exif\0\0"s + tiff_file({{Orientation, {orientation}}}, "");
        flashover::replace_file(
            folder.path("a"),
            "\xff\xd8\xff\xe1\0"s + bytes({std::ssize(exif) + 2}) + exif + plain.substr(2));
        EXPECT_TRUE(same(loadImage(folder.path("a").c_str()), upright[orientation])) << orientation;
        EXPECT_TRUE(same(loadImageNative(folder.path("a").c_str()), as_stored));
    }
}

TEST(Formats, BmpOfEveryKind) {
    const Bytes greys = little(4, {0, 0x0a0a0a, 0x141414}), two = little(4, {0x010203, 0x040506});
    EXPECT_TRUE(reads_as(bmp_file(1, 2, 24, 0, "", "\3\2\1\0\6\5\4"s), 3, {4, 5, 6, 1, 2, 3}));
    EXPECT_TRUE(reads_as(bmp_file(1, -2, 24, 0, "", "\3\2\1\0\6\5\4"s), 3, {1, 2, 3, 4, 5, 6}));
    EXPECT_TRUE(reads_as(bmp_file(1, 1, 32, 0, "", "\3\2\1\0"s), 3, {1, 2, 3}));
    EXPECT_TRUE(reads_as(bmp_file(1, 1, 32, 0, "", "\3\2\1\4"), 4, {1, 2, 3, 4}));
    EXPECT_TRUE(reads_as(bmp_file(1, 1, 16, 0, "", little(4, {0x7c01})), 3, {255, 0, 8}));
    EXPECT_TRUE(reads_as(bmp_file(1, 1, 16, 3, little(4, {0xf800, 0x7e0, 0x1f}), little(4, {0x3f})),
                         3, {0, 4, 255}));
    EXPECT_TRUE(reads_as(bmp_file(2, 1, 1, 0, two, "\x80"), 3, {4, 5, 6, 1, 2, 3}));
    EXPECT_TRUE(reads_as(bmp_file(3, 1, 4, 0, greys, "\x21\xf0"), 1, {20, 10, 0}));
    EXPECT_TRUE(reads_as(
        bmp_file(4, 2, 8, 1, greys, bytes({0, 3, 1, 2, 1, 0, 9, 2, 0, 0, 0, 2, 2, 0, 1, 1, 0, 1})),
        1, {0, 0, 10, 0, 10, 20, 10, 20}));
    EXPECT_TRUE(reads_as(bmp_file(6, 1, 4, 2, greys, bytes({3, 0x12, 0, 3, 0x20, 0x10, 0, 1})), 1,
                         {10, 20, 10, 20, 0, 10}));
    EXPECT_TRUE(reads_as("BM" + little(4, {0, 0, 26, 12}) + little(2, {1, 1, 1, 24}) + "\3\2\1", 3,
                         {1, 2, 3}));
}

TEST(Formats, PnmOfEveryKind) {
    EXPECT_TRUE(reads_as("P1\n# a remark\n3 1\n01 0", 1, {255, 0, 255}));
    EXPECT_TRUE(reads_as("P2\r\n2 # wide\r\n1\r\n15\r\n15\t3\r\n", 1, {255, 51}));
    EXPECT_TRUE(reads_as("P3 1 1 65535 1 2 60000", 3, {1, 2, 60000}));
    EXPECT_TRUE(reads_as("P4 2 2\n\x80\x40", 1, {0, 255, 255, 0}));
    EXPECT_TRUE(reads_as("P5 2 1 255\n\n#", 1, {10, 35}));
    EXPECT_TRUE(reads_as("P5\r\n2 1\r\n255\r\n\1\2", 1, {1, 2}));
    EXPECT_TRUE(reads_as("P6 1 1 1023\n\3\xff\0\0\1\x55"s, 3, {65535, 0, 21845}));
    EXPECT_TRUE(refuses(AF_ERR_RUNTIME, {"300", "255"}, [] { decode("P2 1 1 255 300"); }));
    for (const Bytes word : {"12.5", "1e2", "-1", "1,234", "99999999999"})
        EXPECT_TRUE(refuses(AF_ERR_RUNTIME, {word}, [&] { decode("P2 1 1 255 " + word); }));
}

TEST(Formats, TiffOfEveryKind) {
    if (!has_tiff()) GTEST_SKIP() << "TIFF is left out";
    EXPECT_TRUE(reads_as(tiff_row(3, 1, 1, 0, "\xa0"), 1, {0, 255, 0}));
    EXPECT_TRUE(reads_as(tiff_row(2, 12, 1, 1, "\xff\xf5\x55"), 1, {65535, 21845}));
    EXPECT_TRUE(reads_as(tiff_row(1, 8, 4, 5, bytes({5, 130, 205, 51})), 3, {200, 100, 40}));
    EXPECT_TRUE(reads_as(tiff_row(1, 8, 4, 2, bytes({10, 20, 0, 51}), {{Extras, {1}}}), 4,
                         {50, 100, 0, 51}));
    EXPECT_TRUE(reads_as(
        tiff_row(2, 1, 1, 3, "\x80", {{Palette, {0x101, 0x404, 0x202, 0x505, 0x303, 0x606}}}), 3,
        {4, 5, 6, 1, 2, 3}));
    EXPECT_TRUE(reads_as(tiff_row(2, 8, 3, 2, "\1\4\2\5\3\6",
                                  {{Planes, {2}}, {Strips, {8, 10, 12}}, {StripSizes, {2, 2, 2}}}),
                         3, {1, 2, 3, 4, 5, 6}));
    EXPECT_TRUE(reads_as(tiff_row(1, 8, 3, 6, bytes({90, 128, 128}), {{Subsampling, {1, 1}}}), 3,
                         {90, 90, 90}));

    Bytes tiles;
    for (int i = 0; i < 512; ++i)
        tiles += static_cast<char>(i % 16 + i / 256 * 16 + i / 16 % 16 * 20);
    const array tiled = decode(tiff_file({{Width, {20}},
                                          {Height, {3}},
                                          {Bits, {8}},
                                          {Colors, {1}},
                                          {TileWidth, {16}},
                                          {TileHeight, {16}},
                                          {Tiles, {8, 264}},
                                          {TileSizes, {256, 256}}},
                                         tiles));
    EXPECT_TRUE(matches(tiled, Table(dim4(3, 20), u8, [](const Place& at) {
                            return static_cast<double>(at[0] * 20 + at[1]);
                        })));
}

TEST(Formats, AbsurdSizesAreRefused) {
    Bytes jpeg = jpeg_file(JCS_RGB, JCS_YCbCr, "abc", true);
    jpeg.replace(jpeg.find("\xff\xc2") + 5, 4, "\xf0\0\xf0\0"s);
    std::vector files{jpeg, "P5 4000000000 4000000000 255 "s,
                      bmp_file(1 << 30, INT32_MIN, 24, 0, "", "")};
    if (has_tiff()) files.push_back(tiff_row(60000, 8, 1, 1, "a", {{Height, {60000}}}));
    for (const Bytes& file : files)
        EXPECT_TRUE(refuses(AF_ERR_RUNTIME, {"limit"}, [&] { decode(file); }));
}

TEST(Formats, DamageGivesAnErrorOrAnImageAndNothingWorse) {
    const array pixels = randu(9, 13, 3, u8);
    std::vector files{
        jpeg_file(JCS_RGB, JCS_YCbCr, "abc", true),
        bmp_file(4, 2, 8, 1, little(4, {1, 2}), bytes({4, 1, 0, 0, 0, 4, 1, 0, 1, 0, 0, 1}))};
    for (imageFormat format : {AF_FIF_PNG, AF_FIF_JPEG, AF_FIF_BMP, AF_FIF_PPMRAW, AF_FIF_TIFF})
        if (format != AF_FIF_TIFF || has_tiff()) files.push_back(encodeImage(pixels, format));
    Random random(1);
    for (const Bytes& whole : files) {
        // Near its end, a file may hold no more pixels.
        for (size_t size = 4; size + 40 < whole.size(); ++size)
            EXPECT_TRUE(refuses(AF_ERR_RUNTIME, {}, [&] { decode(whole.substr(0, size)); }))
                << size << " bytes of " << whole.substr(0, 2);
        for (int trial = 0; trial < (is_full_run() ? 2000 : 40); ++trial) {
            Bytes file = whole;
            file[random() % file.size()] ^= static_cast<char>(1 << random() % 4);
            try {
                EXPECT_GT(decode(file).elements(), 0);
            } catch (const exception& error) {
                EXPECT_TRUE(error.err() == AF_ERR_RUNTIME || error.err() == AF_ERR_NOT_SUPPORTED)
                    << error.what();
            }
        }
    }
}
