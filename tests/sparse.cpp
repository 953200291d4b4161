// A sparse array must behave as the dense one that it stands for.
#include "host_matrices.hpp"

#include <af/blas.h>
#include <af/device.h>
#include <af/lapack.h>
#include <af/random.h>
#include <af/sparse.h>

using namespace af;
using namespace harness;

namespace {

constexpr std::array formats{AF_STORAGE_CSR, AF_STORAGE_COO, AF_STORAGE_CSC};

/// Whole numbers, so that sums are exact.
Table thinned(Random& random, const dim4& dims, dtype type, int one_in = 4) {
    const Table full = Table::random(random, dims, type, true);
    return {dims, type, [&](const Place& at) { return random() % one_in == 0 ? full[at] : 0; }};
}

array integers(const std::vector<int>& values) { return array(std::ssize(values), values.data()); }
array floats(const std::vector<float>& values) { return array(std::ssize(values), values.data()); }

struct Entries {
    int height, width;
    std::vector<int> rows, columns;
    std::vector<float> values;

    void add(int row, int column, dim_t value) {
        if (column < 0 || column >= width) return;
        rows.push_back(row);
        columns.push_back(column);
        values.push_back(static_cast<float>(value));
    }

    array upload() const {
        return sparse(height, width, std::ssize(values), values.data(), rows.data(), columns.data(),
                      f32, AF_STORAGE_COO);
    }

    Table times(const Table& x) const {
        Table result(dim4(height, x.dims[1]), f32, [](const Place&) { return 0; });
        for (dim_t side = 0; side < x.dims[1]; ++side)
            for (size_t i = 0; i < values.size(); ++i)
                result.values[rows[i] + side * height] += double{values[i]} * x[{columns[i], side}];
        return result;
    }
};

Shapes one_matrix(Random& random) {
    return Shapes(2, dim4(between(random, 1, 30), between(random, 1, 30)));
}

Shapes two_matrices(Random& random) {
    const dim_t depth = between(random, 1, 30);
    return {dim4(between(random, 1, 30), depth),
            dim4(depth, between(random, 1, 12), between(random, 1, 2))};
}

Shapes three_vectors(Random& random) { return Shapes(3, dim4(between(random, 1, 100))); }

array from_coordinates(const Arrays& x) {
    return dense(sparse(9, 9, x[0].as(f32), abs(x[1]).as(s32), abs(x[2]).as(s32), AF_STORAGE_COO));
}

}  // namespace

PROPERTY(SparseFromCoordinates, from_coordinates(x), .types = {s32}, .sums = true,
         .shapes = three_vectors)
PROPERTY(SparseTimesDense, dense(sparse(x[0], AF_STORAGE_COO) * x[1]), .types = floating_types(),
         .shapes = one_matrix)
PROPERTY(SparseMatmul, matmul(sparse(x[0]), x[1]) + 0, .types = floating_types(), .sums = true,
         .shapes = two_matrices)

TEST_P(Backends, SparseFormatsHaveTheirOrders) {
    const Table table = matrix_of(4, {0, 5, 0, 0, 0, 8, 0, 6, 0, 0, 0, 0, 0, 7, 3, 0});
    using Numbers = std::vector<double>;
    const std::array<std::array<Numbers, 3>, 3> parts{
        {{{{5, 8, 7, 3, 6}, {0, 0, 3, 4, 5}, {0, 1, 3, 3, 1}}},
         {{{5, 8, 6, 7, 3}, {1, 1, 3, 1, 2}, {0, 1, 1, 3, 3}}},
         {{{5, 8, 6, 7, 3}, {1, 1, 3, 1, 2}, {0, 1, 3, 3, 5}}}}};
    for (storage from : formats) {
        for (size_t to = 0; to < formats.size(); ++to) {
            const array x = sparseConvertTo(sparse(table.upload(), from), formats[to]);
            array values, rows, columns;
            storage format = AF_STORAGE_DENSE;
            sparseGetInfo(values, rows, columns, format, x);
            EXPECT_EQ(format, formats[to]);
            EXPECT_EQ(sparseGetNNZ(x), 5);
            EXPECT_TRUE(holds(values, parts[to][0]));
            EXPECT_TRUE(holds(rows, parts[to][1]));
            EXPECT_TRUE(holds(columns, parts[to][2]));
            EXPECT_TRUE(matches(dense(sparse(4, 4, values, rows, columns, format)), table));
        }
    }
}

