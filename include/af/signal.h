/* Convolution, with zeros beyond the signal. The result has the signal's type. Axes past those
 * convolved are batches of signals, of filters or of both, and broadcast. Every domain is computed
 * in the direct form. */
#pragma once

#include <af/array.h>
#include <af/defines.h>

#ifdef __cplusplus
namespace af {

/// Over as many axes as both have, up to three.
AFAPI array convolve(const array& signal, const array& filter, convMode mode = AF_CONV_DEFAULT,
                     convDomain domain = AF_CONV_AUTO);

AFAPI array convolve1(const array& signal, const array& filter, convMode mode = AF_CONV_DEFAULT,
                      convDomain domain = AF_CONV_AUTO);
AFAPI array convolve2(const array& signal, const array& filter, convMode mode = AF_CONV_DEFAULT,
                      convDomain domain = AF_CONV_AUTO);
AFAPI array convolve3(const array& signal, const array& filter, convMode mode = AF_CONV_DEFAULT,
                      convDomain domain = AF_CONV_AUTO);

/// With the outer product of two vectors, at the cost of their sum.
AFAPI array convolve(const array& column_filter, const array& row_filter, const array& signal,
                     convMode mode = AF_CONV_DEFAULT);

}  // namespace af
#endif

AF_BEGIN_C

AFAPI af_err af_convolve1(af_array* out, af_array signal, af_array filter, af_conv_mode mode,
                          af_conv_domain domain);
AFAPI af_err af_convolve2(af_array* out, af_array signal, af_array filter, af_conv_mode mode,
                          af_conv_domain domain);
AFAPI af_err af_convolve3(af_array* out, af_array signal, af_array filter, af_conv_mode mode,
                          af_conv_domain domain);
AFAPI af_err af_convolve2_sep(af_array* out, af_array column_filter, af_array row_filter,
                              af_array signal, af_conv_mode mode);

AF_END_C
