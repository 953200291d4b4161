/* Statistics. Integers give f32, or f64 if they have 64 bits. */
#pragma once

#include <af/array.h>
#include <af/defines.h>

#ifdef __cplusplus
namespace af {

AFAPI array mean(const array& x, dim_t axis = -1);
template <typename T>
AFAPI T mean(const array& x);

}  // namespace af
#endif

AF_BEGIN_C

AFAPI af_err af_mean(af_array* out, af_array x, dim_t axis);
AFAPI af_err af_mean_all(double* real, double* imaginary, af_array x);

AF_END_C
