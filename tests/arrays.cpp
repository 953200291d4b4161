// Making, indexing and assigning arrays, and what sharing must not show.
#include "harness/values.hpp"
#include "ops/elementwise/elementwise.hpp"
#include "ops/reduce/reduce.hpp"
#include "ops/shape/shape.hpp"

#include "api/c/boundary.hpp"
#include "plan/host.hpp"

#include <flashover.h>
#include <numeric>
#include <thread>

using namespace af;
using namespace harness;

TEST_P(Backends, EveryTypeGoesThereAndBack) {
    for (dtype type : all_types) {
        const Table table = Table::random(random, dim4(5, 3, 2), type);
        EXPECT_TRUE(matches(table.upload(), table));
        if (!sampled()) continue;
        EXPECT_TRUE(matches(constant(1, dim4(3, 2), type),
                            Table(dim4(3, 2), type, [](const Place&) { return 1; })));
        for (int disguise = 0; disguise < static_cast<int>(Disguise::Count); ++disguise)
            EXPECT_TRUE(matches(disguised(table, Disguise(disguise)), table)) << disguise;
    }
    EXPECT_EQ(constant(INT64_MAX - 1LL, 2).scalar<long long>(), INT64_MAX - 1);
    EXPECT_EQ(constant(cfloat(1, -2), 2).scalar<cfloat>().imag, -2);
}

TEST_P(Backends, ArraysThatCount) {
    EXPECT_TRUE(holds(range(dim4(2, 3), 1), {0, 0, 1, 1, 2, 2}));
    EXPECT_TRUE(holds(iota(dim4(2, 2), dim4(2, 1), s32), {0, 1, 0, 1, 2, 3, 2, 3}));
    EXPECT_TRUE(holds(array(seq(5, 1, -2)), {5, 3, 1}));
}

TEST_P(Backends, Rearranging) {
    const Table table = Table::random(random, dim4(37, 18, 3, 2), f32);
    const array x = table.upload();
    auto expect = [&](const array& actual, const dim4& dims, Place (*source)(const Place&)) {
        EXPECT_TRUE(
            matches(actual, Table(dims, f32, [&](const Place& at) { return table[source(at)]; })));
    };
    expect(x.T(), dim4(18, 37, 3, 2), [](const Place& at) {
        return Place{at[1], at[0], at[2], at[3]};
    });
    expect(reorder(x, 2, 0, 1), dim4(3, 37, 18, 2), [](const Place& at) {
        return Place{at[1], at[2], at[0], at[3]};
    });
    expect(flip(x, 1), x.dims(), [](const Place& at) {
        return Place{at[0], 17 - at[1], at[2], at[3]};
    });
    expect(tile(x, 2, 3), dim4(74, 54, 3, 2), [](const Place& at) {
        return Place{at[0] % 37, at[1] % 18, at[2], at[3]};
    });
    expect(moddims(x.T() + 0, 666, 6), dim4(666, 6), [](const Place& at) {
        return Place{at[0] / 18, at[0] % 18, at[1] % 3, at[1] / 3};
    });
    expect(x(seq(end, 0, -3), seq(1, 4), 2, span), dim4(13, 4, 1, 2), [](const Place& at) {
        return Place{36 - 3 * at[0], at[1] + 1, 2, at[3]};
    });
}

TEST_P(Backends, OneIndexIsLinear) {
    const array matrix = iota(dim4(3, 4)), row = range(dim4(1, 10), 1);
    EXPECT_TRUE(holds(matrix(seq(2, 8, 3)), {2, 5, 8}));
    EXPECT_EQ(matrix(span).dims(), dim4(12));
    EXPECT_EQ(row(seq(0, 9, 2)).dims(), dim4(1, 5));
    EXPECT_TRUE(holds(row(seq(4, 4, -1)), {4}));
    EXPECT_TRUE(holds(lookup(row, array{-1, -3, 10, 12, 4}), {0, 2, 9, 7, 4}));
}

TEST_P(Backends, WritingToAPartLeavesItsSourceAlone) {
    const array source = stored(iota(dim4(3, 4)));
    array part = source.rows(1, 2);
    part(0, 0) = 7;
    EXPECT_TRUE(holds(part, {7, 2, 4, 5, 7, 8, 10, 11}));
    EXPECT_TRUE(same(source, iota(dim4(3, 4))));

    array a = stored(range(3));
    const array b = a, pending = a + 1, head = a(seq(2));
    const std::array<float, 2> values{8, 9};
    a.write(values.data(), sizeof values);
    EXPECT_TRUE(holds(a, {8, 9, 2}));
    EXPECT_TRUE(holds(b, {0, 1, 2}));
    EXPECT_TRUE(holds(pending, {1, 2, 3}));
    EXPECT_TRUE(holds(head, {0, 1}));
}

