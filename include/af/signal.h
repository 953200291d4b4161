/* Fourier transforms, convolution, interpolation, and linear and median filters. Axes past those
 * that a function works along are batches. */
#pragma once

#include <af/array.h>
#include <af/defines.h>

#ifdef __cplusplus
namespace af {

// Fourier transforms. Any length works. A length that is given cuts the axis, or extends it with
// zeros; 0 leaves it as it is. The forms that take a scale multiply the plain sums by it.

/// The plain sums, along the first one, two or three axes.
AFAPI array fft(const array& x, dim_t length = 0);
AFAPI array fft2(const array& x, dim_t rows = 0, dim_t columns = 0);
AFAPI array fft3(const array& x, dim_t rows = 0, dim_t columns = 0, dim_t slices = 0);

/// The forward sums, times `scale`.
AFAPI array fftNorm(const array& x, double scale, dim_t length = 0);
AFAPI array fft2Norm(const array& x, double scale, dim_t rows = 0, dim_t columns = 0);
AFAPI array fft3Norm(const array& x, double scale, dim_t rows = 0, dim_t columns = 0,
                     dim_t slices = 0);

/// The inverses, which divide by the number of elements in one transform.
AFAPI array ifft(const array& x, dim_t length = 0);
AFAPI array ifft2(const array& x, dim_t rows = 0, dim_t columns = 0);
AFAPI array ifft3(const array& x, dim_t rows = 0, dim_t columns = 0, dim_t slices = 0);

/// The inverse sums, times `scale` and nothing else.
AFAPI array ifftNorm(const array& x, double scale, dim_t length = 0);
AFAPI array ifft2Norm(const array& x, double scale, dim_t rows = 0, dim_t columns = 0);
AFAPI array ifft3Norm(const array& x, double scale, dim_t rows = 0, dim_t columns = 0,
                      dim_t slices = 0);

/// A complex `x` becomes its transform. The inverses also divide by the number of elements.
AFAPI void fftInPlace(array& x, double scale = 1.0);
AFAPI void fft2InPlace(array& x, double scale = 1.0);
AFAPI void fft3InPlace(array& x, double scale = 1.0);
AFAPI void ifftInPlace(array& x, double scale = 1.0);
AFAPI void ifft2InPlace(array& x, double scale = 1.0);
AFAPI void ifft3InPlace(array& x, double scale = 1.0);

/// Over as many axes as `x` has, up to three. Neither direction divides by anything.
AFAPI array dft(const array& x);
AFAPI array dft(const array& x, dim4 lengths);
AFAPI array dft(const array& x, double scale, dim4 lengths);
AFAPI array idft(const array& x);
AFAPI array idft(const array& x, dim4 lengths);
AFAPI array idft(const array& x, double scale, dim4 lengths);

/// The first n / 2 + 1 frequencies along axis 0 of a real array. A scale of 0 stands for 1.
template <int Rank>
AFAPI array fftR2C(const array& x, double scale = 1.0);
template <int Rank>
AFAPI array fftR2C(const array& x, const dim4& lengths, double scale = 1.0);

/// The real array with such a half spectrum. A scale of 0 divides by the number of elements.
template <int Rank>
AFAPI array fftC2R(const array& x, bool is_odd = false, double scale = 1.0);

/// How many plans each device keeps for its FFT library.
AFAPI void setFFTPlanCacheSize(size_t plans);

// Convolution. There are zeros beyond the signal, and the result has the signal's type. Batches of
// signals and of filters broadcast. AF_CONV_AUTO takes whichever domain costs less.

/// Over as many axes as both have, up to three.
AFAPI array convolve(const array& signal, const array& filter, convMode mode = AF_CONV_DEFAULT,
                     convDomain domain = AF_CONV_AUTO);

/// Over the first one, two or three axes.
AFAPI array convolve1(const array& signal, const array& filter, convMode mode = AF_CONV_DEFAULT,
                      convDomain domain = AF_CONV_AUTO);
AFAPI array convolve2(const array& signal, const array& filter, convMode mode = AF_CONV_DEFAULT,
                      convDomain domain = AF_CONV_AUTO);
AFAPI array convolve3(const array& signal, const array& filter, convMode mode = AF_CONV_DEFAULT,
                      convDomain domain = AF_CONV_AUTO);

/// With the outer product of two vectors, at the cost of their sum.
AFAPI array convolve(const array& column_filter, const array& row_filter, const array& signal,
                     convMode mode = AF_CONV_DEFAULT);

/// In the frequency domain.
AFAPI array fftConvolve(const array& signal, const array& filter, convMode mode = AF_CONV_DEFAULT);
AFAPI array fftConvolve1(const array& signal, const array& filter, convMode mode = AF_CONV_DEFAULT);
AFAPI array fftConvolve2(const array& signal, const array& filter, convMode mode = AF_CONV_DEFAULT);
AFAPI array fftConvolve3(const array& signal, const array& filter, convMode mode = AF_CONV_DEFAULT);

/// A network's layer. The axes of `signal` are rows, columns, channels and images; those of
/// `filter` are rows, columns, channels and filters; the result has one channel for each filter.
AFAPI array convolve2NN(const array& signal, const array& filter, dim4 stride, dim4 padding,
                        dim4 dilation);

// Interpolation. Element i lies at i, or at `start + i * step`. A position beyond the
// first or the last element, or a NaN, gives `outside`.

/// Along one axis; by default axis 0.
AFAPI array approx1(const array& x, const array& positions, interpType method = AF_INTERP_LINEAR,
                    float outside = 0.0F);
AFAPI array approx1(const array& x, const array& positions, int axis, double start, double step,
                    interpType method = AF_INTERP_LINEAR, float outside = 0.0F);

/// Each point of the result has its two coordinates in `first` and `second`.
AFAPI array approx2(const array& x, const array& first, const array& second,
                    interpType method = AF_INTERP_LINEAR, float outside = 0.0F);
AFAPI array approx2(const array& x, const array& first, int first_axis, double first_start,
                    double first_step, const array& second, int second_axis, double second_start,
                    double second_step, interpType method = AF_INTERP_LINEAR, float outside = 0.0F);

// Filters.

/// Linear filters along axis 0 that start from rest. `b` weighs the inputs and `a` the outputs.
AFAPI array fir(const array& b, const array& x);
AFAPI array iir(const array& b, const array& a, const array& x);

/// The median of the window around each element. An even window gives the mean of the middle two.
AFAPI array medfilt(const array& x, dim_t rows = 3, dim_t columns = 3,
                    borderType border = AF_PAD_ZERO);
AFAPI array medfilt1(const array& x, dim_t length = 3, borderType border = AF_PAD_ZERO);
AFAPI array medfilt2(const array& x, dim_t rows = 3, dim_t columns = 3,
                     borderType border = AF_PAD_ZERO);

}  // namespace af
#endif

