#include "api/c/matrices.hpp"
#include "api/c/reductions.hpp"
#include "ops/elementwise/elementwise.hpp"
#include "ops/linear/factors.hpp"
#include "ops/linear/norm.hpp"
#include "ops/linear/solve.hpp"
#include "ops/linear/spectra.hpp"
#include "ops/shape/shape.hpp"
#include "plan/host.hpp"
#include "plan/matrix_library.hpp"

#include <af/lapack.h>
#include <flashover/linear.h>
#include <cmath>

using namespace flashover;
using namespace flashover::api;
using ops::Vectors;

namespace {

using Results = SmallVector<Array, 3>;

/// Hands out what `compute` makes of `x`. As in ArrayFire, an empty matrix has only empty results.
af_err give_all(const char* function, std::initializer_list<af_array*> outs, af_array x,
                const std::function<Results(const Array&)>& compute) {
    return guard(function, [&] {
        for (af_array* out : outs) required(out);
        const Array& matrices = get(x);
        const Results results =
            matrices.is_empty() ? Results(outs.size(), tidy_empty(matrices)) : compute(matrices);
        for (size_t number = 0; af_array * out : outs) *out = make_handle(results[number++]);
    });
}

af_err give_svd(const char* function, af_array* u, af_array* s, af_array* vt, af_array x,
                Vectors wanted) {
    return give_all(function, {u, s, vt}, x, [&](const Array& matrices) {
        const ops::Svd made = ops::svd(matrices, wanted);
        return Results{made.left, made.values, made.right};
    });
}

af_err give_eigen(const char* function, std::initializer_list<af_array*> outs, af_array x,
                  ops::Eigen (*method)(const Array&, bool)) {
    return give_all(function, outs, x, [&](const Array& matrices) {
        const ops::Eigen made = method(matrices, outs.size() == 2);
        return Results{made.values, made.vectors};
    });
}

/// The factors, and the status of the first matrix that fails.
std::pair<Array, int> cholesky(const Array& x, bool is_upper) {
    int status = 0;
    if (x.is_empty()) return {x, status};
    const ops::Cholesky made = ops::cholesky(x, is_upper);
    std::vector<int> statuses(made.status.elements());
    plan::to_host(made.status, statuses.data());
    for (int each : statuses) status = status != 0 ? status : each;
    return {made.factor, status};
}

constexpr int ways_to_read = AF_MAT_TRANS | AF_MAT_CTRANS | AF_MAT_CONJ;
constexpr int triangles = AF_MAT_UPPER | AF_MAT_LOWER | AF_MAT_DIAG_UNIT;

/// The general method is right whatever the caller promises about a matrix.
void check_options(af_mat_prop options, int known) {
    constexpr int promises =
        AF_MAT_SYM | AF_MAT_POSDEF | AF_MAT_ORTHOG | AF_MAT_TRI_DIAG | AF_MAT_BLOCK_DIAG;
    if (const int unknown = options & ~(known | promises); unknown != 0)
        fail(Cause::Unsupported, "it does not take the matrix options {}", unknown);
}

Array read_by(const Array& x, af_mat_prop options) {
    return used_as(x, static_cast<af_mat_prop>(options & ways_to_read));
}

const Array& single_matrix(const Array& x) {
    if (plan::batch_count(x) > 1 && !x.is_empty())
        fail(Cause::Batch, "the shape {} is a batch, but there is one result",
             to_string(x.shape()));
    return x;
}

/// The q-norm of the p-norms along `axes`.
double nested_norm(const Array& x, const Axes& axes, double p, double q = 1) {
    auto norm_of = [&](const Array& values) {
        const Array inner = ops::vector_norm(values, axes, p);
        return plan::first_real(inner.elements() == 1 ? inner : ops::vector_norm(inner, {0, 1}, q));
    };
    // A power can overflow or vanish where the norm does not. That is rare, so scale only then.
    const double plain = norm_of(x);
    const double order = std::max(std::isinf(p) ? 1 : p, std::isinf(q) ? 1 : q);
    const double least_safe = std::pow(is_double(x.type()) ? 1e-280 : 1e-24, 1 / order);
    if (p <= 0 || q <= 0 || (plain >= least_safe && !std::isinf(plain))) return plain;
    const double largest = plan::first_real(ops::vector_norm(x, {0, 1, 2, 3}, INFINITY));
    if (!std::isfinite(largest) || largest == 0) return plain;
    const Array sizes = ops::absolute(ops::widened(x));
    return largest * norm_of(ops::divide(sizes, ops::like(sizes, largest)));
}

double norm(const Array& x, af_norm_type type, double p, double q) {
    const Axes all{0, 1, 2, 3};
    switch (type) {
    case AF_NORM_VECTOR_1: return nested_norm(x, all, 1);
    case AF_NORM_VECTOR_INF: return nested_norm(x, all, INFINITY);
    case AF_NORM_VECTOR_2: return nested_norm(x, all, 2);
    case AF_NORM_VECTOR_P: return nested_norm(x, all, p);
    case AF_NORM_MATRIX_1: return nested_norm(single_matrix(x), {0}, 1, INFINITY);
    case AF_NORM_MATRIX_INF: return nested_norm(single_matrix(x), {1}, 1, INFINITY);
    case AF_NORM_MATRIX_2: return plan::first_real(ops::spectral_norm(single_matrix(x)));
    case AF_NORM_MATRIX_L_PQ: return nested_norm(single_matrix(x), {0}, p, q);
    }
    fail(Cause::Unsupported, "{} is not a kind of norm", static_cast<int>(type));
}

}  // namespace

