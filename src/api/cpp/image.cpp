#include "api/cpp/wrap.hpp"

#include <af/algorithm.h>
#include <af/arith.h>
#include <af/image.h>

namespace af {

using namespace wrapping;

array gaussianKernel(int rows, int columns, double row_sigma, double column_sigma) {
    return call(af_gaussian_kernel, rows, columns, row_sigma, column_sigma);
}
void sobel(array& dx, array& dy, const array& image, unsigned size) {
    call_for_two(af_sobel_operator, dx, dy, image, size);
}
void grad(array& dx, array& dy, const array& image) { call_for_two(af_gradient, dx, dy, image); }

array sobel(const array& image, unsigned size, bool is_fast) {
    array dx, dy;
    sobel(dx, dy, image, size);
    return is_fast ? abs(dx) + abs(dy) : hypot(dx, dy);
}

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

array bilateral(const array& image, float spatial_sigma, float chromatic_sigma, bool is_color) {
    return call(af_bilateral, image, spatial_sigma, chromatic_sigma, is_color);
}
array meanShift(const array& image, float spatial_sigma, float chromatic_sigma, unsigned iterations,
                bool is_color) {
    return call(af_mean_shift, image, spatial_sigma, chromatic_sigma, iterations, is_color);
}
array anisotropicDiffusion(const array& image, float time_step, float conductance,
                           unsigned iterations, fluxFunction flux, diffusionEq equation) {
    return call(af_anisotropic_diffusion, image, time_step, conductance, iterations, flux,
                equation);
}
array iterativeDeconv(const array& image, const array& blur, unsigned iterations, float relaxation,
                      iterativeDeconvAlgo algorithm) {
    return call(af_iterative_deconv, image, blur, iterations, relaxation, algorithm);
}
array inverseDeconv(const array& image, const array& blur, float gamma,
                    inverseDeconvAlgo algorithm) {
    return call(af_inverse_deconv, image, blur, gamma, algorithm);
}

array resize(const array& image, dim_t rows, dim_t columns, interpType method) {
    return call(af_resize, image, rows, columns, method);
}

array resize(float row_factor, float column_factor, const array& image, interpType method) {
    auto scaled = [&](unsigned axis, float factor) {
        const float length = static_cast<float>(image.dims(axis)) * factor;
        if (!(length >= 1 && length < 0x1p62F))
            fail(AF_ERR_SIZE, "resize: the factor " + std::to_string(factor) + " leaves no image");
        return static_cast<dim_t>(length);
    };
    return resize(image, scaled(0, row_factor), scaled(1, column_factor), method);
}

array resize(float factor, const array& image, interpType method) {
    return resize(factor, factor, image, method);
}
array rotate(const array& image, float radians, bool crop, interpType method) {
    return call(af_rotate, image, radians, crop, method);
}
array transform(const array& image, const array& matrix, dim_t rows, dim_t columns,
                interpType method, bool inverse) {
    return call(af_transform, image, matrix, rows, columns, method, inverse);
}
array transformCoordinates(const array& matrix, float rows, float columns) {
    return call(af_transform_coordinates, matrix, rows, columns);
}
array translate(const array& image, float down, float right, dim_t rows, dim_t columns,
                interpType method) {
    return call(af_translate, image, down, right, rows, columns, method);
}
array scale(const array& image, float row_factor, float column_factor, dim_t rows, dim_t columns,
            interpType method) {
    return call(af_scale, image, row_factor, column_factor, rows, columns, method);
}
array skew(const array& image, float row_radians, float column_radians, dim_t rows, dim_t columns,
           bool inverse, interpType method) {
    return call(af_skew, image, row_radians, column_radians, rows, columns, method, inverse);
}

array unwrap(const array& image, dim_t window_rows, dim_t window_columns, dim_t row_step,
             dim_t column_step, dim_t row_padding, dim_t column_padding, bool is_column) {
    return call(af_unwrap, image, window_rows, window_columns, row_step, column_step, row_padding,
                column_padding, is_column);
}

array wrap(const array& windows, dim_t rows, dim_t columns, dim_t window_rows, dim_t window_columns,
           dim_t row_step, dim_t column_step, dim_t row_padding, dim_t column_padding,
           bool is_column) {
    return call(af_wrap, windows, rows, columns, window_rows, window_columns, row_step, column_step,
                row_padding, column_padding, is_column);
}

array histEqual(const array& image, const array& histogram) {
    return call(af_hist_equal, image, histogram);
}
array sat(const array& image) { return call(af_sat, image); }
array moments(const array& image, momentType which) { return call(af_moments, image, which); }
void moments(double* out, const array& image, momentType which) {
    check(af_moments_all(out, image.get(), which));
}
array canny(const array& image, cannyThreshold thresholds, float low, float high,
            unsigned sobel_size, bool is_fast) {
    return call(af_canny, image, thresholds, low, high, sobel_size, is_fast);
}

array confidenceCC(const array& image, const array& seed_rows, const array& seed_columns,
                   unsigned radius, unsigned multiplier, int iterations, double value) {
    return call(af_confidence_cc, image, seed_rows, seed_columns, radius, multiplier, iterations,
                value);
}
array confidenceCC(const array& image, const array& seeds, unsigned radius, unsigned multiplier,
                   int iterations, double value) {
    return confidenceCC(image, seeds.col(0), seeds.col(1), radius, multiplier, iterations, value);
}
array confidenceCC(const array& image, size_t seed_count, const unsigned* seed_rows,
                   const unsigned* seed_columns, unsigned radius, unsigned multiplier,
                   int iterations, double value) {
    const dim4 dims(static_cast<dim_t>(seed_count));
    return confidenceCC(image, array(dims, seed_rows), array(dims, seed_columns), radius,
                        multiplier, iterations, value);
}

array regions(const array& mask, connectivity kind, dtype type) {
    return call(af_regions, mask, kind, type);
}

array histogram(const array& x, unsigned bins, double low, double high) {
    return call(af_histogram, x, bins, low, high);
}

array histogram(const array& x, unsigned bins) {
    return x.isempty() ? histogram(x, bins, 0, 0)
                       : histogram(x, bins, min<double>(x), max<double>(x));
}

}  // namespace af
