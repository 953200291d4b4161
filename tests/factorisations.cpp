// Factors must multiply back to their matrix, and solutions must satisfy their equations.
#include "host_matrices.hpp"

#include <af/blas.h>
#include <af/lapack.h>
#include <flashover/linear.h>
#include <numeric>

using namespace af;
using namespace harness;

namespace {

const Shapes squares{dim4(37, 37), dim4(5, 5, 2, 3), dim4(1, 1), dim4(4, 4, 6, 3)};
const Shapes oblongs{dim4(41, 29), dim4(3, 6, 4, 4), dim4(30, 35),
                     dim4(7, 1),   dim4(1, 4),       dim4(5, 2, 16)};
const Shapes all_shapes = [] {
    Shapes shapes = oblongs;
    shapes.insert(shapes.end(), squares.begin(), squares.end());
    return shapes;
}();
const double nan_value = std::nan("");

double tolerance_of(dtype type) {
    return type == f16 ? 2e-2 : type == f32 || type == c32 ? 1e-4 : 1e-12;
}

Table diagonal_of(const Table& values, dim_t rows, dim_t columns) {
    return {dim4(rows, columns, values.dims[2], values.dims[3]), c64, [&](const Place& at) {
                return at[0] == at[1] ? values[{at[0], 0, at[2], at[3]}] : 0;
            }};
}

Table ones_like(const Table& x) {
    return {x.dims, f64, [](const Place& at) { return at[0] == at[1] ? 1 : 0; }};
}

Table triangle_of(const Table& x, bool is_upper, bool is_unit = false) {
    return {x.dims, x.type, [&](const Place& at) {
                if (at[0] == at[1] && is_unit) return Complex(1);
                return (is_upper ? at[0] <= at[1] : at[0] >= at[1]) ? x[at] : 0;
            }};
}

/// Far from singular, though its largest elements are not on the diagonal.
Table well_posed(Random& random, const dim4& dims, dtype type, dim_t shift = 1) {
    const Table noise = Table::random(random, dims, type);
    const dim_t side = std::min(dims[0], dims[1]);
    return {dims, type, [&](const Place& at) {
                const bool is_large = at[1] < side && at[0] == (at[1] + shift) % side;
                return noise[at] / 32.0 + (is_large ? 3.0 : 0.0);
            }};
}

Table positive_definite(Random& random, const dim4& dims, dtype type) {
    const Table root = well_posed(random, dims, type);
    return converted(adjoint(root) * root, type);
}

testing::AssertionResult is_orthonormal(const Table& columns, dtype type) {
    const Table products = adjoint(columns) * columns;
    return near(products, ones_like(products), tolerance_of(type));
}

bool is_all_nan(const array& x) {
    return std::ranges::all_of(Table(x).values, [](Complex z) { return std::isnan(z.real()); });
}

Shapes one_matrix(Random& random) {
    return {dim4(between(random, 1, 20), between(random, 1, 20), between(random, 1, 2))};
}

Shapes square_and_sides(Random& random) {
    const dim_t size = between(random, 1, 20);
    return {dim4(size, size, between(random, 1, 2)), dim4(size, between(random, 1, 3))};
}

array packed(void (*factorise)(array&, array&, const array&), const array& x) {
    array first, second;
    factorise(first, second, x);
    return first;
}

void packed_lu(array& factors, array& pivot, const array& x) { lu(factors, pivot, x); }

/// A heavy diagonal makes the triangle that it reads positive definite.
void heavy_cholesky(array& factor, array&, const array& x) {
    EXPECT_EQ(cholesky(factor, x + 1000 * identity(x.dims())), 0);
}

}  // namespace

/// Runs the statement after it for a sample of types and of `shapes`.
#define FOR_CASES(shapes)                                                                    \
    for (const dtype type : floating_types())                                                \
        for (const dim4& dims : (shapes))                                                    \
            if (const testing::ScopedTrace trace(__FILE__, __LINE__,                         \
                                                 testing::Message() << type << " " << dims); \
                sampled())

