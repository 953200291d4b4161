// Inputs that have tripped array libraries, where no subject's tests have them at their own size.
#include "costly.hpp"
#include "harness/values.hpp"

#include <arrayfire.h>

using namespace af;
using namespace harness;

TEST_P(Backends, MoreColumnsThanAGridHasRows) {
    SKIP_ON_SLOW_BACKENDS();
    const array row = stored(range(dim4(1, 524281), 1));
    EXPECT_TRUE(same(sum(row, 0), row));

    const dim4 dims(4, 225, 16, 292);
    const array rising = stored(iota(dims));
    array values, places;
    topk(values, places, rising, 4, 0);
    EXPECT_TRUE(allTrue<bool>(values == flip(rising, 0)));
    EXPECT_TRUE(allTrue<bool>(places == 3 - range(dims)));
}

TEST_P(Backends, FarMoreEntriesThanRowsAllReachTheDenseMatrix) {
    SKIP_ON_SLOW_BACKENDS();
    constexpr int side = 400, count = 100000;
    // The step is prime to the number of places, so none repeats.
    std::vector<int> rows, columns;
    std::vector<float> values;
    std::vector<double> expected(side * side);
    for (int entry = 0; entry < count; ++entry) {
        const int place = entry * 7919 % (side * side);
        rows.push_back(place % side);
        columns.push_back(place / side);
        expected[place] = values.emplace_back(entry + 1);
    }
    const array matrix =
        sparse(side, side, count, values.data(), rows.data(), columns.data(), f32, AF_STORAGE_COO);
    EXPECT_TRUE(holds(dense(matrix), expected));
}

TEST_P(Backends, AMaskThatSelectsNothingChangesNothing) {
    array x = stored(range(5));
    const array none = x < 0;
    x(none) = 9;
    x(none) = x(none);
    x(none) += 1;
    x(where(none)) = 9;
    EXPECT_TRUE(holds(x, {0, 1, 2, 3, 4}));
}

TEST_P(Backends, PositionsPastTwoToTheThirtyFirst) {
    if (!is_full_run()) GTEST_SKIP() << "it needs 4 GB; make test-full runs it";
    if (GetParam() != "cpu" && GetParam() != "cuda")
        GTEST_SKIP() << "the device limits the size of a buffer";
    EXPECT_EQ(count<double>(constant(1, dim4(2200000000))), 2200000000);

    const dim_t length = 3440000000;
    array mask = stored(constant(0, dim4(length), b8));
    for (const double place : {5.0, 2147483648.0, length - 1.0}) mask(seq(place, place)) = 1;
    EXPECT_TRUE(holds(where(mask), {5, 2147483648, length - 1}));
    mask = array();
    deviceGC();
}

TEST(Cases, APositionThatWouldWrapIsRefused) {
    EXPECT_TRUE(refuses(AF_ERR_SIZE, {"af_where", "4294967297"},
                        [] { where(constant(1, dim4(4294967297), b8)); }));
}

TEST_P(Backends, AnOutputCutByAfIndexReachesItsWhole) {
    auto cut = [](const array& whole, const af_seq& rows, const af_seq& columns) {
        af_array part = nullptr;
        throwIfFailed(af_index(&part, whole.get(), 2, std::array{rows, columns}.data()));
        return array(part);
    };
    auto add_two = [](const array& to) {
        const float one = 1;
        af_array out = to.get();
        throwIfFailed(af_gemm(&out, AF_MAT_NONE, AF_MAT_NONE, &one, constant(1, 2, 2).get(),
                              constant(1, 2).get(), &one));
    };
    const array whole = stored(iota(dim4(3, 2))), before = flat(whole);
    const array column = cut(whole, af_span, {1, 1, 1}), part = cut(column, {1, 2, 1}, af_span);
    add_two(part);
    add_two(part);
    EXPECT_TRUE(holds(part, {8, 9}));
    EXPECT_TRUE(holds(whole, {0, 1, 2, 3, 8, 9}));
    EXPECT_TRUE(holds(before, {0, 1, 2, 3, 4, 5}));

    const array top = cut(whole, {0, 1, 1}, {0, 0, 1}), values{1.F, 3.F}, at{0.5F, 1.F};
    af_array out = top.get();
    ASSERT_EQ(af_approx1_v2(&out, values.get(), at.get(), AF_INTERP_LINEAR, 0), AF_SUCCESS);
    add_two(cut(whole, {0, 2, 2}, {0, 0, 1}));
    add_two(whole(seq(2), 0));
    EXPECT_TRUE(holds(whole, {2, 3, 2, 3, 8, 9}));

    const array orphan = cut(range(3), {1, 2, 1}, af_span);
    add_two(orphan);
    EXPECT_TRUE(holds(orphan, {3, 4}));
}

namespace {

// They are made before the library's own statics, and so destroyed after them.
array global_stored, global_lazy;

void leave_arrays_behind() {
    global_stored = stored(range(100000));
    global_lazy = global_stored + sum(global_stored);
    setBackend(AF_BACKEND_CPU);
    std::exit(sum<int>(stored(range(4))));
}

}  // namespace

TEST_P(Backends, AGlobalArrayOutlivesAChangeOfBackendAndMain) {
    GTEST_FLAG_SET(death_test_style, "threadsafe");
    EXPECT_EXIT(leave_arrays_behind(), testing::ExitedWithCode(6), "");
}
