/* Random arrays, from one Philox stream that is the same on every backend. */
#pragma once

#include <af/array.h>
#include <af/defines.h>

#ifdef __cplusplus
namespace af {

/// Floats lie in [0, 1), and integers take their whole range.
AFAPI array randu(const dim4& dims, dtype type = f32);
AFAPI array randu(dim_t d0, dtype type = f32);
AFAPI array randu(dim_t d0, dim_t d1, dtype type = f32);
AFAPI array randu(dim_t d0, dim_t d1, dim_t d2, dtype type = f32);
AFAPI array randu(dim_t d0, dim_t d1, dim_t d2, dim_t d3, dtype type = f32);

/// Mean 0 and variance 1.
AFAPI array randn(const dim4& dims, dtype type = f32);
AFAPI array randn(dim_t d0, dtype type = f32);
AFAPI array randn(dim_t d0, dim_t d1, dtype type = f32);
AFAPI array randn(dim_t d0, dim_t d1, dim_t d2, dtype type = f32);
AFAPI array randn(dim_t d0, dim_t d1, dim_t d2, dim_t d3, dtype type = f32);

/// Also starts the stream again.
AFAPI void setSeed(unsigned long long seed);
AFAPI unsigned long long getSeed();

}  // namespace af
#endif

AF_BEGIN_C

AFAPI af_err af_randu(af_array* out, unsigned rank, const dim_t* dims, af_dtype type);
AFAPI af_err af_randn(af_array* out, unsigned rank, const dim_t* dims, af_dtype type);
AFAPI af_err af_set_seed(unsigned long long seed);
AFAPI af_err af_get_seed(unsigned long long* seed);

AF_END_C
