// Reading and writing through arrays of indices, masks, and their mixtures with ranges.
#include "harness/property.hpp"

#include <af/algorithm.h>
#include <af/gfor.h>
#include <flashover/indexing.h>

using namespace af;
using namespace harness;

namespace {

dim_t reflected(dim_t i, dim_t length) {
    return i < 0 ? -(i + 1) % length : i >= length ? length - 1 - i % length : i;
}

dim_t flat_place(const Place& at, const dim4& dims) {
    return at[0] + dims[0] * (at[1] + dims[1] * (at[2] + dims[2] * at[3]));
}

array column_of(const std::vector<long long>& values, dtype type) {
    return stored(array(static_cast<dim_t>(values.size()), values.data()).as(type));
}

/// An index for each axis, and the places that it stands for.
struct Mixture {
    std::array<af::index, 4> indices;
    std::array<std::vector<long long>, 4> places;
    dim4 dims;

    /// `kinds` has a letter for each axis: span, range, mask, or a few or many indices.
    Mixture(Random& random, const dim4& whole, std::string_view kinds) {
        for (int axis = 0; axis < 4; ++axis) {
            const dim_t length = whole[axis];
            std::vector<long long>& own = places[axis];
            std::vector<long long> given;
            if (kinds[axis] == 's') {
                for (dim_t i = 0; i < length; ++i) own.push_back(i);
            } else if (kinds[axis] == 'r') {
                for (dim_t i = length - 1; i >= 0; i -= 2) own.push_back(i);
                indices[axis] = seq(end, 0, -2);
            } else if (kinds[axis] == 'm') {
                for (dim_t i = 0; i < length; ++i)
                    if (given.emplace_back(i == 1 || random() % 2 == 0) != 0) own.push_back(i);
                indices[axis] = column_of(given, b8);
            } else {
                for (int i = 0; i < (kinds[axis] == 'f' ? 5 : 60); ++i)
                    own.push_back(reflected(given.emplace_back(between(random, -90, 90)), length));
                indices[axis] = column_of(given, pick(random, Types{s32, s64, f32, s16}));
            }
            dims[axis] = static_cast<dim_t>(own.size());
        }
    }

    Place source(const Place& at) const {
        return {places[0][at[0]], places[1][at[1]], places[2][at[2]], places[3][at[3]]};
    }
    array::array_proxy of(array& x) const {
        return x(indices[0], indices[1], indices[2], indices[3]);
    }
};

const std::array mixtures{"isss", "fsss", "siss", "rfss", "irsf", "ifms", "mrss", "ssmf", "smis"};

array first_reals(const array& x) { return flat(real(x))(seq(0, end, 97)) * 3; }

array with_rows(array x, const array& y) {
    x(first_reals(y), span) = (x + y)(first_reals(y) + 1, span);
    return x;
}

array with_mask(array x, const array& y) {
    const array mask = real(x + y) > 1;
    x(mask) = flat(x + y)(mask);
    x(real(x) < -1) = 2;
    return x;
}

array with_sums(array x, const array& y) {
    scatterAdd(x, {real(y) * 5}, y);
    return x;
}

}  // namespace

TEST_P(Backends, ReadsAndWritesThroughMixtures) {
    for (std::string_view kinds : mixtures) {
        if (!sampled()) continue;
        SCOPED_TRACE(kinds);
        Table table = Table::random(random, dim4(19, 7, 3, 2), pick(random, all_types));
        const Mixture mixture(random, table.dims, kinds);
        array x = table.upload();
        EXPECT_TRUE(matches(mixture.of(x), Table(mixture.dims, table.type, [&](const Place& at) {
                                return table[mixture.source(at)];
                            })));

        dim4 stretched = mixture.dims;
        stretched[random() % 4] = 1;
        for (const dim4& dims : {mixture.dims, stretched, dim4(1)}) {
            const Table values = Table::random(random, dims, table.type);
            mixture.of(x) = values.upload();
            for_each_place(mixture.dims, [&](const Place& at) {
                table.values[flat_place(mixture.source(at), table.dims)] = values[at];
            });
            EXPECT_TRUE(matches(x, table)) << dims;
        }
    }
}

