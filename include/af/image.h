/* Images, whose axes are rows, columns, channels and batches. Axis 0 comes first in every pair of
 * sizes or coordinates. */
#pragma once

#include <af/array.h>
#include <af/defines.h>
#include <af/features.h>

#ifdef __cplusplus
namespace af {

// Files.

/// Reads a file as f32, in its own range. Colour gives three channels, or four with alpha.
AFAPI array loadImage(const char* path, bool is_color = false);

/// Saves 8 bits, in the format that the name's ending chooses. Floats or bools that never pass 1
/// are scaled up to 255, and values that reach from 256 to 65535 count as 16-bit and are scaled
/// down.
AFAPI void saveImage(const char* path, const array& image);

/// With the file's own type and channels, and no scaling.
AFAPI array loadImageNative(const char* path);
AFAPI void saveImageNative(const char* path, const array& image);

/// A file kept in memory, from saveImageMem until deleteImageMem.
AFAPI void* saveImageMem(const array& image, imageFormat format = AF_FIF_PNG);
AFAPI array loadImageMem(const void* file);
AFAPI void deleteImageMem(void* file);

/// Always true.
AFAPI bool isImageIOAvailable();

// Colour. Channels lie along axis 2, and integers give f32.

/// A weighted sum of the three channels.
AFAPI array rgb2gray(const array& image, float red = 0.2126F, float green = 0.7152F,
                     float blue = 0.0722F);

/// Three channels, each the image times its factor.
AFAPI array gray2rgb(const array& image, float red = 1, float green = 1, float blue = 1);

/// Between RGB and HSV, whose hue runs from 0 to 1.
AFAPI array rgb2hsv(const array& image);
AFAPI array hsv2rgb(const array& image);

/// RGB runs from 0 to 1, Y from 16 to 235, and Cb and Cr from 16 to 240.
AFAPI array rgb2ycbcr(const array& image, YCCStd standard = AF_YCC_601);
AFAPI array ycbcr2rgb(const array& image, YCCStd standard = AF_YCC_601);

/// Between any two spaces, by way of RGB.
AFAPI array colorSpace(const array& image, CSpace to, CSpace from);

// Derivatives and edges.

/// A Gaussian whose weights add up to 1. A sigma of zero stands for a quarter of the length.
AFAPI array gaussianKernel(int rows, int columns, double row_sigma = 0, double column_sigma = 0);

/// Sobel's derivatives. `dx` is along axis 0. The size must be 3, and integers give s32.
AFAPI void sobel(array& dx, array& dy, const array& image, unsigned size = 3);

/// The length of the gradient; with `is_fast`, the sum of its absolute parts.
AFAPI array sobel(const array& image, unsigned size = 3, bool is_fast = false);

/// Central differences, one-sided at the edges. `dx` is along axis 0.
AFAPI void grad(array& dx, array& dy, const array& image);

/// Thin edges, as b8. Manual thresholds are fractions of the range of the gradient's length.
/// Otherwise Otsu's method chooses the high one, and `low` is a fraction of that.
AFAPI array canny(const array& image, cannyThreshold thresholds, float low, float high,
                  unsigned sobel_size = 3, bool is_fast = false);

// Extremes over a window. Element n / 2 of a window of n lies on the pixel.

/// The least or greatest value in a box. Places outside the image are ignored.
AFAPI array minfilt(const array& image, dim_t rows = 3, dim_t columns = 3,
                    borderType border = AF_PAD_ZERO);
AFAPI array maxfilt(const array& image, dim_t rows = 3, dim_t columns = 3,
                    borderType border = AF_PAD_ZERO);

/// The greatest or least value under the mask's positive elements. The mask is not flipped, and
/// places outside the image are ignored.
AFAPI array dilate(const array& image, const array& mask);
AFAPI array erode(const array& image, const array& mask);
AFAPI array dilate3(const array& volume, const array& mask);
AFAPI array erode3(const array& volume, const array& mask);

// Smoothing that keeps edges.

/// Weighs each neighbour by its distance and by its difference in value. Integers give f32.
AFAPI array bilateral(const array& image, float spatial_sigma, float chromatic_sigma,
                      bool is_color = false);

/// Moves each pixel to the mean of the similar pixels around it, until it settles.
AFAPI array meanShift(const array& image, float spatial_sigma, float chromatic_sigma,
                      unsigned iterations, bool is_color = false);

/// Diffuses less where the gradient is steep. Integers give f32.
AFAPI array anisotropicDiffusion(const array& image, float time_step, float conductance,
                                 unsigned iterations, fluxFunction flux = AF_FLUX_EXPONENTIAL,
                                 diffusionEq equation = AF_DIFFUSION_GRAD);

// Undoing a known blur.

/// By Landweber's method, whose step is `relaxation`, or by Richardson and Lucy's.
AFAPI array iterativeDeconv(const array& image, const array& blur, unsigned iterations,
                            float relaxation, iterativeDeconvAlgo algorithm);

/// By Tikhonov's method. A larger `gamma` lets less noise through.
AFAPI array inverseDeconv(const array& image, const array& blur, float gamma,
                          inverseDeconvAlgo algorithm);

// Geometry. The type is kept, and pixels that come from outside the image are zero.

/// To a size, or by factors. Nothing is smoothed before shrinking.
AFAPI array resize(const array& image, dim_t rows, dim_t columns,
                   interpType method = AF_INTERP_NEAREST);
AFAPI array resize(float row_factor, float column_factor, const array& image,
                   interpType method = AF_INTERP_NEAREST);
AFAPI array resize(float factor, const array& image, interpType method = AF_INTERP_NEAREST);

/// About the centre. Without `crop`, the result is large enough to hold the whole image.
AFAPI array rotate(const array& image, float radians, bool crop = true,
                   interpType method = AF_INTERP_NEAREST);

/// The matrix is 3 x 2 (affine) or 3 x 3 (perspective), and multiplies the row vector (i, j, 1).
/// With `inverse` it takes the result's pixels to the image's. Sizes of zero mean the image's.
AFAPI array transform(const array& image, const array& matrix, dim_t rows = 0, dim_t columns = 0,
                      interpType method = AF_INTERP_NEAREST, bool inverse = true);

/// Where a 3 x 3 matrix takes the four corners of a rectangle, as 4 x 2.
AFAPI array transformCoordinates(const array& matrix, float rows, float columns);

/// Pixel (i, j) is read at (i + down, j + right). Sizes of zero mean the image's.
AFAPI array translate(const array& image, float down, float right, dim_t rows = 0,
                      dim_t columns = 0, interpType method = AF_INTERP_NEAREST);

/// Pixel (i, j) is read at (i, j) over the factors. Sizes of zero mean the scaled image's.
AFAPI array scale(const array& image, float row_factor, float column_factor, dim_t rows = 0,
                  dim_t columns = 0, interpType method = AF_INTERP_NEAREST);

/// Shears the image along each axis. Sizes of zero mean the image's.
AFAPI array skew(const array& image, float row_radians, float column_radians, dim_t rows = 0,
                 dim_t columns = 0, bool inverse = true, interpType method = AF_INTERP_NEAREST);

// Windows as the columns of a matrix, or as its rows.

/// Lists the windows, and the pixels in each, with axis 0 fastest. The padding is zeros.
AFAPI array unwrap(const array& image, dim_t window_rows, dim_t window_columns, dim_t row_step,
                   dim_t column_step, dim_t row_padding = 0, dim_t column_padding = 0,
                   bool is_column = true);

/// Puts the windows back, and adds where they overlap.
AFAPI array wrap(const array& windows, dim_t rows, dim_t columns, dim_t window_rows,
                 dim_t window_columns, dim_t row_step, dim_t column_step, dim_t row_padding = 0,
                 dim_t column_padding = 0, bool is_column = true);

// Counts and sums.

/// u32 counts for each channel. Values outside the range go into the end bins.
AFAPI array histogram(const array& image, unsigned bins, double lowest, double highest);

/// Likewise, over the range from the least value to the greatest.
AFAPI array histogram(const array& image, unsigned bins);

/// Replaces each value, which is the number of a bin, by its place in the cumulative histogram.
AFAPI array histEqual(const array& image, const array& histogram);

/// The summed-area table: each element is the sum of those at or before it on axes 0 and 1.
AFAPI array sat(const array& image);

/// The chosen moments of each channel, along axis 0 in the order M00, M01, M10, M11.
AFAPI array moments(const array& image, momentType which = AF_MOMENT_FIRST_ORDER);
AFAPI void moments(double* out, const array& image, momentType which = AF_MOMENT_FIRST_ORDER);

// Regions.

/// Numbers the connected parts of a b8 image from 1, in the order of their first pixels.
AFAPI array regions(const array& mask, connectivity neighbours = AF_CONNECTIVITY_4,
                    dtype type = f32);

/// Grows a region from the seeds, through values within `multiplier` standard deviations of its
/// mean. The first estimate is from the pixels within `radius` of the seeds. The region is set to
/// `value` and the rest to zero. `seeds` has a row (i, j) for each.
AFAPI array confidenceCC(const array& image, const array& seeds, unsigned radius,
                         unsigned multiplier, int iterations, double value);
AFAPI array confidenceCC(const array& image, const array& seed_rows, const array& seed_columns,
                         unsigned radius, unsigned multiplier, int iterations, double value);
AFAPI array confidenceCC(const array& image, size_t seed_count, const unsigned* seed_rows,
                         const unsigned* seed_columns, unsigned radius, unsigned multiplier,
                         int iterations, double value);

}  // namespace af
#endif