AF_BEGIN_C

/* In C, every transform multiplies its sums by `scale` and by nothing else. */
AFAPI af_err af_fft(af_array* out, af_array x, double scale, dim_t length);
AFAPI af_err af_fft2(af_array* out, af_array x, double scale, dim_t rows, dim_t columns);
AFAPI af_err af_fft3(af_array* out, af_array x, double scale, dim_t rows, dim_t columns,
                     dim_t slices);
AFAPI af_err af_ifft(af_array* out, af_array x, double scale, dim_t length);
AFAPI af_err af_ifft2(af_array* out, af_array x, double scale, dim_t rows, dim_t columns);
AFAPI af_err af_ifft3(af_array* out, af_array x, double scale, dim_t rows, dim_t columns,
                      dim_t slices);
AFAPI af_err af_fft_inplace(af_array x, double scale);
AFAPI af_err af_fft2_inplace(af_array x, double scale);
AFAPI af_err af_fft3_inplace(af_array x, double scale);
AFAPI af_err af_ifft_inplace(af_array x, double scale);
AFAPI af_err af_ifft2_inplace(af_array x, double scale);
AFAPI af_err af_ifft3_inplace(af_array x, double scale);
AFAPI af_err af_fft_r2c(af_array* out, af_array x, double scale, dim_t length);
AFAPI af_err af_fft2_r2c(af_array* out, af_array x, double scale, dim_t rows, dim_t columns);
AFAPI af_err af_fft3_r2c(af_array* out, af_array x, double scale, dim_t rows, dim_t columns,
                         dim_t slices);
