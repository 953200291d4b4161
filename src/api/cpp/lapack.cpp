#include "api/cpp/host_results.hpp"

#include <af/lapack.h>
#include <flashover/linear.h>

namespace af {
namespace {

void call_for_three(af_err (*function)(af_array*, af_array*, af_array*, af_array), array& first,
                    array& second, array& third, const array& x) {
    af_array one = nullptr, two = nullptr, three = nullptr;
    wrapping::check(function(&one, &two, &three, x.get()));
    first.set(one);
    second.set(two);
    third.set(three);
}

}  // namespace

using wrapping::call;

void svd(array& u, array& s, array& vt, const array& x) { call_for_three(af_svd, u, s, vt, x); }
void svdInPlace(array& u, array& s, array& vt, array& x) {
    call_for_three(af_svd_inplace, u, s, vt, x);
}

void lu(array& lower, array& upper, array& pivot, const array& x) {
    call_for_three(af_lu, lower, upper, pivot, x);
}
void lu(array& factors, array& pivot, const array& x, bool is_lapack_pivot) {
    array own = x;
    luInPlace(pivot, own, is_lapack_pivot);
    factors = own;
}
void luInPlace(array& pivot, array& x, bool is_lapack_pivot) {
    pivot = call(af_lu_inplace, x, is_lapack_pivot);
}

void qr(array& q, array& r, array& tau, const array& x) { call_for_three(af_qr, q, r, tau, x); }
void qr(array& factors, array& tau, const array& x) {
    array own = x;
    qrInPlace(tau, own);
    factors = own;
}
void qrInPlace(array& tau, array& x) { tau = call(af_qr_inplace, x); }

int cholesky(array& factor, const array& x, bool is_upper) {
    int status = 0;
    factor = call(af_cholesky, &status, x, is_upper);
    return status;
}
int choleskyInPlace(array& x, bool is_upper) { return call(af_cholesky_inplace, x, is_upper); }

array solve(const array& a, const array& b, matProp options) {
    return call(af_solve, a, b, options);
}
array solveLU(const array& factors, const array& pivot, const array& b, matProp options) {
    return call(af_solve_lu, factors, pivot, b, options);
}
array inverse(const array& x, matProp options) { return call(af_inverse, x, options); }
array pinverse(const array& x, double tolerance, matProp options) {
    return call(af_pinverse, x, tolerance, options);
}
unsigned rank(const array& x, double tolerance) { return call(af_rank, x, tolerance); }

template <typename Host>
Host det(const array& x) {
    return wrapping::through_doubles<Host>(af_det, x);
}

#define INSTANTIATE(Host) template AFAPI Host det<Host>(const array&);
FOR_EACH_FLOAT(INSTANTIATE)

double norm(const array& x, normType type, double p, double q) {
    return call(af_norm, x, type, p, q);
}
bool isLAPACKAvailable() { return call(af_is_lapack_available); }

void eigenSymmetric(array& values, array& vectors, const array& x) {
    wrapping::call_for_two(flashover_eigen_symmetric, values, vectors, x);
}
array eigenvaluesSymmetric(const array& x) { return call(flashover_eigenvalues_symmetric, x); }
void eigen(array& values, array& vectors, const array& x) {
    wrapping::call_for_two(flashover_eigen, values, vectors, x);
}
array eigenvalues(const array& x) { return call(flashover_eigenvalues, x); }
void svdThin(array& u, array& s, array& vt, const array& x) {
    call_for_three(flashover_svd_thin, u, s, vt, x);
}
array singularValues(const array& x) { return call(flashover_singular_values, x); }

}  // namespace af