// A device's library and the host's round differently, so these are not PROPERTY lines, which would
// compare the two bit for bit.
TEST_P(Backends, FactorsOfAViewEqualThoseOfItsCopy) {
    SKIP_IF_SLOW_TO_COMPILE();
    const std::vector<std::pair<Shapes (*)(Random&), Operation>> operations{
        {square_and_sides, [](const Arrays& x) { return solve(x[0], x[1]); }},
        {square_and_sides, [](const Arrays& x) { return solve(x[0], x[1], AF_MAT_UPPER); }},
        {square_and_sides, [](const Arrays& x) { return inverse(x[0]); }},
        {square_and_sides, [](const Arrays& x) { return eigenvalues(x[0]); }},
        {square_and_sides, [](const Arrays& x) { return eigenvaluesSymmetric(x[0]); }},
        {square_and_sides, [](const Arrays& x) { return packed(heavy_cholesky, x[0]); }},
        {one_matrix, [](const Arrays& x) { return pinverse(x[0]); }},
        {one_matrix, [](const Arrays& x) { return packed(packed_lu, x[0]); }},
        {one_matrix, [](const Arrays& x) { return packed(qr, x[0]); }},
        {one_matrix, [](const Arrays& x) { return singularValues(x[0]); }}};
    for (const auto& [shapes, operation] : operations) {
        for (int disguise = 0; disguise < static_cast<int>(Disguise::Count); ++disguise) {
            if ((!has_time() && disguise != 3) || !sampled()) continue;
            Arrays copies, views;
            for (const dim4& dims : shapes(random)) {
                const Table table = Table::random(random, dims, f32);
                copies.push_back(table.upload());
                views.push_back(disguised(table, static_cast<Disguise>(disguise)));
            }
            const Table before(views[0]);
            EXPECT_TRUE(same(operation(views), operation(copies))) << disguise;
            EXPECT_TRUE(matches(views[0], before));
        }
    }
}

TEST_P(Backends, LuFactors) {
    ASSERT_TRUE(isLAPACKAvailable());
    FOR_CASES(all_shapes) {
        const Table a = Table::random(random, dims, type);
        array lower, upper, pivot, both = a.upload(), same_pivot;
        lu(lower, upper, pivot, both);
        const Table l(lower), u(upper), order(pivot);
        ASSERT_EQ(order.dims, dim4(dims[0], 1, dims[2], dims[3]));
        const Table permuted(dims, type, [&](const Place& at) {
            return a[{static_cast<dim_t>(order[at].real()), at[1], at[2], at[3]}];
        });
        EXPECT_TRUE(near(l * u, permuted, tolerance_of(type)));
        EXPECT_TRUE(near(l, triangle_of(l, false, true), 0));
        luInPlace(same_pivot, both, false);
        const Table factors(both);
        EXPECT_TRUE(matches(upper, Table(u.dims, type, [&](const Place& at) {
                                return at[0] <= at[1] ? factors[at] : 0;
                            })));
        EXPECT_TRUE(same(same_pivot, pivot));
    }
}

TEST_P(Backends, QrFactors) {
    FOR_CASES(all_shapes) {
        const Table a = Table::random(random, dims, type);
        array q, r, tau, both = a.upload(), same_tau;
        qr(q, r, tau, both);
        EXPECT_EQ(q.dims(), dim4(dims[0], dims[0], dims[2], dims[3]));
        EXPECT_TRUE(is_orthonormal(Table(q), type));
        EXPECT_TRUE(near(Table(q) * Table(r), a, tolerance_of(type)));
        qrInPlace(same_tau, both);
        EXPECT_TRUE(matches(r, triangle_of(Table(both), true)));
        EXPECT_TRUE(same(same_tau, tau));
    }
}

