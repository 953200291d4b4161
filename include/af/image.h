/* Images, whose axes are rows, columns and channels. */
#pragma once

#include <af/array.h>
#include <af/defines.h>

#ifdef __cplusplus
namespace af {

/// Reads PNG or JPEG as f32, in the file's own range. Colour gives three channels, or four with
/// alpha.
AFAPI array loadImage(const char* path, bool is_color = false);

/// The name's ending chooses PNG or JPEG. Floats or bools that never pass 1 are scaled up to 255,
/// and values that reach from 256 to 65535 count as 16-bit and are scaled down.
AFAPI void saveImage(const char* path, const array& image);
AFAPI bool isImageIOAvailable();

AFAPI array rgb2gray(const array& image, float red = 0.2126F, float green = 0.7152F,
                     float blue = 0.0722F);

/// The weights add up to 1. A sigma of zero stands for a quarter of the length.
AFAPI array gaussianKernel(int rows, int columns, double row_sigma = 0, double column_sigma = 0);

/// `dx` is along axis 0. The size must be 3, and integers give s32.
AFAPI void sobel(array& dx, array& dy, const array& image, unsigned size = 3);

/// The length of the gradient; with `is_fast`, the sum of its absolute parts.
AFAPI array sobel(const array& image, unsigned size = 3, bool is_fast = false);

/// Central differences, one-sided at the edges. `dx` is along axis 0.
AFAPI void grad(array& dx, array& dy, const array& image);

}  // namespace af
#endif

AF_BEGIN_C

AFAPI af_err af_load_image(af_array* out, const char* path, bool is_color);
AFAPI af_err af_save_image(const char* path, af_array image);
AFAPI af_err af_is_image_io_available(bool* out);
AFAPI af_err af_rgb2gray(af_array* out, af_array image, float red, float green, float blue);
AFAPI af_err af_gaussian_kernel(af_array* out, int rows, int columns, double row_sigma,
                                double column_sigma);
AFAPI af_err af_sobel_operator(af_array* dx, af_array* dy, af_array image, unsigned size);
AFAPI af_err af_gradient(af_array* dx, af_array* dy, af_array image);

AF_END_C
