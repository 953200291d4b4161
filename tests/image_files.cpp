// Saving and loading. image_formats.cpp reads what other programs write.
#include "base/files.hpp"
#include "harness/folder.hpp"
#include "harness/values.hpp"

#include <af/algorithm.h>
#include <af/image.h>
#include <af/random.h>
#include <flashover/images.h>

using namespace af;
using namespace harness;

class Files : public testing::Test, public Folder {
protected:
    Random random{1};
};

TEST_F(Files, AreAlwaysAvailable) { EXPECT_TRUE(isImageIOAvailable()); }

TEST_F(Files, PngKeepsEveryPixel) {
    for (int channels : {1, 3, 4}) {
        const array pixels = randu(31, 17, channels, u8);
        saveImage(path("50% {}.PNG").c_str(), pixels);
        EXPECT_TRUE(same(loadImage(path("50% {}.PNG").c_str(), channels > 1), pixels.as(f32)));
    }
    saveImage(path("dark.png").c_str(), array{0, 1});
    EXPECT_TRUE(holds(loadImage(path("dark.png").c_str(), true), {0, 1, 0, 1, 0, 1}));
    saveImage(path("fractions.png").c_str(), array{0.F, 0.2F, 1.F, -3.F});
    EXPECT_TRUE(holds(loadImage(path("fractions.png").c_str()), {0, 51, 255, 0}));
    saveImage(path("deep.png").c_str(), array{0, 514, 65535});
    EXPECT_TRUE(holds(loadImage(path("deep.png").c_str()), {0, 2, 255}));
    saveImage(path("color.png").c_str(), array(dim4(1, 1, 3), {100.F, 10.F, 255.7F}));
    EXPECT_TRUE(holds(loadImage(path("color.png").c_str()), {29.89 + 5.87 + 0.114 * 255}, 1e-6));
}

TEST_F(Files, JpegIsClose) {
    const dim4 dims(40, 50, 3);
    const array picture = 2 * range(dims, 0) + range(dims, 1) + 40 * range(dims, 2);
    saveImage(path("a.jpeg").c_str(), picture);
    EXPECT_LE(max<float>(abs(loadImage(path("a.jpeg").c_str(), true) - picture)), 4);
}

TEST_F(Files, BadFilesAreNamedAndNothingIsLost) {
    EXPECT_TRUE(refuses(AF_ERR_RUNTIME, {"absent.png", "No such file"},
                        [&] { loadImage(path("absent.png").c_str()); }));
    EXPECT_TRUE(refuses(AF_ERR_NOT_SUPPORTED, {"absent.doc", "No such file"},
                        [&] { loadImage(path("absent.doc").c_str()); }));
    flashover::replace_file(path("text.png"), "words");
    EXPECT_TRUE(refuses(AF_ERR_NOT_SUPPORTED, {"text.png", "neither"},
                        [&] { loadImage(path("text.png").c_str()); }));
    for (const char* name : {"cut.png", "cut.jpg"}) {
        saveImage(path(name).c_str(), randu(60, 60, 3));
        const std::string whole = flashover::read_file(path(name));
        EXPECT_TRUE(refuses(AF_ERR_SIZE, {name, "[6 6 2 1]"},
                            [&] { saveImage(path(name).c_str(), randu(6, 6, 2)); }));
        EXPECT_EQ(flashover::read_file(path(name)), whole);
        for (size_t length : {size_t{20}, whole.size() / 2}) {
            flashover::replace_file(path(name), whole.substr(0, length));
            EXPECT_TRUE(refuses(AF_ERR_RUNTIME, {name}, [&] { loadImage(path(name).c_str()); }));
        }
    }
    EXPECT_TRUE(refuses(AF_ERR_NOT_SUPPORTED, {"a.gif", ".png"},
                        [&] { saveImage(path("a.gif").c_str(), randu(2, 2)); }));
}

TEST_F(Files, NativeKeepsTypesAndValues) {
    for (const char* name : {"a.png", "a.Bmp", "a.pnm"}) {
        for (int channels : {1, 3, 4}) {
            for (dtype type : {u8, u16}) {
                const array pixels = randu(5, 7, channels, type);
                const auto save = [&] { saveImageNative(path(name).c_str(), pixels); };
                if (name == std::string("a.Bmp") && type == u16) {
                    EXPECT_TRUE(refuses(AF_ERR_TYPE, {name, "u16"}, save));
                } else if (name == std::string("a.pnm") && channels == 4) {
                    EXPECT_TRUE(refuses(AF_ERR_ARG, {name, "alpha"}, save));
                } else {
                    save();
                    EXPECT_TRUE(same(loadImageNative(path(name).c_str()), pixels)) << name;
                }
            }
        }
    }
}

TEST_F(Files, TiffHoldsEveryRealType) {
    const auto save = [&](const array& pixels) {
        return af_save_image_native(path("a.tif").c_str(), pixels.get());
    };
    if (save(randu(2, 2)) == AF_ERR_NOT_CONFIGURED) GTEST_SKIP() << "TIFF is left out";
    for (dtype type : {u8, s8, u16, s16, u32, s32, u64, s64, f16, f32, f64}) {
        const dim4 dims(150, 170, pick(random, std::array{1, 3, 4}));
        const array pixels = randu(dims, type);
        ASSERT_EQ(save(pixels), AF_SUCCESS);
        EXPECT_TRUE(same(loadImageNative(path("a.tif").c_str()), pixels));
    }
    EXPECT_EQ(save(randu(2, 2, c32)), AF_ERR_TYPE);
}

TEST_F(Files, MemoryHoldsTheSameAsFiles) {
    const array pixels = randu(9, 11, 3, u8);
    for (imageFormat format : {AF_FIF_PNG, AF_FIF_BMP, AF_FIF_PPM, AF_FIF_PPMRAW}) {
        void* file = saveImageMem(pixels, format);
        EXPECT_TRUE(same(loadImageMem(file), pixels.as(f32)));
        deleteImageMem(file);
        EXPECT_TRUE(refuses(AF_ERR_ARG, {"released"}, [&] { loadImageMem(file); }));
    }
    saveImage(path("a.jpg").c_str(), pixels);
    EXPECT_EQ(encodeImage(pixels, AF_FIF_JPEG), flashover::read_file(path("a.jpg")));
    EXPECT_TRUE(refuses(AF_ERR_NOT_SUPPORTED, {"PNG"}, [&] { saveImageMem(pixels, AF_FIF_EXR); }));
}

TEST_F(Files, WhatIsNoImageIsRefusedBeforeItIsRead) {
    const auto load = [&] { loadImage(path("film.png").c_str()); };
    flashover::replace_file(path("film.png"), "");
    EXPECT_TRUE(refuses(AF_ERR_RUNTIME, {"film.png", "empty"}, load));
    std::filesystem::resize_file(path("film.png"), uint64_t{1} << 34);  // sparse
    EXPECT_TRUE(refuses(AF_ERR_NOT_SUPPORTED, {"film.png", "neither"}, load));
    flashover::replace_file(path("film.png"), "\x89PNG");
    std::filesystem::resize_file(path("film.png"), uint64_t{1} << 34);
    EXPECT_TRUE(refuses(AF_ERR_RUNTIME, {"film.png", "8 GiB"}, load));
    EXPECT_TRUE(refuses(AF_ERR_RUNTIME, {"directory"}, [&] { loadImage(path("").c_str()); }));
}
