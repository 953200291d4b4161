#include "api/cpp/wrap.hpp"

#include <af/algorithm.h>
#include <af/compatible.h>
#include <af/device.h>
#include <af/image.h>
#include <af/signal.h>

#pragma GCC diagnostic ignored "-Wdeprecated-declarations"

namespace af {

int devicecount() { return getDeviceCount(); }
int deviceget() { return getDevice(); }
void deviceset(int device) { setDevice(device); }
void deviceprop(char* name, char* platform, char* toolkit, char* compute) {
    deviceInfo(name, platform, toolkit, compute);
}

#define INSTANTIATE(T)                         \
    template AFAPI T alltrue<T>(const array&); \
    template AFAPI T anytrue<T>(const array&); \
    template AFAPI T mul<T>(const array&);

// NOLINTBEGIN(bugprone-macro-parentheses): the argument names a template
#define DEFINE_REDUCTION(name, successor)                               \
    array name(const array& x, int axis) { return successor(x, axis); } \
    template <typename T>                                               \
    T name(const array& x) {                                            \
        return successor<T>(x);                                         \
    }
// NOLINTEND(bugprone-macro-parentheses)

DEFINE_REDUCTION(alltrue, allTrue)
DEFINE_REDUCTION(anytrue, anyTrue)
DEFINE_REDUCTION(mul, product)
FOR_EACH_ELEMENT(INSTANTIATE)
INSTANTIATE(bool)
INSTANTIATE(long)
INSTANTIATE(unsigned long)

array setunique(const array& x, bool is_sorted) { return setUnique(x, is_sorted); }
array setunion(const array& a, const array& b, bool is_unique) { return setUnion(a, b, is_unique); }
array setintersect(const array& a, const array& b, bool is_unique) {
    return setIntersect(a, b, is_unique);
}

array loadimage(const char* path, bool is_color) { return loadImage(path, is_color); }
void saveimage(const char* path, const array& image) { saveImage(path, image); }
array histequal(const array& image, const array& histogram) { return histEqual(image, histogram); }
array colorspace(const array& image, CSpace to, CSpace from) { return colorSpace(image, to, from); }
array filter(const array& image, const array& kernel) { return convolve(image, kernel); }
array gaussiankernel(int rows, int columns, double row_sigma, double column_sigma) {
    return gaussianKernel(rows, columns, row_sigma, column_sigma);
}

}  // namespace af
