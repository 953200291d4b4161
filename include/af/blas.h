/* Matrix products and transposes. Axes 2 and 3 are batches, and broadcast. */
#pragma once

#include <af/array.h>
#include <af/defines.h>

#ifdef __cplusplus
namespace af {

AFAPI array matmul(const array& left, const array& right, matProp left_use = AF_MAT_NONE,
                   matProp right_use = AF_MAT_NONE);

/// Each T marks an operand that is transposed first.
AFAPI array matmulNT(const array& left, const array& right);
AFAPI array matmulTN(const array& left, const array& right);
AFAPI array matmulTT(const array& left, const array& right);

AFAPI array transpose(const array& x, bool conjugate = false);

}  // namespace af
#endif

AF_BEGIN_C

AFAPI af_err af_matmul(af_array* out, af_array left, af_array right, af_mat_prop left_use,
                       af_mat_prop right_use);
AFAPI af_err af_transpose(af_array* out, af_array x, bool conjugate);

AF_END_C
