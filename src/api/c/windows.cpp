#include "api/c/output.hpp"
#include "ops/signal/layer.hpp"

#include <af/image.h>
#include <af/ml.h>
#include <af/signal.h>

using namespace flashover;
using namespace flashover::api;

namespace {

ops::WindowsAs to_layout(bool is_column) {
    return is_column ? ops::WindowsAs::Columns : ops::WindowsAs::Rows;
}

auto wrapping(af_array windows, dim_t rows, dim_t columns, const ops::Slidings& slidings,
              bool is_column) {
    return [=] { return ops::wrap(get(windows), rows, columns, slidings, to_layout(is_column)); };
}

/// One setting for each of two axes, listed as the extents of a shape are.
struct Settings {
    unsigned count;
    const dim_t* values;

    int64_t operator[](int axis) const {
        const Shape all = to_shape(count, values);
        if (all[2] > 1 || all[3] > 1)
            fail(Cause::Argument, "the settings {} are for more than two axes", to_string(all));
        return count == 0 ? 0 : all[axis];
    }
};

ops::ConvolutionLayer to_layer(af_array signal, af_array filter, Settings stride, Settings padding,
                               Settings dilation) {
    auto along = [&](int axis) {
        return ops::Sliding{1, stride[axis], padding[axis], dilation[axis]};
    };
    return {get(signal), get(filter), {along(0), along(1)}};
}

}  // namespace

af_err af_unwrap(af_array* out, af_array image, dim_t window_rows, dim_t window_columns,
                 dim_t row_step, dim_t column_step, dim_t row_padding, dim_t column_padding,
                 bool is_column) {
    return give(__func__, out, [&] {
        if (get(image).is_empty()) return get(image);
        return ops::unwrap(
            get(image),
            {{{window_rows, row_step, row_padding}, {window_columns, column_step, column_padding}}},
            to_layout(is_column));
    });
}

af_err af_wrap(af_array* out, af_array windows, dim_t rows, dim_t columns, dim_t window_rows,
               dim_t window_columns, dim_t row_step, dim_t column_step, dim_t row_padding,
               dim_t column_padding, bool is_column) {
    const ops::Slidings slidings{
        {{window_rows, row_step, row_padding}, {window_columns, column_step, column_padding}}};
    return give(__func__, out, wrapping(windows, rows, columns, slidings, is_column));
}

af_err af_wrap_v2(af_array* out, af_array windows, dim_t rows, dim_t columns, dim_t window_rows,
                  dim_t window_columns, dim_t row_step, dim_t column_step, dim_t row_padding,
                  dim_t column_padding, bool is_column) {
    const ops::Slidings slidings{
        {{window_rows, row_step, row_padding}, {window_columns, column_step, column_padding}}};
    return give_or_replace(__func__, out, wrapping(windows, rows, columns, slidings, is_column));
}

af_err af_convolve2_nn(af_array* out, af_array signal, af_array filter, unsigned stride_count,
                       const dim_t* strides, unsigned padding_count, const dim_t* paddings,
                       unsigned dilation_count, const dim_t* dilations) {
    return give(__func__, out, [&] {
        if (get(signal).is_empty()) return get(signal);
        return to_layer(signal, filter, {stride_count, strides}, {padding_count, paddings},
                        {dilation_count, dilations})
            .output();
    });
}

af_err af_convolve2_gradient_nn(af_array* out, af_array gradient, af_array signal, af_array filter,
                                af_array output, unsigned stride_count, const dim_t* strides,
                                unsigned padding_count, const dim_t* paddings,
                                unsigned dilation_count, const dim_t* dilations,
                                af_conv_gradient_type which) {
    return give(__func__, out, [&] {
        const ops::ConvolutionLayer layer =
            to_layer(signal, filter, {stride_count, strides}, {padding_count, paddings},
                     {dilation_count, dilations});
        if (get(output).shape() != layer.output_shape())
            fail(Cause::Size, "the output has the shape {}, but these settings give {}",
                 to_string(get(output).shape()), to_string(layer.output_shape()));
        switch (which) {
        case AF_CONV_GRADIENT_DEFAULT:
        case AF_CONV_GRADIENT_DATA: return layer.signal_gradient(get(gradient));
        case AF_CONV_GRADIENT_FILTER: return layer.filter_gradient(get(gradient));
        case AF_CONV_GRADIENT_BIAS: return layer.bias_gradient(get(gradient));
        }
        fail(Cause::Argument, "{} is not a kind of gradient", static_cast<int>(which));
    });
}
