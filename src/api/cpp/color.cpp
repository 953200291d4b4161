#include "api/cpp/wrap.hpp"

#include <af/image.h>

namespace af {

using namespace wrapping;

array rgb2gray(const array& image, float red, float green, float blue) {
    return call(af_rgb2gray, image, red, green, blue);
}
array gray2rgb(const array& image, float red, float green, float blue) {
    return call(af_gray2rgb, image, red, green, blue);
}
array rgb2hsv(const array& image) { return call(af_rgb2hsv, image); }
array hsv2rgb(const array& image) { return call(af_hsv2rgb, image); }
array rgb2ycbcr(const array& image, YCCStd standard) { return call(af_rgb2ycbcr, image, standard); }
array ycbcr2rgb(const array& image, YCCStd standard) { return call(af_ycbcr2rgb, image, standard); }
array colorSpace(const array& image, CSpace to, CSpace from) {
    return call(af_color_space, image, to, from);
}

}  // namespace af
