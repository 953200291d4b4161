#include "api/cpp/wrap.hpp"

#include <af/ml.h>
#include <af/signal.h>

namespace af {

using wrapping::call;

array convolve1(const array& signal, const array& filter, convMode mode, convDomain domain) {
    return call(af_convolve1, signal, filter, mode, domain);
}
array convolve2(const array& signal, const array& filter, convMode mode, convDomain domain) {
    return call(af_convolve2, signal, filter, mode, domain);
}
array convolve3(const array& signal, const array& filter, convMode mode, convDomain domain) {
    return call(af_convolve3, signal, filter, mode, domain);
}
array convolve(const array& signal, const array& filter, convMode mode, convDomain domain) {
    return convolve3(signal, filter, mode, domain);
}

array convolve(const array& column_filter, const array& row_filter, const array& signal,
               convMode mode) {
    return call(af_convolve2_sep, column_filter, row_filter, signal, mode);
}

array fftConvolve1(const array& signal, const array& filter, convMode mode) {
    return call(af_fft_convolve1, signal, filter, mode);
}
array fftConvolve2(const array& signal, const array& filter, convMode mode) {
    return call(af_fft_convolve2, signal, filter, mode);
}
array fftConvolve3(const array& signal, const array& filter, convMode mode) {
    return call(af_fft_convolve3, signal, filter, mode);
}
array fftConvolve(const array& signal, const array& filter, convMode mode) {
    return call(af_fft_convolve3, signal, filter, mode);
}

array approx1(const array& x, const array& positions, interpType method, float outside) {
    return call(af_approx1, x, positions, method, outside);
}
array approx1(const array& x, const array& positions, int axis, double start, double step,
              interpType method, float outside) {
    return call(af_approx1_uniform, x, positions, axis, start, step, method, outside);
}
array approx2(const array& x, const array& first, const array& second, interpType method,
              float outside) {
    return call(af_approx2, x, first, second, method, outside);
}
array approx2(const array& x, const array& first, int first_axis, double first_start,
              double first_step, const array& second, int second_axis, double second_start,
              double second_step, interpType method, float outside) {
    return call(af_approx2_uniform, x, first, first_axis, first_start, first_step, second,
                second_axis, second_start, second_step, method, outside);
}

array convolve2NN(const array& signal, const array& filter, dim4 stride, dim4 padding,
                  dim4 dilation) {
    return call(af_convolve2_nn, signal, filter, 2U, stride.get(), 2U, padding.get(), 2U,
                dilation.get());
}

array convolve2GradientNN(const array& gradient, const array& signal, const array& filter,
                          const array& output, dim4 stride, dim4 padding, dim4 dilation,
                          convGradientType which) {
    return call(af_convolve2_gradient_nn, gradient, signal, filter, output, 2U, stride.get(), 2U,
                padding.get(), 2U, dilation.get(), which);
}

array fir(const array& b, const array& x) { return call(af_fir, b, x); }

array iir(const array& b, const array& a, const array& x) { return call(af_iir, b, a, x); }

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