TEST_P(Backends, CholeskyFactors) {
    SKIP_IF_SLOW_TO_COMPILE();
    FOR_CASES(squares) {
        const Table a = positive_definite(random, dims, type);
        for (bool is_upper : {false, true}) {
            array factor, in_place = a.upload();
            EXPECT_EQ(cholesky(factor, triangle_of(a, is_upper).upload(), is_upper), 0);
            const Table lower = is_upper ? adjoint(Table(factor)) : Table(factor);
            EXPECT_TRUE(near(lower * adjoint(lower), a, tolerance_of(type)));
            EXPECT_EQ(choleskyInPlace(in_place, is_upper), 0);
            const Table both(in_place);
            EXPECT_TRUE(matches(factor, triangle_of(both, is_upper)));
            EXPECT_TRUE(
                near(triangle_of(both, !is_upper, true), triangle_of(a, !is_upper, true), 0));
        }
    }
    array factor;
    for (double middle : {1.0, 4.0, nan_value})
        EXPECT_EQ(cholesky(factor, matrix_of(3, {1, 2, 0, 2, middle, 0, 0, 0, 1}).upload()), 2);
}

TEST_P(Backends, SingularValueDecompositions) {
    SKIP_IF_SLOW_TO_COMPILE();
    FOR_CASES(all_shapes) {
        const Table a = Table::random(random, dims, type);
        const dim_t side = std::min(dims[0], dims[1]);
        for (bool is_thin : {true, false}) {
            array u, s, vt, x = a.upload();
            is_thin ? svdThin(u, s, vt, x) : svdInPlace(u, s, vt, x);
            const Table left(u), values(s), right(vt);
            const Table middle =
                diagonal_of(values, is_thin ? side : dims[0], is_thin ? side : dims[1]);
            EXPECT_TRUE(s.isreal() && u.type() == type);
            EXPECT_TRUE(near(left * middle * right, a, tolerance_of(type)));
            EXPECT_TRUE(is_orthonormal(left, type));
            EXPECT_TRUE(is_orthonormal(adjoint(right), type));
            EXPECT_GE(values.values[0].real(), values.values[side - 1].real());
            EXPECT_TRUE(near(Table(singularValues(x)), values, tolerance_of(type)));
        }
    }
}

TEST_P(Backends, Eigenvalues) {
    SKIP_IF_SLOW_TO_COMPILE();
    FOR_CASES(squares) {
        auto check = [&](const Table& a, const array& values, const array& vectors) {
            const Table v(vectors);
            EXPECT_TRUE(
                near(a * v, v * diagonal_of(Table(values), dims[0], dims[0]), tolerance_of(type)));
            EXPECT_NEAR((adjoint(v) * v).values.back().real(), 1, tolerance_of(type));
        };
        array values, vectors;
        const Table hermitian = positive_definite(random, dims, type);
        eigenSymmetric(values, vectors, triangle_of(hermitian, false).upload());
        check(hermitian, values, vectors);
        EXPECT_TRUE(is_orthonormal(Table(vectors), type));
        EXPECT_TRUE(near(Table(eigenvaluesSymmetric(hermitian.upload())), Table(values),
                         tolerance_of(type)));

        const Table general = Table::random(random, dims, type);
        eigen(values, vectors, general.upload());
        check(general, values, vectors);
    }
    EXPECT_TRUE(
        holds(eigenvaluesSymmetric(matrix_of(2, {2, 1, nan_value, 2}).upload()), {1, 3}, 1e-6));
    const Table turn(eigenvalues(matrix_of(2, {0, 1, -1, 0}).upload()));
    EXPECT_EQ(turn.values, (std::vector<Complex>{{0, 1}, {0, -1}}));
}

TEST_P(Backends, SolvesSquareSystems) {
    FOR_CASES(squares) {
        const Table a = well_posed(random, dims, type),
                    b = Table::random(random, dim4(dims[0], 3, dims[2] == 1 ? 2 : dims[2], 3),
                                      type);
        const double tolerance = tolerance_of(type);
        EXPECT_TRUE(near(a * Table(solve(a.upload(), b.upload())), b, tolerance));
        EXPECT_TRUE(near(a * Table(inverse(a.upload())), ones_like(a), tolerance));
        array factors, pivot;
        lu(factors, pivot, a.upload());
        EXPECT_TRUE(near(a * Table(solveLU(factors, pivot, b.upload())), b, tolerance));

        const Table full = well_posed(random, dims, type, 0);
        auto solved = [&](int options) {
            return Table(solve(full.upload(), b.upload(), static_cast<matProp>(options)));
        };
        EXPECT_TRUE(near(triangle_of(full, true) * solved(AF_MAT_UPPER), b, tolerance));
        EXPECT_TRUE(near(adjoint(triangle_of(full, true, true)) *
                             solved(AF_MAT_UPPER | AF_MAT_DIAG_UNIT | AF_MAT_CTRANS),
                         b, tolerance));
    }
}

