#include "base/files.hpp"
#include "harness/values.hpp"

#include <flashover.h>
#include <png.h>
#include <unistd.h>

using namespace af;
using namespace harness;
namespace fs = std::filesystem;

TEST_P(Backends, SobelMirrorsAndGradIsOneSided) {
    for (const dim4& dims : {dim4(70, 37, 2), dim4(2, 5), dim4(1, 4), dim4(1)}) {
        if (!sampled()) continue;
        const Table image = Table::random(random, dims, f32, true);
        for (int axis : {0, 1}) {
            array dx, dy;
            sobel(dx, dy, image.upload());
            EXPECT_TRUE(matches(
                axis == 0 ? dx : dy, Table(dims, f32, [&](const Place& at) {
                    Complex total = 0;
                    for_each_place(dim4(3, 3), [&](const Place& tap) {
                        Place near = at;
                        for (int i : {0, 1})
                            near[i] = std::abs(dims[i] - 1 -
                                               std::abs(dims[i] - 1 - (at[i] + tap[i] - 1)));
                        total += image[near] * static_cast<double>((tap[axis] - 1) *
                                                                   (tap[1 - axis] == 1 ? 2 : 1));
                    });
                    return total;
                })));
            grad(dx, dy, image.upload());
            EXPECT_TRUE(matches(axis == 0 ? dx : dy, Table(dims, f32, [&](const Place& at) {
                                    Place before = at, after = at;
                                    before[axis] = std::max<dim_t>(at[axis] - 1, 0);
                                    after[axis] = std::min(at[axis] + 1, dims[axis] - 1);
                                    return (image[after] - image[before]) /
                                           std::max(static_cast<double>(after[axis] - before[axis]),
                                                    1.0);
                                })));
        }
    }
}

TEST_P(Backends, GrayAndGaussian) {
    EXPECT_TRUE(
        holds(rgb2gray(array(dim4(1, 1, 3), {100, 10, 1})), {21.26 + 7.152 + 0.0722}, 1e-6));
    const double side = std::exp(-0.5), total = 2 * (1 + 2 * side);
    EXPECT_TRUE(holds(
        gaussianKernel(3, 2, 1.0),
        {side / total, 1 / total, side / total, side / total, 1 / total, side / total}, 1e-7));
    EXPECT_TRUE(holds(gaussianKernel(2, 1, 1e-3), {0.5, 0.5}));
}

class Files : public testing::Test {
protected:
    Files() { fs::create_directory(folder); }
    ~Files() override { fs::remove_all(folder); }
    std::string path(const char* name) const { return folder / name; }

    fs::path folder = fs::temp_directory_path() / ("flashover-images-" + std::to_string(getpid()));
    Random random{1};
};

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

TEST_F(Files, PalettesAndSixteenBits) {
    png_image image{.version = PNG_IMAGE_VERSION,
                    .width = 2,
                    .height = 1,
                    .format = PNG_FORMAT_RGB_COLORMAP,
                    .colormap_entries = 2};
    const std::array<uint8_t, 6> palette{1, 2, 3, 4, 5, 6};
    const std::array<uint8_t, 2> indices{1, 0};
    ASSERT_TRUE(
        png_image_write_to_file(&image, path("a").c_str(), 0, indices.data(), 0, palette.data()));
    EXPECT_TRUE(holds(loadImage(path("a").c_str(), true), {4, 1, 5, 2, 6, 3}));

    image.format = PNG_FORMAT_LINEAR_Y;
    const std::array<uint16_t, 2> deep{258, 65000};
    ASSERT_TRUE(png_image_write_to_file(&image, path("b.jpg").c_str(), 0, deep.data(), 0, nullptr));
    EXPECT_TRUE(holds(loadImage(path("b.jpg").c_str()), {258, 65000}));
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
