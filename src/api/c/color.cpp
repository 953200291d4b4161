#include "ops/image/color.hpp"

#include "api/c/boundary.hpp"

#include <af/image.h>

using namespace flashover;
using namespace flashover::api;

namespace {

ops::Primaries luma_of(af_ycc_std standard) {
    switch (standard) {
    case AF_YCC_601: return ops::luma_601;
    case AF_YCC_709: return ops::luma_709;
    case AF_YCC_2020: return ops::luma_2020;
    }
    fail(Cause::Argument, "{} is not a YCbCr standard", static_cast<int>(standard));
}

Array to_rgb(const Array& image, af_cspace_t from) {
    if (from == AF_GRAY) return ops::gray_to_rgb(image, {1, 1, 1});
    if (from == AF_HSV) return ops::hsv_to_rgb(floating(image));
    return from == AF_RGB ? image : ops::ycbcr_to_rgb(floating(image), luma_of(AF_YCC_601));
}

Array from_rgb(const Array& image, af_cspace_t to) {
    if (to == AF_GRAY) return ops::rgb_to_gray(floating(image), luma_of(AF_YCC_709));
    if (to == AF_HSV) return ops::rgb_to_hsv(floating(image));
    return to == AF_RGB ? image : ops::rgb_to_ycbcr(floating(image), luma_of(AF_YCC_601));
}

}  // namespace

af_err af_rgb2gray(af_array* out, af_array image, float red, float green, float blue) {
    return give(__func__, out, [&] {
        return get(image).is_empty() ? get(image)
                                     : ops::rgb_to_gray(floating(get(image)), {red, green, blue});
    });
}

af_err af_gray2rgb(af_array* out, af_array image, float red, float green, float blue) {
    return give(__func__, out, [&] {
        const bool only_repeats = red == 1 && green == 1 && blue == 1;
        return ops::gray_to_rgb(only_repeats ? get(image) : floating(get(image)),
                                {red, green, blue});
    });
}

af_err af_rgb2hsv(af_array* out, af_array image) {
    return give(__func__, out, [&] { return from_rgb(get(image), AF_HSV); });
}

af_err af_hsv2rgb(af_array* out, af_array image) {
    return give(__func__, out, [&] { return to_rgb(get(image), AF_HSV); });
}

af_err af_rgb2ycbcr(af_array* out, af_array image, af_ycc_std standard) {
    return give(__func__, out,
                [&] { return ops::rgb_to_ycbcr(floating(get(image)), luma_of(standard)); });
}

af_err af_ycbcr2rgb(af_array* out, af_array image, af_ycc_std standard) {
    return give(__func__, out,
                [&] { return ops::ycbcr_to_rgb(floating(get(image)), luma_of(standard)); });
}

af_err af_color_space(af_array* out, af_array image, af_cspace_t to, af_cspace_t from) {
    return give(__func__, out, [&] {
        for (af_cspace_t space : {to, from})
            if (static_cast<unsigned>(space) > AF_YCbCr)
                fail(Cause::Argument, "{} is not a colour space", static_cast<int>(space));
        return to == from ? get(image) : from_rgb(to_rgb(get(image), from), to);
    });
}