AF_BEGIN_C

AFAPI af_err af_load_image(af_array* out, const char* path, bool is_color);
AFAPI af_err af_save_image(const char* path, af_array image);
AFAPI af_err af_load_image_native(af_array* out, const char* path);
AFAPI af_err af_save_image_native(const char* path, af_array image);

/* A file kept in memory, until af_delete_image_memory. */
AFAPI af_err af_save_image_memory(void** out, af_array image, af_image_format format);
AFAPI af_err af_load_image_memory(af_array* out, const void* file);
AFAPI af_err af_delete_image_memory(void* file);

AFAPI af_err af_is_image_io_available(bool* out);

AFAPI af_err af_rgb2gray(af_array* out, af_array image, float red, float green, float blue);
AFAPI af_err af_gray2rgb(af_array* out, af_array image, float red, float green, float blue);
AFAPI af_err af_rgb2hsv(af_array* out, af_array image);
AFAPI af_err af_hsv2rgb(af_array* out, af_array image);
AFAPI af_err af_rgb2ycbcr(af_array* out, af_array image, af_ycc_std standard);
AFAPI af_err af_ycbcr2rgb(af_array* out, af_array image, af_ycc_std standard);
AFAPI af_err af_color_space(af_array* out, af_array image, af_cspace_t to, af_cspace_t from);