TEST_P(Backends, SolvesLeastSquares) {
    SKIP_IF_SLOW_TO_COMPILE();
    FOR_CASES(oblongs) {
        const Table a = well_posed(random, dims, type),
                    b = Table::random(random, dim4(dims[0], 2), type);
        const Table pseudo(pinverse(a.upload())), left = pseudo * a, right = a * pseudo;
        // Penrose's conditions, which only one matrix meets.
        EXPECT_TRUE(near(a * left, a, tolerance_of(type)));
        EXPECT_TRUE(near(left * pseudo, pseudo, tolerance_of(type)));
        EXPECT_TRUE(near(adjoint(left), left, tolerance_of(type)));
        EXPECT_TRUE(near(adjoint(right), right, tolerance_of(type)));
        EXPECT_TRUE(near(Table(solve(a.upload(), b.upload())), pseudo * b, tolerance_of(type)));
    }
}

TEST_P(Backends, SingularSystemsGetTheShortestSolution) {
    EXPECT_TRUE(holds(solve(constant(1, 3, 2), constant(2, 3)), {1, 1}, 1e-5));
    if (!has_time()) return;
    EXPECT_TRUE(holds(solve(constant(1, 2, 3), constant(3, 2)), {1, 1, 1}, 1e-5));
    EXPECT_TRUE(holds(solve(constant(1, 1000, 2), constant(2, 1000)), {1, 1}, 1e-4));
    EXPECT_TRUE(holds(solve(constant(0, 2, 2), constant(3, 2)), {0, 0}));
    const array batch = moddims(matrix_of(2, {1, 1, 1, 1, 1, 0, 0, 1e-20}).upload(), 2, 2, 2);
    EXPECT_TRUE(holds(solve(batch, constant(2, 2)), {1, 1, 2, 2e20}, 1e-5));
    EXPECT_TRUE(
        holds(inverse(batch), {nan_value, nan_value, nan_value, nan_value, 1, 0, 0, 1e20}, 1e-6));
    // Columns in very different units are not dependent.
    EXPECT_TRUE(holds(solve(matrix_of(3, {1e6, 0, 0, 0, 1e-6, 0}).upload(), constant(1, 3)),
                      {1e-6, 1e6}, 1e-5));
}

TEST_P(Backends, BatchesOfSmallMatricesReportFailures) {
    const array batch =
        tile(moddims(matrix_of(2, {1, 2, 2, 4, 4, 2, 2, 2}).upload(), 2, 2, 2), 1, 1, 8);
    EXPECT_TRUE(holds(inverse(batch).slices(14, 15),
                      {nan_value, nan_value, nan_value, nan_value, 0.5, -0.5, -0.5, 1}));
    array factor;
    EXPECT_EQ(cholesky(factor, batch), 2);
    EXPECT_TRUE(holds(factor.slice(15), {2, 0, 1, 1}));
}

TEST_P(Backends, RanksAndDeterminants) {
    for (dtype type : floating_types()) {
        const Table low = converted(Table::random(random, dim4(30, 7), type, true) *
                                        Table::random(random, dim4(7, 20), type, true),
                                    type);
        EXPECT_EQ(rank(low.upload()), 7U) << type;
        EXPECT_NEAR(det<double>(matrix_of(3, {0, 1, 4, 2, 0, 5, 3, 6, 0}, type).upload()), 63,
                    1e-4);
    }
    if (!has_time()) return;
    EXPECT_EQ(rank(matrix_of(2, {0, 0, 1, 1}).upload()), 1U);
    EXPECT_EQ(rank(matrix_of(2, {1, 0, 0, 0.1}).upload(), 0.5), 1U);
    EXPECT_EQ(rank(constant(1, 100, 100)), 1U);
    EXPECT_EQ(det<float>(matrix_of(2, {1, 2, 2, 4}).upload()), 0);
    EXPECT_NEAR(det<double>(matrix_of(2, {0, 1e30, 1e30, 0}).upload()) / 1e60, -1, 1e-6);
    const auto turned = det<cfloat>(constant(cfloat(0, 2), 1, 1, c32));
    EXPECT_EQ(Complex(turned.real, turned.imag), Complex(0, 2));
}