af_err af_svd(af_array* u, af_array* s, af_array* vt, af_array x) {
    return give_svd(__func__, u, s, vt, x, Vectors::Full);
}

af_err af_svd_inplace(af_array* u, af_array* s, af_array* vt, af_array x) {
    return give_svd(__func__, u, s, vt, x, Vectors::Full);
}

af_err af_lu(af_array* lower, af_array* upper, af_array* pivot, af_array x) {
    return give_all(__func__, {lower, upper, pivot}, x, [](const Array& matrices) {
        const ops::Lu made = ops::lu(matrices);
        return Results{made.lower(), made.upper(), made.order()};
    });
}

af_err af_lu_inplace(af_array* pivot, af_array x, bool is_lapack_pivot) {
    return give_all(__func__, {pivot}, x, [&](const Array& matrices) {
        const ops::Lu made = ops::lu(matrices);
        Results pivots{is_lapack_pivot ? made.swaps : made.order()};
        overwrite(x, made.factors);
        return pivots;
    });
}

af_err af_qr(af_array* q, af_array* r, af_array* tau, af_array x) {
    return give_all(__func__, {q, r, tau}, x, [](const Array& matrices) {
        const ops::Qr made = ops::qr(matrices);
        return Results{made.q(matrices.extent(0)), made.r(matrices.extent(0)), made.scales};
    });
}

af_err af_qr_inplace(af_array* tau, af_array x) {
    return give_all(__func__, {tau}, x, [&](const Array& matrices) {
        const ops::Qr made = ops::qr(matrices);
        overwrite(x, made.factors);
        return Results{made.scales};
    });
}

af_err af_cholesky(af_array* factor, int* status, af_array x, bool is_upper) {
    return give(__func__, factor, [&] {
        required(status);
        const auto [both, found] = cholesky(get(x), is_upper);
        Array triangle = ops::keep(both, {is_upper});
        *status = found;
        return triangle;
    });
}

af_err af_cholesky_inplace(int* status, af_array x, bool is_upper) {
    return give(__func__, status, [&] {
        const auto [factor, found] = cholesky(get(x), is_upper);
        overwrite(x, factor);
        return found;
    });
}