TEST(Indexing, IndexArraysBesideRanges) {
    const array row = range(dim4(1, 10), 1);
    EXPECT_TRUE(holds(row(array{0}, seq(0, 9, 2)), {0, 2, 4, 6, 8}));
    EXPECT_EQ(row(array{3, 1}).dims(), dim4(1, 2));
    array m = iota(dim4(3, 4));
    EXPECT_EQ(m(constant(1, 2, 2)).dims(), dim4(4));
    m(array{2, 0}, seq(1, 3, 2)) = -1;
    EXPECT_TRUE(holds(m, {0, 1, 2, -1, 4, -1, 6, 7, 8, -1, 10, -1}));
    af::copy(m, array{7, 8, 9}, span, array{0});
    m(array{0, 0, 4}) += array{1, 2, 3};
    m(array{1, 2}) *= 2;
    EXPECT_TRUE(holds(m(seq(5)), {9, 16, 18, -1, 7}));
}

TEST_P(Backends, NoIndexIsOutOfRange) {
    const std::vector<long long> extremes{INT32_MIN, INT32_MAX, -1, 0, 6, 7, 13, 14, -7, -8};
    for (dim_t length : {7, 1, 1 << 30, INT32_MAX}) {
        if (!sampled()) continue;
        const array x = range(length, 1, 1, 1, 0, s32);
        auto expect = [&](const std::vector<long long>& given, dtype type) {
            std::vector<double> expected;
            for (dim_t i : given) expected.push_back(static_cast<double>(reflected(i, length)));
            EXPECT_TRUE(holds(x(column_of(given, type)), expected)) << length;
        };
        expect(extremes, s32);
        expect({UINT32_MAX, 1LL << 31, 7}, u32);
        expect({INT64_MIN, INT64_MAX, (1LL << 32) + 1}, s64);
    }
    EXPECT_TRUE(holds(range(5)(array{NAN, INFINITY, 2.9F}), {0, 2, 2}));
}

TEST_P(Backends, TheLastOfManyWritesWins) {
    const dim_t count = GetParam() == "cpu" || GetParam() == "cuda" ? 5000 : 100;
    array x = constant(-1, 16, 4, s32);
    const array position = range(dim4(1, count), 1, s32);
    x(span, position % 3) = tile(position, 16);
    EXPECT_TRUE(matches(x, Table(x.dims(), s32, [&](const Place& at) {
                            return at[1] == 3 ? -1 : count - 1 - (count - 1 - at[1]) % 3;
                        })));
}

TEST_P(Backends, AWriteThroughIndicesCostsItsIndices) {
    array x = stored(constant(1, 256, 256));
    const array places = {5, 65535, 5};
    const Meter meter;
    x(places) += 1;
    x(span, array{2}) = x.col(1) * 3;
    scatterAdd(x, {places}, x(places));
    x(1) = x(array{65535}) + 3;
    EXPECT_LE(meter.extra_bytes(), 4096);
    EXPECT_TRUE(holds(x(array{0, 1, 5, 65535, 512}), {1, 7, 6, 4, 3}));
}

TEST(Indexing, AWriteThroughIndicesSparesOtherArrays) {
    array x = stored(range(5));
    const array same_handle = x, part = x(seq(2)), pending = x + 1;
    x(array{4, 3, 2, 1, 0}) = x;
    EXPECT_TRUE(holds(x, {4, 3, 2, 1, 0}));
    x(x) = x + 10;
    EXPECT_TRUE(holds(x, {10, 11, 12, 13, 14}));
    EXPECT_TRUE(holds(same_handle + pending, {1, 3, 5, 7, 9}));
    EXPECT_TRUE(holds(part, {0, 1}));

    auto kept = x(array{1, 0});  // it outlives its index
    kept.row(0) = 0;
    EXPECT_TRUE(holds(x, {10, 0, 12, 13, 14}));
}