TEST_P(Backends, SparseArraysConvertAndTranspose) {
    for (dtype type : floating_types()) {
        for (const dim4& dims : {dim4(23, 37), dim4(1, 9), dim4(9, 1), dim4(1, 1)}) {
            if (!sampled()) continue;
            const Table table = thinned(random, dims, type, 2);
            const array x = sparse(table.upload(), pick(random, formats));
            EXPECT_TRUE(x.issparse() && !dense(x).issparse());
            EXPECT_TRUE(matches(x, table)) << "host() gives the dense values";
            EXPECT_TRUE(matches(sparseConvertTo(x, pick(random, formats)).copy(), table));
            EXPECT_TRUE(matches(x.as(c64), converted(table, c64)));
            EXPECT_TRUE(matches(x.H(), adjoint(table)));
            EXPECT_EQ(sparseGetStorage(x.T()), sparseGetStorage(x));
        }
    }
}

TEST_P(Backends, TallAndVerySparseArraysToDense) {
    for (dtype type : floating_types()) {
        const Table table(dim4(8300, 3), type, [&](const Place& at) {
            const bool is_edge = at[0] < 2 || at[0] == 8191 || at[0] == 8192 || at[0] == 8299;
            return at[1] != 1 && (is_edge || random() % 100 == 0) ? Complex(at[0] % 7 + 1, 2) : 0;
        });
        EXPECT_TRUE(matches(dense(sparse(table.upload(), AF_STORAGE_COO)), table));
    }
}

TEST_P(Backends, RepeatedSparseEntriesAreSummed) {
    const int side = has_time() ? 400 : 20;
    Entries entries{side, side};
    for (int i = 0; i < side * side * 5 / 8; ++i)
        entries.add(between(random, 0, side - 1), between(random, 0, side - 1),
                    between(random, -4, 4));
    Table expected(dim4(side, side), f32, [](const Place&) { return 0; });
    for (size_t i = 0; i < entries.values.size(); ++i)
        expected.values[entries.rows[i] + side * entries.columns[i]] += entries.values[i];
    EXPECT_TRUE(matches(dense(entries.upload()), expected));
    EXPECT_TRUE(matches(sparseConvertTo(entries.upload(), AF_STORAGE_CSR), expected));

    const array unordered =
        sparse(2, 3, floats({1, 2, 4, 8}), integers({0, 3, 4}), integers({2, 0, 2, 1}));
    EXPECT_TRUE(holds(unordered, {2, 0, 0, 8, 5, 0}));
    const array twice = sparse(2, 3, floats({1, 2, 4}), integers({0, 1, 3}), integers({2, 1, 1}));
    EXPECT_TRUE(holds(twice * twice, {0, 0, 0, 36, 1, 0}));
    EXPECT_TRUE(holds(unordered * unordered, {4, 0, 0, 64, 25, 0}));
}

TEST_P(Backends, SparseArithmetic) {
    SKIP_IF_SLOW_TO_COMPILE();
    for (dtype type : floating_types()) {
        for (storage format : formats) {
            if (!sampled()) continue;
            const dim4 dims(13, 21);
            const Table a = thinned(random, dims, type), b = thinned(random, dims, type, 2),
                        row = Table::random(random, dim4(1, 21), f16, true);
            const array x = sparse(a.upload(), format),
                        y = sparse(b.upload(), pick(random, formats));
            auto check = [&](const array& result, bool stays_sparse, const Table& other,
                             auto apply) {
                EXPECT_EQ(result.issparse(), stays_sparse);
                EXPECT_TRUE(!stays_sparse || sparseGetStorage(result) == format);
                EXPECT_TRUE(matches(result, Table(dims, type, [&](const Place& at) {
                                        return apply(a[at], other[at]);
                                    })));
            };
            check(x - y, true, b, std::minus());
            check(x * y, true, b, std::multiplies());
            check(x + b.upload(), false, b, std::plus());
            check(row.upload() - x, false, row, [](Complex p, Complex q) { return q - p; });
            check(row.upload() * x, true, row, std::multiplies());
            check(x / 2, true, b, [](Complex p, Complex) { return p / 2.0; });
        }
    }
}

TEST_P(Backends, SparseMatrixProducts) {
    SKIP_IF_SLOW_TO_COMPILE();
    for (dtype type : floating_types()) {
        for (const auto& [rows, depth, sides] :
             {std::array{19, 23, 1}, {7, 90, 3}, {9, 40, 11}, {1, 1, 1}}) {
            if (!sampled()) continue;
            const Table a = thinned(random, dim4(rows, depth), type, depth == 23 ? 4 : 1),
                        b = thinned(random, dim4(depth, sides), type, 2),
                        expected = converted(a * b, type);
            const array x = sparse(a.upload(), pick(random, formats)), y = sparse(b.upload());
            EXPECT_TRUE(matches(matmul(x, b.upload()), expected));
            EXPECT_TRUE(matches(matmul(x, y), expected));
            EXPECT_TRUE(matmul(x, y).issparse());
            EXPECT_TRUE(matches(matmul(a.upload(), y), expected));
            EXPECT_TRUE(
                matches(matmul(sparse(adjoint(a).upload()), b.upload(), AF_MAT_CTRANS), expected));
        }
    }
}

