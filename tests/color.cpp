#include "imaging.hpp"

#include <af/algorithm.h>

using namespace af;
using namespace harness;

namespace {

array pixel(float first, float second, float third) {
    const std::array values{first, second, third};
    return array(dim4(1, 1, 3), values.data());
}

Complex hsv_at(const Table& image, const Place& at) {
    auto channel = [&](dim_t which) { return image[{at[0], at[1], which % 3, at[3]}].real(); };
    const double high = std::max({channel(0), channel(1), channel(2)});
    const double chroma = high - std::min({channel(0), channel(1), channel(2)});
    if (at[2] > 0) return at[2] == 1 ? chroma / high : high;
    dim_t top = 0;
    while (channel(top) != high) ++top;
    const double sixths = 2.0 * top + (channel(top + 1) - channel(top + 2)) / chroma;
    return std::fmod(sixths / 6 + 1, 1);
}

}  // namespace

TEST_P(Backends, HsvFollowsTheHexconeAndComesBack) {
    for (dtype type : {f32, f64}) {
        for (const dim4& dims : {dim4(37, 9, 3, 2), dim4(1, 1, 3), dim4(64, 4, 3)}) {
            if (!sampled()) continue;
            const Table image(dims, type,
                              [&](const Place&) { return between(random, 1, 99999) / 1e5; });
            const array x = image.upload();
            const Meter meter;
            const array hsv = stored(rgb2hsv(x));
            EXPECT_EQ(meter.launches(), 1);
            EXPECT_TRUE(
                matches(hsv, Table(dims, type, [&](auto at) { return hsv_at(image, at); }), 1e-6));
            EXPECT_TRUE(matches(hsv2rgb(hsv), image, 2e-6));
        }
    }
}

TEST_P(Backends, HueIsLessThanOneAndGreyHasNone) {
    EXPECT_TRUE(holds(rgb2hsv(pixel(0, 0, 0)), {0, 0, 0}));
    EXPECT_TRUE(holds(rgb2hsv(pixel(0.5, 0.5, 0.5)), {0, 0, 0.5}));
    EXPECT_TRUE(holds(rgb2hsv(pixel(1, 0, 1e-9F)), {0, 1, 1}, 1e-6));
    for (float green : {1 / 3.0F, 4 / 3.0F, -2 / 3.0F})
        EXPECT_TRUE(holds(hsv2rgb(pixel(green, 1, 1)), {0, 1, 0}, 1e-6));
}

// The planes of so large a result bypass the cache only if they are aligned alike.
TEST_P(Backends, LargeColorImagesOfAnySizeConvert) {
    SKIP_ON_SLOW_BACKENDS();
    for (const dim4& dims : {dim4(1501, 1001, 3), dim4(1504, 1000, 3)}) {
        const array x = stored(iota(dims) % 251 / 251);
        EXPECT_LT(max<float>(abs(hsv2rgb(stored(rgb2hsv(x))).as(f64) - x)), 2e-6);
    }
}

TEST_P(Backends, ALargeGreyImageIsCopiedToEachChannel) {
    SKIP_ON_SLOW_BACKENDS();
    const array gray = stored((iota(dim4(1201, 1173), dim4(1), s32) % 251).as(u8));
    const array rgb = stored(gray2rgb(gray).copy());
    for (int channel = 0; channel < 3; ++channel)
        EXPECT_TRUE(allTrue<bool>(rgb.slice(channel) == gray)) << channel;
}

TEST_P(Backends, YCbCrHasTheStudioLevels) {
    const array red = pixel(1, 0, 0), any = pixel(0.2F, 0.9F, 0.4F);
    EXPECT_TRUE(holds(rgb2ycbcr(pixel(1, 1, 1)), {235, 128, 128}, 1e-6));
    EXPECT_TRUE(holds(rgb2ycbcr(red), {81.481, 90.2032, 240}, 1e-5));
    EXPECT_TRUE(holds(rgb2ycbcr(red, AF_YCC_709), {62.5594, 102.3358, 240}, 1e-5));
    EXPECT_TRUE(holds(rgb2ycbcr(red, AF_YCC_2020), {73.5313, 96.7229, 240}, 1e-5));
    for (YCCStd standard : {AF_YCC_601, AF_YCC_709, AF_YCC_2020})
        EXPECT_TRUE(
            holds(ycbcr2rgb(stored(rgb2ycbcr(any, standard)), standard), {0.2, 0.9, 0.4}, 1e-6));
}

TEST_P(Backends, ColorSpacesMeetInRgb) {
    const array gray = constant(8, 1, u8);
    EXPECT_EQ(gray2rgb(gray).type(), u8);
    EXPECT_TRUE(holds(gray2rgb(gray, 0.5, 0.25, 2), {4, 2, 16}));
    EXPECT_TRUE(holds(colorSpace(gray, AF_HSV, AF_GRAY), {0, 0, 8}));
    EXPECT_TRUE(holds(colorSpace(pixel(0, 1, 1), AF_YCbCr, AF_HSV), {81.481, 90.2032, 240}, 1e-5));
    EXPECT_TRUE(rgb2hsv(array()).isempty());
    EXPECT_TRUE(refuses(AF_ERR_ARG, {"three channels"}, [] { hsv2rgb(constant(0, 4, 4, 2)); }));
    EXPECT_TRUE(refuses(AF_ERR_ARG, {"one channel"}, [] { gray2rgb(constant(0, 4, 4, 3)); }));
    EXPECT_TRUE(refuses(AF_ERR_TYPE, {"c32"}, [] { rgb2hsv(constant(0, 1, 1, 3, c32)); }));
    EXPECT_TRUE(refuses(AF_ERR_ARG, {"602"}, [&] { rgb2ycbcr(gray, static_cast<YCCStd>(602)); }));
}

PROPERTY(RgbToHsv, rgb2hsv(x[0]), .types = float_types, .shapes = small_image<3>)
PROPERTY(HsvToRgb, hsv2rgb(x[0]), .types = float_types, .shapes = small_image<3>)
COSTLY_PROPERTY(YCbCr, ycbcr2rgb(x[0]) + rgb2ycbcr(x[0]), .types = real_types,
                .shapes = small_image<3>)
COSTLY_PROPERTY(ColorSpace, colorSpace(x[0], AF_YCbCr, AF_HSV), .types = {f32, f64},
                .shapes = small_image<3>)
COSTLY_PROPERTY(GrayToRgb, gray2rgb(x[0], 1, 2, 3), .types = real_types, .shapes = small_image<1>)