TEST(Indexing, AScalarThroughAMaskStaysLazy) {
    array x = stored(iota(dim4(2, 3)));
    const array columns = stored(range(3) > 0);
    const Meter meter;
    x(x < 2) = -1;
    x(x > 3) *= 2;
    x(span, columns) = x(1, 2);
    EXPECT_EQ(meter.launches(), 0);
    EXPECT_TRUE(holds(x, {-1, -1, 10, 10, 10, 10}));
    x(0, !columns) = 4;
    x(x > 99) = 7;
    x(x > 99) = x(x > 99) + 1;
    EXPECT_TRUE(x(x > 99).isempty());
    EXPECT_TRUE(holds(x(x < 10), {4, -1}));

    array nothing;
    nothing(isNaN(nothing)) = 0;
    EXPECT_TRUE(nothing(nothing).isempty());
}

TEST_P(Backends, PairedIndices) {
    for (dtype type : {f32, s32, c64, u8, f16, s64}) {
        if (!sampled()) continue;
        const Table start = Table::random(random, dim4(9, 6), type, true);
        const Table values = Table::random(random, dim4(20, 3), type, true);
        auto indices = [&](const dim4& dims) {
            return Table(dims, s32, [&](const Place&) { return between(random, -3, 11); });
        };
        const Table rows = indices(values.dims), columns = indices(dim4(20));
        auto place = [&](const Place& at) {
            return reflected(std::llround(rows[at].real()), 9) +
                   9 * reflected(std::llround(columns[at].real()), 6);
        };
        Table written = start, added = start;
        for_each_place(values.dims, [&](const Place& at) {
            written.values[place(at)] = values[at];
            added.values[place(at)] += values[at];
        });
        const array i = rows.upload(), j = columns.upload();
        array x = start.upload(), y = x;
        EXPECT_TRUE(matches(gather(x, {i, j}), Table(values.dims, type, [&](const Place& at) {
                                return start.values[place(at)];
                            })));
        scatter(x, {i, j}, values.upload());
        scatterAdd(y, {i, j}, values.upload());
        EXPECT_TRUE(matches(x, written));
        EXPECT_TRUE(
            matches(y, Table(added.dims, type, [&](const Place& at) { return added[at]; })));
    }
    EXPECT_TRUE(same(gather(iota(dim4(3, 3)), {constant(7, 2, 2)}), constant(7, 2, 2)));
}

TEST_P(Backends, AScatteredSumOnTheCpuIsInOrder) {
    if (GetParam() != "cpu") GTEST_SKIP() << "other backends add in any order";
    const Table values = Table::random(random, dim4(100000), f32);
    std::vector<float> expected(3);
    for (size_t i = 0; i < values.values.size(); ++i)
        expected[i % 3] += static_cast<float>(values.values[i].real());
    array sums = constant(0, 3);
    scatterAdd(sums, {range(100000) % 3}, values.upload());
    EXPECT_TRUE(same(sums, array(3, expected.data())));
}

TEST(Indexing, GforRunsItsRoundsAsABatch) {
    const array a = stored(iota(dim4(2, 3))), b = array{10.F, 20.F};
    array c = constant(0, 2, 3), d = constant(0, 4), e = c;
    gfor(seq i, 3) {
        EXPECT_TRUE(gforGet());
        EXPECT_EQ(a(span, i).dims(), dim4(2, 1, 1, 3));
        c(span, i) = a(span, i) * b + array(i);
        e(span, i) = b;
        d(i) = sum(a(span, i));
    }
    EXPECT_FALSE(gforGet());
    gfor(seq i, 2, 3) d(i) += 1;
    EXPECT_TRUE(holds(c, {0, 20, 21, 61, 42, 102}));
    EXPECT_TRUE(holds(d, {1, 5, 10, 1}));
    EXPECT_TRUE(same(e, tile(b, 1, 3)));
    EXPECT_TRUE(same(batchFunc(a, b, [](const array& p, const array& q) { return p + q; }), a + b));
}

