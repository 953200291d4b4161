/* Eigenvalues, and the thin SVD. Axes 2 and 3 are batches. Every result of a matrix that holds a
   NaN or an infinity is NaN. */
#pragma once

#include <af/array.h>
#include <af/defines.h>

#ifdef __cplusplus
namespace af {

/// Of a symmetric or Hermitian matrix, read from its lower triangle. The values are real and
/// ascend, and the columns of `vectors` are orthonormal.
AFAPI void eigenSymmetric(array& values, array& vectors, const array& x);
AFAPI array eigenvaluesSymmetric(const array& x);

/// Of any square matrix. Both results are complex and in no order, and each vector has length 1.
AFAPI void eigen(array& values, array& vectors, const array& x);
AFAPI array eigenvalues(const array& x);

/// As svd(), with only as many columns of u and rows of vt as there are singular values.
AFAPI void svdThin(array& u, array& s, array& vt, const array& x);

/// They descend.
AFAPI array singularValues(const array& x);

}  // namespace af
#endif

AF_BEGIN_C

AFAPI af_err flashover_eigen_symmetric(af_array* values, af_array* vectors, af_array x);
AFAPI af_err flashover_eigenvalues_symmetric(af_array* values, af_array x);
AFAPI af_err flashover_eigen(af_array* values, af_array* vectors, af_array x);
AFAPI af_err flashover_eigenvalues(af_array* values, af_array x);
AFAPI af_err flashover_svd_thin(af_array* u, af_array* s, af_array* vt, af_array x);
AFAPI af_err flashover_singular_values(af_array* s, af_array x);

AF_END_C
