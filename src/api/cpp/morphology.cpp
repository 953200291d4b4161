#include "api/cpp/wrap.hpp"

#include <af/image.h>
#include <af/signal.h>

namespace af {

using namespace wrapping;

array minfilt(const array& image, dim_t rows, dim_t columns, borderType border) {
    return call(af_minfilt, image, rows, columns, border);
}
array maxfilt(const array& image, dim_t rows, dim_t columns, borderType border) {
    return call(af_maxfilt, image, rows, columns, border);
}
array dilate(const array& image, const array& mask) { return call(af_dilate, image, mask); }
array erode(const array& image, const array& mask) { return call(af_erode, image, mask); }
array dilate3(const array& volume, const array& mask) { return call(af_dilate3, volume, mask); }
array erode3(const array& volume, const array& mask) { return call(af_erode3, volume, mask); }

array medfilt(const array& image, dim_t rows, dim_t columns, borderType border) {
    return call(af_medfilt, image, rows, columns, border);
}
array medfilt1(const array& signal, dim_t length, borderType border) {
    return call(af_medfilt1, signal, length, border);
}
array medfilt2(const array& image, dim_t rows, dim_t columns, borderType border) {
    return call(af_medfilt2, image, rows, columns, border);
}

}  // namespace af