af_err af_solve(af_array* out, af_array a, af_array b, af_mat_prop options) {
    return give(__func__, out, [&] {
        const bool is_triangle = (options & (AF_MAT_UPPER | AF_MAT_LOWER)) != 0;
        check_options(options, is_triangle ? ways_to_read | triangles : ways_to_read);
        Array matrices = read_by(get(a), options);
        if (matrices.is_empty() && get(b).is_empty()) return matrices;
        if (!is_triangle) return ops::solve(matrices, get(b));
        const bool is_turned = (options & (AF_MAT_TRANS | AF_MAT_CTRANS)) != 0;
        return ops::solve_triangle(matrices, get(b),
                                   {.is_upper = ((options & AF_MAT_UPPER) != 0) != is_turned,
                                    .is_unit = (options & AF_MAT_DIAG_UNIT) != 0});
    });
}

af_err af_solve_lu(af_array* out, af_array factors, af_array pivot, af_array b,
                   af_mat_prop options) {
    return give_all(__func__, {out}, b, [&](const Array& sides) {
        check_options(options, 0);
        return Results{ops::solve_lu(get(factors), get(pivot), sides)};
    });
}

af_err af_inverse(af_array* out, af_array x, af_mat_prop options) {
    return give_all(__func__, {out}, x, [&](const Array& matrices) {
        check_options(options, ways_to_read);
        return Results{ops::inverse(read_by(matrices, options))};
    });
}

af_err af_pinverse(af_array* out, af_array x, double tolerance, af_mat_prop options) {
    return give_all(__func__, {out}, x, [&](const Array& matrices) {
        check_options(options, ways_to_read);
        // A bad tolerance is left as it came, for the error to name.
        const auto side = static_cast<double>(std::max(matrices.extent(0), matrices.extent(1)));
        return Results{ops::pseudo_inverse(read_by(matrices, options),
                                           tolerance > 0 ? tolerance * side : tolerance)};
    });
}

af_err af_rank(unsigned* out, af_array x, double tolerance) {
    return give(__func__, out, [&] {
        return get(x).is_empty()
                   ? 0
                   : plan::first_real(ops::matrix_rank(single_matrix(get(x)), tolerance));
    });
}

af_err af_det(double* real, double* imag, af_array x) {
    return give_number(__func__, real, imag, [&] {
        const Array& matrix = single_matrix(get(x));
        return matrix.is_empty() ? ops::like(matrix, 1) : ops::determinant(matrix);
    });
}

af_err af_norm(double* out, af_array x, af_norm_type type, double p, double q) {
    return give(__func__, out,
                [&] { return get(x).is_empty() ? 0 : norm(floating(get(x)), type, p, q); });
}

af_err af_is_lapack_available(bool* out) {
    return give(__func__, out, [] { return runtime::can_factorise(active_device()); });
}

af_err flashover_eigen_symmetric(af_array* values, af_array* vectors, af_array x) {
    return give_eigen(__func__, {values, vectors}, x, ops::symmetric_eigen);
}

af_err flashover_eigenvalues_symmetric(af_array* values, af_array x) {
    return give_eigen(__func__, {values}, x, ops::symmetric_eigen);
}

af_err flashover_eigen(af_array* values, af_array* vectors, af_array x) {
    return give_eigen(__func__, {values, vectors}, x, ops::eigen);
}

af_err flashover_eigenvalues(af_array* values, af_array x) {
    return give_eigen(__func__, {values}, x, ops::eigen);
}

af_err flashover_svd_thin(af_array* u, af_array* s, af_array* vt, af_array x) {
    return give_svd(__func__, u, s, vt, x, Vectors::Thin);
}

af_err flashover_singular_values(af_array* s, af_array x) {
    return give_all(__func__, {s}, x, [](const Array& matrices) {
        return Results{ops::svd(matrices, Vectors::None).values};
    });
}
