/* Matrix products and transposes. Axes 2 and 3 are batches, and broadcast. */
#pragma once

#include <af/array.h>
#include <af/defines.h>

#ifdef __cplusplus
namespace af {

/// The product of two matrices of one type, either of which may first be transposed or conjugated.
AFAPI array matmul(const array& left, const array& right, matProp left_use = AF_MAT_NONE,
                   matProp right_use = AF_MAT_NONE);

/// Each T marks an operand that is transposed first.
AFAPI array matmulNT(const array& left, const array& right);
AFAPI array matmulTN(const array& left, const array& right);
AFAPI array matmulTT(const array& left, const array& right);

/// A chain is multiplied in the order that takes the fewest operations.
AFAPI array matmul(const array& a, const array& b, const array& c);
AFAPI array matmul(const array& a, const array& b, const array& c, const array& d);

/// The sum of the products of two vectors' elements. AF_MAT_CONJ conjugates one first.
AFAPI array dot(const array& left, const array& right, matProp left_use = AF_MAT_NONE,
                matProp right_use = AF_MAT_NONE);

/// The same on the host, as float, double, cfloat or cdouble.
template <typename Host>
AFAPI Host dot(const array& left, const array& right, matProp left_use = AF_MAT_NONE,
               matProp right_use = AF_MAT_NONE);

/// Exchanges axes 0 and 1. It copies nothing until the result is evaluated.
AFAPI array transpose(const array& x, bool conjugate = false);
AFAPI void transposeInPlace(array& x, bool conjugate = false);

}  // namespace af
#endif

AF_BEGIN_C

AFAPI af_err af_matmul(af_array* out, af_array left, af_array right, af_mat_prop left_use,
                       af_mat_prop right_use);

/* Sets *c to alpha * left * right + beta * *c, or makes it if *c is null. Each factor is one
   element of the product's type. A beta of zero ignores what *c held. */
AFAPI af_err af_gemm(af_array* c, af_mat_prop left_use, af_mat_prop right_use, const void* alpha,
                     af_array left, af_array right, const void* beta);

AFAPI af_err af_dot(af_array* out, af_array left, af_array right, af_mat_prop left_use,
                    af_mat_prop right_use);

/* `imag` may be null. */
AFAPI af_err af_dot_all(double* real, double* imag, af_array left, af_array right,
                        af_mat_prop left_use, af_mat_prop right_use);

AFAPI af_err af_transpose(af_array* out, af_array x, bool conjugate);
AFAPI af_err af_transpose_inplace(af_array x, bool conjugate);

AF_END_C
