/* Names from ArrayFire 2, each of which calls its successor. */
#pragma once

#include <af/compilers.h>
#include <af/defines.h>

#ifdef __cplusplus
namespace af {

class array;

#define AF_NOW(successor) AF_DEPRECATED("it is now called " #successor) AFAPI

// clang-format off
AF_NOW(getDeviceCount) int devicecount();
AF_NOW(getDevice) int deviceget();
AF_NOW(setDevice) void deviceset(int device);
AF_NOW(deviceInfo) void deviceprop(char* name, char* platform, char* toolkit, char* compute);

AF_NOW(allTrue) array alltrue(const array& x, int axis = -1);
AF_NOW(anyTrue) array anytrue(const array& x, int axis = -1);
AF_NOW(product) array mul(const array& x, int axis = -1);
template <typename T> AF_NOW(allTrue) T alltrue(const array& x);
template <typename T> AF_NOW(anyTrue) T anytrue(const array& x);
template <typename T> AF_NOW(product) T mul(const array& x);

AF_NOW(setUnique) array setunique(const array& x, bool is_sorted = false);
AF_NOW(setUnion) array setunion(const array& a, const array& b, bool is_unique = false);
AF_NOW(setIntersect) array setintersect(const array& a, const array& b, bool is_unique = false);

AF_NOW(loadImage) array loadimage(const char* path, bool is_color = false);
AF_NOW(saveImage) void saveimage(const char* path, const array& image);
AF_NOW(histEqual) array histequal(const array& image, const array& histogram);
AF_NOW(colorSpace) array colorspace(const array& image, CSpace to, CSpace from);
AF_NOW(convolve) array filter(const array& image, const array& kernel);
AF_NOW(gaussianKernel) array gaussiankernel(int rows, int columns, double row_sigma = 0,
                                            double column_sigma = 0);
// clang-format on

#undef AF_NOW

}  // namespace af
#endif