TEST_P(Backends, AnOverlappingAssignmentReadsTheOldValues) {
    array cube = stored(iota(dim4(2, 2, 2)));
    cube.row(0) = cube.row(1);
    EXPECT_TRUE(holds(cube, {1, 1, 3, 3, 5, 5, 7, 7}));

    array line = stored(range(6));
    const array kept = line(seq(2, 3));
    line(seq(1, 3)) = line(seq(0, 2));
    line(seq(end, 0, -1)) = line;
    EXPECT_TRUE(holds(line, {5, 4, 2, 1, 0, 0}));
    EXPECT_TRUE(holds(kept, {2, 3}));

    array stretched = tile(stored(range(2)), 1, 3);
    stretched(0, 1) = 9;
    stretched.col(2).row(1) += 4;
    stretched(seq(0, 1)) = range(dim4(1, 2), 1) + 6;
    EXPECT_TRUE(holds(stretched, {6, 7, 9, 1, 0, 5}));
}

TEST_P(Backends, WritingAColumnCostsAColumn) {
    array matrix = stored(constant(1, 128, 40));
    const Meter meter;
    for (int column = 1; column < 40; ++column) matrix.col(column) = matrix.col(column - 1) + 1;
    matrix.row(3) *= 2;
    const float one = 1;
    matrix.write(&one, sizeof one);
    matrix(5) = 0;
    EXPECT_LE(meter.extra_bytes(), 2 * 128 * 4);
    EXPECT_LE(meter.kernels(), 7);
    EXPECT_TRUE(matches(matrix, Table(matrix.dims(), f32, [](const Place& at) {
                            return at == Place{5} ? 0 : (at[1] + 1) * (at[0] == 3 ? 2 : 1);
                        })));
}

TEST_P(Backends, EmptyArrays) {
    const array nothing, wide(0, 3);
    nothing.host(nullptr);
    EXPECT_EQ((wide + 1).dims(), dim4(0));
    EXPECT_EQ(sum(wide).dims(), dim4(0, 3));
    EXPECT_EQ(sum<float>(nothing), 0);
    EXPECT_EQ(product<float>(nothing), 1);
    EXPECT_TRUE(allTrue<bool>(nothing));
    EXPECT_TRUE(holds(matmul(wide.T(), array(0, 1)), {0, 0, 0}));
    array x = range(2);
    x(0) = nothing;
    EXPECT_TRUE(holds(convolve(x, nothing), {0, 1}));
}

TEST_P(Backends, Printing) {
    auto text_of = [](const array& x, int precision) {
        const std::unique_ptr<const char, decltype(&freeHost)> text(
            toString("100% {}", x, precision), freeHost);
        return std::string(text.get());
    };
    EXPECT_EQ(text_of(iota(dim4(2, 2)), 1),
              "100% {}\n[2 2 1 1]\n    0.0     2.0 \n    1.0     3.0 \n\n");
    EXPECT_EQ(text_of(array{INT64_MIN + 1LL}, 0), "100% {}\n[1 1 1 1]\n-9223372036854775807 \n");
    EXPECT_EQ(text_of(array(), 4), "100% {}\n[0 1 1 1]\n<empty>\n");
}

TEST_P(Backends, TheCoreHasAnyRank) {
    using namespace flashover;
    const Shape shape{2, 3, 1, 2, 3, 2, 2};
    const Array counted = ops::flat_index(api::active_device(), shape);
    const Array sums = ops::sum(ops::permute(counted, {6, 5, 4, 3, 2, 1, 0}), {0, 2, 3, 5, 6});
    EXPECT_EQ(sums.shape(), (Shape{1, 2, 1, 1, 1, 1, 1}));
    std::array<int, 2> found{}, expected{};
    plan::to_host(sums, found.data());
    for (int flat = 0; flat < 144; ++flat) expected[flat / 36 % 2] += flat;
    EXPECT_EQ(found, expected);
}

TEST_P(Backends, ThreadsShareALazyArray) {
    const array shared = sqrt(range(3000)) + 1;
    const Table expected(stored(sqrt(range(3000)) + 1));
    flashover::runtime::Device& device = flashover::api::active_device();
    std::vector<std::jthread> threads;
    for (int number = 0; number < 16; ++number) {
        threads.emplace_back([&, number] {
            flashover::api::set_active_device(device);
            array own = shared;
            own(number) = 0;
            EXPECT_TRUE(matches(shared * 1, expected));
            EXPECT_EQ(count<int>(own), 2999);
        });
    }
}