TEST(Indexing, IndexersForBindings) {
    af_index_t* indexers = nullptr;
    const array x = iota(dim4(3, 4)), rows = {2, 0}, zero = constant(0, 1);
    ASSERT_EQ(af_create_indexers(&indexers), AF_SUCCESS);
    EXPECT_EQ(af_set_array_indexer(indexers, rows.get(), 0), AF_SUCCESS);
    EXPECT_EQ(af_set_seq_param_indexer(indexers, 1, -1, 2, 1, false), AF_SUCCESS);
    EXPECT_EQ(af_set_seq_indexer(indexers, &af_span, 4, false), AF_ERR_ARG);
    af_array read = nullptr, written = nullptr;
    EXPECT_EQ(af_index_gen(&read, x.get(), 2, indexers), AF_SUCCESS);
    EXPECT_EQ(af_assign_gen(&written, x.get(), 2, indexers, zero.get()), AF_SUCCESS);
    EXPECT_EQ(af_release_indexers(indexers), AF_SUCCESS);
    EXPECT_TRUE(holds(array(read), {5, 3, 11, 9}));
    EXPECT_TRUE(holds(array(written) - x, {0, 0, 0, -3, 0, -5, 0, 0, 0, -9, 0, -11}));
}

TEST(Errors, OfIndexArrays) {
    array x = iota(dim4(3, 4)), nothing;
    const array two = {0, 1};
    EXPECT_TRUE(refuses(AF_ERR_SIZE, {"af_assign_gen", "[3 1 1 1]", "[2 1 1 1]"},
                        [&] { x(two) = range(3); }));
    EXPECT_TRUE(refuses(AF_ERR_TYPE, {"af_index_gen", "c32"}, [&] { x(complex(two)).eval(); }));
    EXPECT_TRUE(refuses(AF_ERR_SIZE, {"af_assign_gen", "length 0"}, [&] { nothing(two) = 1; }));
    EXPECT_TRUE(refuses(AF_ERR_SIZE, {"flashover_gather", "[2 1 1 1]", "[3 1 1 1]"}, [&] {
        gather(x, {two, range(3)});
    }));
    EXPECT_TRUE(refuses(AF_ERR_SIZE, {"flashover_gather", "2 arrays", "[3 4 2 1]"}, [&] {
        gather(tile(x, 1, 1, 2), {two, two});
    }));
    EXPECT_TRUE(refuses(AF_ERR_TYPE, {"flashover_scatter_add", "c32"},
                        [&] { scatterAdd(x, {two}, complex(two)); }));
    EXPECT_TRUE(same(x, iota(dim4(3, 4))));
}

TEST_P(Backends, AWriteToAPartLeavesLockedMemoryWithTheWhole) {
    array whole = iota(dim4(2, 2));
    void* memory = whole.device<void>();
    array part = whole.col(1);
    part(0) = 7;
    EXPECT_TRUE(holds(part, {7, 3}));
    whole.col(0).row(1) = 9;
    EXPECT_TRUE(holds(whole, {0, 9, 2, 3}));
    EXPECT_TRUE(whole.isLocked());
    EXPECT_EQ(whole.device<void>(), memory);
    whole.unlock();
}

PROPERTY(IndexByArrays, x[0](first_reals(x[0]), seq(end, 0, -2), array{1, 0}))
PROPERTY(AssignByArrays, with_rows(x[0], x[1]), .operands = 2)
PROPERTY(AssignByMask, with_mask(x[0], x[1]), .operands = 2)
PROPERTY(Gather, gather(x[0], {real(x[1]) * 50}), .operands = 2)
PROPERTY(ScatterAdd, with_sums(x[0], x[1]), .types = {f32, s32, u8, c32, s64}, .operands = 2,
         .sums = true)
