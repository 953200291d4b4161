/* The gradients of convolve2NN, for training. */
#pragma once

#include <af/array.h>
#include <af/defines.h>

#ifdef __cplusplus
namespace af {

/// From the gradient with respect to a layer's `output`, that with respect to its filter, to its
/// signal (also the default), or to a bias that is added to each channel of the output.
AFAPI array convolve2GradientNN(const array& gradient, const array& signal, const array& filter,
                                const array& output, dim4 stride, dim4 padding, dim4 dilation,
                                convGradientType which);

}  // namespace af
#endif

AF_BEGIN_C

AFAPI af_err af_convolve2_gradient_nn(af_array* out, af_array gradient, af_array signal,
                                      af_array filter, af_array output, unsigned stride_count,
                                      const dim_t* strides, unsigned padding_count,
                                      const dim_t* paddings, unsigned dilation_count,
                                      const dim_t* dilations, af_conv_gradient_type which);

AF_END_C