AFAPI af_err af_gaussian_kernel(af_array* out, int rows, int columns, double row_sigma,
                                double column_sigma);

/* Sobel's derivatives, and central differences. `dx` is along axis 0. */
AFAPI af_err af_sobel_operator(af_array* dx, af_array* dy, af_array image, unsigned size);
AFAPI af_err af_gradient(af_array* dx, af_array* dy, af_array image);

AFAPI af_err af_canny(af_array* out, af_array image, af_canny_threshold thresholds, float low,
                      float high, unsigned sobel_size, bool is_fast);

AFAPI af_err af_minfilt(af_array* out, af_array image, dim_t rows, dim_t columns,
                        af_border_type border);
AFAPI af_err af_maxfilt(af_array* out, af_array image, dim_t rows, dim_t columns,
                        af_border_type border);
AFAPI af_err af_dilate(af_array* out, af_array image, af_array mask);
AFAPI af_err af_erode(af_array* out, af_array image, af_array mask);
AFAPI af_err af_dilate3(af_array* out, af_array volume, af_array mask);
AFAPI af_err af_erode3(af_array* out, af_array volume, af_array mask);

AFAPI af_err af_bilateral(af_array* out, af_array image, float spatial_sigma, float chromatic_sigma,
                          bool is_color);
AFAPI af_err af_mean_shift(af_array* out, af_array image, float spatial_sigma,
                           float chromatic_sigma, unsigned iterations, bool is_color);