TEST_P(Backends, MatricesThatAreNotFiniteGiveNan) {
    for (double bad : {nan_value, HUGE_VAL}) {
        const array batch = moddims(matrix_of(2, {1, bad, 3, 4, 2, 0, 0, 1}).upload(), 2, 2, 2);
        EXPECT_TRUE(holds(singularValues(batch), {nan_value, nan_value, 2, 1}, 1e-6));
        if (!has_time()) return;
        EXPECT_TRUE(holds(eigenvaluesSymmetric(batch), {nan_value, nan_value, 1, 2}, 1e-6));
        EXPECT_TRUE(is_all_nan(eigenvalues(batch.slice(0))));
        EXPECT_TRUE(is_all_nan(pinverse(batch.slice(0))));
    }
    for (dim_t size : {3, 70}) {
        const array all_nan = constant(nan_value, size, size);
        array lower, upper, pivot;
        lu(lower, upper, pivot, all_nan);
        std::vector<int> order(size), expected(size);
        pivot.host(order.data());
        std::iota(expected.begin(), expected.end(), 0);
        EXPECT_TRUE(std::ranges::is_permutation(order, expected));
        EXPECT_TRUE(is_all_nan(solve(all_nan, constant(1, size))));
        EXPECT_TRUE(is_all_nan(solve(all_nan.cols(0, 1), constant(1, size))));
    }
}

TEST_P(Backends, EmptyMatricesAndBadArguments) {
    const array none(0, 3), square(3, 3);
    array a, b, c;
    svd(a, b, c, none);
    EXPECT_TRUE(a.isempty() && b.isempty() && c.isempty());
    qr(a, b, c, none);
    EXPECT_TRUE(a.isempty() && b.isempty() && c.isempty());
    EXPECT_EQ(cholesky(a, array()), 0);
    EXPECT_EQ(det<float>(array()), 1);
    EXPECT_EQ(rank(none), 0U);
    EXPECT_TRUE(solve(array(), array()).isempty());
    EXPECT_EQ(solve(square, array(3, 0)).dims(), dim4(3, 0, 1));

    EXPECT_TRUE(refuses(AF_ERR_SIZE, {"[3 2 1 1]", "square"}, [] { inverse(array(3, 2)); }));
    EXPECT_TRUE(refuses(AF_ERR_SIZE, {"[3 3 1 1]", "[4 1 1 1]"}, [&] { solve(square, array(4)); }));
    EXPECT_TRUE(refuses(AF_ERR_DIFF_TYPE, {"f32", "f64"}, [&] { solve(square, array(3, f64)); }));
    EXPECT_TRUE(refuses(AF_ERR_ARG, {"s32"}, [] { inverse(array(3, 3, s32)); }));
    EXPECT_TRUE(refuses(AF_ERR_ARG, {"-1"}, [&] { pinverse(square, -1); }));
    EXPECT_TRUE(refuses(AF_ERR_BATCH, {"[3 3 2 1]"}, [] { det<float>(array(3, 3, 2)); }));
    EXPECT_TRUE(refuses(AF_ERR_NOT_SUPPORTED, {"32"}, [&] { inverse(square, AF_MAT_UPPER); }));
    EXPECT_TRUE(refuses(AF_ERR_SIZE, {"50000 by 50000"}, [] { inverse(array(50000, 50000)); }));
    EXPECT_TRUE(
        refuses(AF_ERR_SIZE, {"20000 vectors"}, [&] { svd(a, b, c, array(25000, 25000)); }));
    for (int pivot : {0, 4})
        EXPECT_TRUE(refuses(AF_ERR_ARG, {"from 1 to 3"},
                            [&] { solveLU(square, constant(pivot, 3, s32), array(3)); }));
    EXPECT_EQ(af_lu_inplace(nullptr, square.get(), true), AF_ERR_ARG);
}