AFAPI af_err af_fft_c2r(af_array* out, af_array x, double scale, bool is_odd);
AFAPI af_err af_fft2_c2r(af_array* out, af_array x, double scale, bool is_odd);
AFAPI af_err af_fft3_c2r(af_array* out, af_array x, double scale, bool is_odd);
AFAPI af_err af_set_fft_plan_cache_size(size_t plans);

AFAPI af_err af_convolve1(af_array* out, af_array signal, af_array filter, af_conv_mode mode,
                          af_conv_domain domain);
AFAPI af_err af_convolve2(af_array* out, af_array signal, af_array filter, af_conv_mode mode,
                          af_conv_domain domain);
AFAPI af_err af_convolve3(af_array* out, af_array signal, af_array filter, af_conv_mode mode,
                          af_conv_domain domain);

/* With the outer product of two vectors. */
AFAPI af_err af_convolve2_sep(af_array* out, af_array column_filter, af_array row_filter,
                              af_array signal, af_conv_mode mode);

AFAPI af_err af_fft_convolve1(af_array* out, af_array signal, af_array filter, af_conv_mode mode);
AFAPI af_err af_fft_convolve2(af_array* out, af_array signal, af_array filter, af_conv_mode mode);
AFAPI af_err af_fft_convolve3(af_array* out, af_array signal, af_array filter, af_conv_mode mode);
AFAPI af_err af_convolve2_nn(af_array* out, af_array signal, af_array filter, unsigned stride_count,
                             const dim_t* strides, unsigned padding_count, const dim_t* paddings,
                             unsigned dilation_count, const dim_t* dilations);

/* The _v2 forms give their result to the array at `out`, or make one if that is null. */
AFAPI af_err af_approx1(af_array* out, af_array x, af_array positions, af_interp_type method,
                        float outside);
AFAPI af_err af_approx1_v2(af_array* out, af_array x, af_array positions, af_interp_type method,
                           float outside);
AFAPI af_err af_approx1_uniform(af_array* out, af_array x, af_array positions, int axis,
                                double start, double step, af_interp_type method, float outside);
AFAPI af_err af_approx1_uniform_v2(af_array* out, af_array x, af_array positions, int axis,
                                   double start, double step, af_interp_type method, float outside);
AFAPI af_err af_approx2(af_array* out, af_array x, af_array first, af_array second,
                        af_interp_type method, float outside);
AFAPI af_err af_approx2_v2(af_array* out, af_array x, af_array first, af_array second,
                           af_interp_type method, float outside);
AFAPI af_err af_approx2_uniform(af_array* out, af_array x, af_array first, int first_axis,
                                double first_start, double first_step, af_array second,
                                int second_axis, double second_start, double second_step,
                                af_interp_type method, float outside);
AFAPI af_err af_approx2_uniform_v2(af_array* out, af_array x, af_array first, int first_axis,
                                   double first_start, double first_step, af_array second,
                                   int second_axis, double second_start, double second_step,
                                   af_interp_type method, float outside);

AFAPI af_err af_fir(af_array* out, af_array b, af_array x);
AFAPI af_err af_iir(af_array* out, af_array b, af_array a, af_array x);

AFAPI af_err af_medfilt(af_array* out, af_array x, dim_t rows, dim_t columns,
                        af_border_type border);
AFAPI af_err af_medfilt1(af_array* out, af_array x, dim_t length, af_border_type border);
AFAPI af_err af_medfilt2(af_array* out, af_array x, dim_t rows, dim_t columns,
                         af_border_type border);

AF_END_C