AFAPI af_err af_anisotropic_diffusion(af_array* out, af_array image, float time_step,
                                      float conductance, unsigned iterations, af_flux_function flux,
                                      af_diffusion_eq equation);

AFAPI af_err af_iterative_deconv(af_array* out, af_array image, af_array blur, unsigned iterations,
                                 float relaxation, af_iterative_deconv_algo algorithm);
AFAPI af_err af_inverse_deconv(af_array* out, af_array image, af_array blur, float gamma,
                               af_inverse_deconv_algo algorithm);

AFAPI af_err af_resize(af_array* out, af_array image, dim_t rows, dim_t columns,
                       af_interp_type method);
AFAPI af_err af_rotate(af_array* out, af_array image, float radians, bool crop,
                       af_interp_type method);
AFAPI af_err af_transform(af_array* out, af_array image, af_array matrix, dim_t rows, dim_t columns,
                          af_interp_type method, bool inverse);

/* Writes into the array at `out`, or makes one if that is null. */
AFAPI af_err af_transform_v2(af_array* out, af_array image, af_array matrix, dim_t rows,
                             dim_t columns, af_interp_type method, bool inverse);

AFAPI af_err af_transform_coordinates(af_array* out, af_array matrix, float rows, float columns);
AFAPI af_err af_translate(af_array* out, af_array image, float down, float right, dim_t rows,
                          dim_t columns, af_interp_type method);
AFAPI af_err af_scale(af_array* out, af_array image, float row_factor, float column_factor,
                      dim_t rows, dim_t columns, af_interp_type method);
AFAPI af_err af_skew(af_array* out, af_array image, float row_radians, float column_radians,
                     dim_t rows, dim_t columns, af_interp_type method, bool inverse);

AFAPI af_err af_unwrap(af_array* out, af_array image, dim_t window_rows, dim_t window_columns,
                       dim_t row_step, dim_t column_step, dim_t row_padding, dim_t column_padding,
                       bool is_column);
AFAPI af_err af_wrap(af_array* out, af_array windows, dim_t rows, dim_t columns, dim_t window_rows,
                     dim_t window_columns, dim_t row_step, dim_t column_step, dim_t row_padding,
                     dim_t column_padding, bool is_column);

/* Writes into the array at `out`, or makes one if that is null. */
AFAPI af_err af_wrap_v2(af_array* out, af_array windows, dim_t rows, dim_t columns,
                        dim_t window_rows, dim_t window_columns, dim_t row_step, dim_t column_step,
                        dim_t row_padding, dim_t column_padding, bool is_column);

AFAPI af_err af_histogram(af_array* out, af_array image, unsigned bins, double lowest,
                          double highest);
AFAPI af_err af_hist_equal(af_array* out, af_array image, af_array histogram);
AFAPI af_err af_sat(af_array* out, af_array image);
AFAPI af_err af_moments(af_array* out, af_array image, af_moment_type which);

/* As af_moments, onto the host, for one plane. */
AFAPI af_err af_moments_all(double* out, af_array image, af_moment_type which);

AFAPI af_err af_regions(af_array* out, af_array mask, af_connectivity neighbours, af_dtype type);
AFAPI af_err af_confidence_cc(af_array* out, af_array image, af_array seed_rows,
                              af_array seed_columns, unsigned radius, unsigned multiplier,
                              int iterations, double value);

AF_END_C