TEST_P(Backends, SparseRowsOfVeryDifferentLengths) {
    SKIP_IF_SLOW_TO_COMPILE();
    Entries entries{3000, 5000};
    for (int row = 0; row < entries.height; row += row < 10 ? 1 : 500)
        for (int column = 0; column < (row == 3 ? 5000 : row == 7 ? 2049 : row % 3); ++column)
            entries.add(row, column, between(random, -4, 4));
    const Table x = Table::random(random, dim4(entries.width), f32, true);
    EXPECT_TRUE(matches(matmul(entries.upload(), x.upload()), entries.times(x)));
}

TEST_P(Backends, SparseBands) {
    // The last two fall just short: by an entry off the bands, and by a stored zero.
    for (int flaw = 0; flaw < 3; ++flaw) {
        if (!sampled()) continue;
        Entries entries{1100, 1090};
        for (int row = 0; row < entries.height; ++row)
            for (int offset : {-300, -1, 0, 2})
                if (row % 50 != 0 || offset != -1)
                    entries.add(row, row + offset, between(random, 1, 4));
        if (flaw == 1) entries.add(0, 500, 3);
        if (flaw == 2) entries.add(50, 49, 0);
        Table x = Table::random(random, dim4(entries.width, 2), f32, true);
        x.values[49] = std::nan("");
        const array matrix = entries.upload(), result = matmul(matrix, x.upload());
        EXPECT_TRUE(matches(result, converted(entries.times(x), f32))) << flaw;
        // Bands take over after a few products, and must round as those did.
        const array fractions = stored(randn(entries.width, 2)),
                    first = stored(matmul(matrix, fractions));
        for (int product = 0; product < 2; ++product) matmul(matrix, fractions);
        const Meter meter;
        const array again = matmul(matrix, x.upload());
        EXPECT_EQ(meter.launches() == 1, flaw == 0) << "a product with bands needs no transposes";
        EXPECT_TRUE(same(again, result));
        EXPECT_TRUE(same(matmul(matrix, fractions), first));
    }
}

TEST_P(Backends, SparseProductsInSeveralBatches) {
    if (GetParam() != "cpu" && GetParam() != "cuda") GTEST_SKIP() << "it takes 2e7 products";
    const int side = GetParam() == "cpu" ? 130 : 270, spread = 10000;
    const array x = Table::random(random, dim4(side, side), f32, true).upload(), a = sparse(x);
    EXPECT_TRUE(same(dense(matmul(a, a)) + 0, matmul(x, x) + 0));
    // Columns this far apart would not repay dense rows.
    const array wide = matmul(a, sparse(side, side * spread, sparseGetValues(a), sparseGetRowIdx(a),
                                        sparseGetColIdx(a) * spread));
    const array narrow = sparse(side, side, sparseGetValues(wide), sparseGetRowIdx(wide),
                                sparseGetColIdx(wide) / spread);
    EXPECT_TRUE(same(dense(narrow) + 0, matmul(x, x) + 0));
}

TEST_P(Backends, SparseArraysThatAreEmptyOrHuge) {
    const array none = sparse(3, 4, 0, nullptr, nullptr, nullptr), ones = constant(1, 3, 4);
    EXPECT_EQ(sparse(0, 0, 0, nullptr, nullptr, nullptr).copy().dims(), dim4(0, 0, 1));
    EXPECT_EQ(sparseGetNNZ(none.T()), 0);
    EXPECT_TRUE(holds(matmul(none, constant(1, 4)), {0, 0, 0}));
    if (!has_time()) return;
    EXPECT_EQ(sparseGetNNZ(sparse(constant(0, 3, 4), AF_STORAGE_COO)), 0);
    EXPECT_EQ(sparseGetNNZ(sparse(array(0, 4))), 0);
    EXPECT_TRUE(same(dense(none + sparse(ones)), ones));
    EXPECT_TRUE(same(dense(sparse(ones) - none), ones));
    EXPECT_EQ(
        sparseGetNNZ(none + none) + sparseGetNNZ(none * sparse(ones)) + sparseGetNNZ(none * ones),
        0);
    EXPECT_EQ(
        sparseGetNNZ(matmulNT(none, sparse(ones))) + sparseGetNNZ(matmulNT(sparse(ones), none)), 0);

    const array wide = sparse(5, 2000000000, floats({1, 2}), integers({4, 0}),
                              integers({1999999999, 7}), AF_STORAGE_COO);
    const array doubled = sparseConvertTo(2 * wide, AF_STORAGE_CSR);
    EXPECT_TRUE(holds(sparseGetValues(doubled), {4, 2}));
    EXPECT_TRUE(holds(sparseGetColIdx(doubled), {7, 1999999999}));
}

