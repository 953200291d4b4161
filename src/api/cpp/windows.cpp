#include "api/cpp/wrap.hpp"

#include <af/image.h>
#include <af/ml.h>
#include <af/signal.h>

namespace af {

using wrapping::call;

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

}  // namespace af
