/* Factorisations, systems of equations and norms. Axes 2 and 3 are batches. */
#pragma once

#include <af/array.h>
#include <af/defines.h>

#ifdef __cplusplus
namespace af {

/// x = u * diag(s) * vt, where u and vt are square and s descends. Neither changes x.
AFAPI void svd(array& u, array& s, array& vt, const array& x);
AFAPI void svdInPlace(array& u, array& s, array& vt, array& x);

/// x(pivot, span) = lower * upper.
AFAPI void lu(array& lower, array& upper, array& pivot, const array& x);

/// Both factors in one matrix. The pivots are as above, or else LAPACK's swaps, which count from 1.
AFAPI void lu(array& factors, array& pivot, const array& x, bool is_lapack_pivot = true);
AFAPI void luInPlace(array& pivot, array& x, bool is_lapack_pivot = true);

/// x = q * r, where q is square. `tau` holds the scales of the Householder reflectors.
AFAPI void qr(array& q, array& r, array& tau, const array& x);

/// r, with the reflectors below its diagonal.
AFAPI void qr(array& factors, array& tau, const array& x);
AFAPI void qrInPlace(array& tau, array& x);

/// x = u.H() * u, or l * l.H(), from that triangle of x alone. Returns 0, or the size of the first
/// leading block that is not positive definite. In place, the other triangle stays as it was.
AFAPI int cholesky(array& factor, const array& x, bool is_upper = true);
AFAPI int choleskyInPlace(array& x, bool is_upper = true);

/// The shortest x that brings a * x closest to b. AF_MAT_UPPER or AF_MAT_LOWER reads one triangle.
AFAPI array solve(const array& a, const array& b, matProp options = AF_MAT_NONE);

/// From the packed factors and LAPACK's pivots that lu() gives.
AFAPI array solveLU(const array& factors, const array& pivot, const array& b,
                    matProp options = AF_MAT_NONE);

/// The inverse of a square matrix. It is NaN if x has a zero pivot.
AFAPI array inverse(const array& x, matProp options = AF_MAT_NONE);

/// The pseudo-inverse. Singular values up to `tolerance` * the longer side * the greatest of them
/// count as zero.
AFAPI array pinverse(const array& x, double tolerance = 1e-6, matProp options = AF_MAT_NONE);

/// How many singular values exceed both `tolerance` and rounding error.
AFAPI unsigned rank(const array& x, double tolerance = 1e-5);

/// The determinant, as float, double, cfloat or cdouble.
template <typename Host>
AFAPI Host det(const array& x);

/// `p` is the order of AF_NORM_VECTOR_P. AF_NORM_MATRIX_L_PQ is the q-norm of the columns' p-norms.
AFAPI double norm(const array& x, normType type = AF_NORM_EUCLID, double p = 1, double q = 1);

/// Whether the library that factorises for the active device can be loaded.
AFAPI bool isLAPACKAvailable();

}  // namespace af
#endif

AF_BEGIN_C

AFAPI af_err af_svd(af_array* u, af_array* s, af_array* vt, af_array x);
AFAPI af_err af_svd_inplace(af_array* u, af_array* s, af_array* vt, af_array x);
AFAPI af_err af_lu(af_array* lower, af_array* upper, af_array* pivot, af_array x);
AFAPI af_err af_lu_inplace(af_array* pivot, af_array x, bool is_lapack_pivot);
AFAPI af_err af_qr(af_array* q, af_array* r, af_array* tau, af_array x);
AFAPI af_err af_qr_inplace(af_array* tau, af_array x);
AFAPI af_err af_cholesky(af_array* factor, int* status, af_array x, bool is_upper);
AFAPI af_err af_cholesky_inplace(int* status, af_array x, bool is_upper);
AFAPI af_err af_solve(af_array* out, af_array a, af_array b, af_mat_prop options);
AFAPI af_err af_solve_lu(af_array* out, af_array factors, af_array pivot, af_array b,
                         af_mat_prop options);
AFAPI af_err af_inverse(af_array* out, af_array x, af_mat_prop options);
AFAPI af_err af_pinverse(af_array* out, af_array x, double tolerance, af_mat_prop options);
AFAPI af_err af_rank(unsigned* out, af_array x, double tolerance);

/* `imag` may be null. */
AFAPI af_err af_det(double* real, double* imag, af_array x);
AFAPI af_err af_norm(double* out, af_array x, af_norm_type type, double p, double q);
AFAPI af_err af_is_lapack_available(bool* out);

AF_END_C