TEST_P(Backends, SparseArraysAreValues) {
    SKIP_IF_SLOW_TO_COMPILE();
    array values = floats({1, 2}), columns = integers({1, 0});
    const array x = sparse(2, 2, values, integers({0, 1, 2}), columns);
    values(0) = 5;
    columns(0) = 99;
    EXPECT_TRUE(holds(x, {0, 2, 1, 0}));
    array turned = x;
    transposeInPlace(turned);
    EXPECT_TRUE(holds(turned, {0, 1, 2, 0}));
    EXPECT_TRUE(holds(x, {0, 2, 1, 0}));
}

TEST_P(Backends, SparseArraysFromDeviceMemory) {
    if (GetParam() == "simulated_gpu") GTEST_SKIP() << "the interpreter has no memory to share";
    const Arrays parts{floats({1, 2}), integers({0, 1, 2}), integers({1, 0})};
    std::array<void*, 3> memory{};
    for (size_t i = 0; i < parts.size(); ++i)
        ASSERT_EQ(af_get_device_ptr(&memory[i], parts[i].get()), AF_SUCCESS);
    const array x = sparse(2, 2, 2, memory[0], static_cast<int*>(memory[1]),
                           static_cast<int*>(memory[2]), f32, AF_STORAGE_CSR, afDevice);
    for (const array& part : parts) EXPECT_EQ(af_unlock_array(part.get()), AF_SUCCESS);
    EXPECT_TRUE(holds(matmul(x, floats({10, 100})), {100, 20}));
}

TEST_P(Backends, BadSparseArraysAreRefused) {
    auto make = [](const std::vector<int>& rows, const std::vector<int>& columns, storage format) {
        return [=] { sparse(2, 3, floats({1, 2}), integers(rows), integers(columns), format); };
    };
    EXPECT_TRUE(
        refuses(AF_ERR_ARG, {"row index 2", "2 rows"}, make({0, 2}, {0, 1}, AF_STORAGE_COO)));
    EXPECT_TRUE(refuses(AF_ERR_ARG, {"column index -1"}, make({0, 1, 2}, {-1, 1}, AF_STORAGE_CSR)));
    EXPECT_TRUE(refuses(AF_ERR_ARG, {"from 0 to 3"}, make({0, 1, 3}, {0, 1}, AF_STORAGE_CSR)));
    EXPECT_TRUE(refuses(AF_ERR_ARG, {"row 1"}, make({0, 9, 2}, {0, 1}, AF_STORAGE_CSR)));
    EXPECT_TRUE(refuses(AF_ERR_SIZE, {"4 column indices"}, make({0, 1}, {0, 1}, AF_STORAGE_CSC)));
    EXPECT_TRUE(refuses(AF_ERR_ARG, {"format"}, make({0, 1}, {0, 1}, AF_STORAGE_DENSE)));
    EXPECT_TRUE(
        refuses(AF_ERR_ARG, {"f32", "s32"}, [] { sparse(1, 1, array(1), array(2), array(1)); }));
    EXPECT_TRUE(refuses(AF_ERR_ARG, {"null"}, [] { sparse(1, 1, 1, nullptr, nullptr, nullptr); }));
    EXPECT_TRUE(refuses(AF_ERR_TYPE, {"u8"}, [] { sparse(array(2, 2, u8)); }));
    EXPECT_TRUE(refuses(AF_ERR_SIZE, {"[2 2 2 1]"}, [] { sparse(array(2, 2, 2)); }));

    const array x = sparse(2, 3, 0, nullptr, nullptr, nullptr);
    EXPECT_TRUE(refuses(AF_ERR_ARG, {"af_exp", "sparse", "dense()"}, [&] { exp(x); }));
    EXPECT_TRUE(refuses(AF_ERR_ARG, {"af_solve", "sparse"}, [&] { solve(x, array(2)); }));
    EXPECT_TRUE(refuses(AF_ERR_ARG, {"sparse"}, [&] { array(x.col(0)).eval(); }));
    EXPECT_TRUE(refuses(AF_ERR_ARG, {"is dense"}, [] { sparseGetNNZ(array(2)); }));
    EXPECT_TRUE(refuses(AF_ERR_NOT_SUPPORTED, {"divisor"}, [&] { 1 / x; }));
    EXPECT_TRUE(refuses(AF_ERR_SIZE, {"[2 3]", "[3 2]"}, [&] { x + x.T(); }));
    EXPECT_TRUE(refuses(AF_ERR_SIZE, {"[2 3 2 1]"}, [&] { x* array(2, 3, 2); }));
    EXPECT_TRUE(refuses(AF_ERR_SIZE, {"[2 3 1 1]", "[2 1 1 1]"}, [&] { matmul(x, array(2)); }));
}
