// Joins, borders, rotations, diagonals and triangles.
#include "harness/property.hpp"
#include "ops/shape/assemble.hpp"

#include "api/c/boundary.hpp"

#include <af/algorithm.h>

using namespace af;
using namespace harness;

namespace {

Table joined(const std::vector<Table>& parts, int axis) {
    dim4 dims = parts[0].dims;
    for (const Table& part : std::span(parts).subspan(1)) dims[axis] += part.dims[axis];
    return {dims, parts[0].type, [&](Place at) {
                auto part = parts.begin();
                for (; at[axis] >= part->dims[axis]; ++part) at[axis] -= part->dims[axis];
                return (*part)[at];
            }};
}

Table padded(const Table& x, const dim4& before, const dim4& after, borderType border) {
    return {x.dims + before + after, x.type, [&](Place at) -> Complex {
                for (int axis = 0; axis < 4; ++axis) {
                    const dim_t length = x.dims[axis];
                    dim_t& i = at[axis];
                    for (i -= before[axis]; i < 0 || i >= length;) {
                        if (border == AF_PAD_ZERO) return 0;
                        if (border == AF_PAD_CLAMP_TO_EDGE) i = i < 0 ? 0 : length - 1;
                        if (border == AF_PAD_PERIODIC) i += i < 0 ? length : -length;
                        if (border == AF_PAD_SYM) i = i < 0 ? -1 - i : 2 * length - 1 - i;
                    }
                }
                return x[at];
            }};
}

array replaced(array x, const array& keep, const array& otherwise) {
    replace(x, keep, otherwise);
    return x;
}

Shapes few_columns(Random& random) { return {dim4(between(random, 1, 40), between(random, 1, 3))}; }

}  // namespace

TEST_P(Backends, JoinsAlongEveryAxis) {
    for (const dim4& shape : {dim4(5, 3, 2, 2), dim4(1, 1), dim4(130, 70)}) {
        for (int axis = 0; axis < 4; ++axis) {
            for (unsigned count : {2, 3, 7}) {
                if (!sampled()) continue;
                const dtype type = pick(random, all_types);
                std::vector<Table> tables;
                Arrays parts;
                std::vector<af_array> handles;
                for (dim4 dims = shape; tables.size() < count; dims[axis] = between(random, 1, 3)) {
                    parts.push_back(
                        tables.emplace_back(Table::random(random, dims, type)).upload());
                    handles.push_back(parts.back().get());
                }
                af_array out = nullptr;
                ASSERT_EQ(af_join_many(&out, axis, count, handles.data()), AF_SUCCESS);
                EXPECT_TRUE(matches(array(out), joined(tables, axis)))
                    << count << " of " << shape << " along " << axis;
            }
        }
    }
}

TEST(Assembly, AJoinLeavesOutEmptyArraysAndFuses) {
    const array x = stored(range(dim4(2, 2))), y = stored(constant(5, 2));
    EXPECT_TRUE(holds(join(0, array(), y, array(0, 7), y), {5, 5, 5, 5}));
    EXPECT_TRUE(join(1, array(), array()).isempty());
    const Meter meter;
    EXPECT_TRUE(holds(join(1, x + 1, y, x) * 2, {2, 4, 2, 4, 10, 10, 0, 2, 0, 2}));
    EXPECT_EQ(meter.launches(), 1);

    array grown;
    for (int i = 0; i < 6; ++i) grown = join(0, grown, y + i);
    EXPECT_EQ(sum<float>(grown), 90);
}

TEST_P(Backends, PadsWithEveryBorder) {
    const std::array<std::array<dim4, 3>, 4> cases{{
        {dim4(5, 3, 2, 2), dim4(2, 0, 1, 1), dim4(1, 2, 0, 2)},
        {dim4(3, 1), dim4(11, 2, 0, 0), dim4(8, 0, 0, 0)},
        {dim4(150, 120), dim4(2, 1, 0, 0), dim4(1, 3, 0, 0)},
        {dim4(4, 4), dim4(0, 0, 0, 0), dim4(0, 0, 0, 0)},
    }};
    for (const auto& [dims, before, after] : cases) {
        for (borderType border : {AF_PAD_ZERO, AF_PAD_SYM, AF_PAD_CLAMP_TO_EDGE, AF_PAD_PERIODIC}) {
            if (!sampled()) continue;
            const Table x = Table::random(random, dims, pick(random, all_types));
            EXPECT_TRUE(
                matches(pad(x.upload(), before, after, border), padded(x, before, after, border)))
                << dims << ", border " << border;
        }
    }
}

TEST(Assembly, AMirroredBorderOfAnyWidthSkipsTheEdge) {
    using namespace flashover;
    auto mirrored = [](int64_t before, int64_t after) {
        const array x = range(3);
        return array(
            api::make_handle(ops::pad(api::get(x.get()), {before}, {after}, ops::Edge::Mirror)));
    };
    EXPECT_TRUE(holds(mirrored(2, 1), {2, 1, 0, 1, 2, 1}));
    EXPECT_TRUE(holds(mirrored(5, 3), {1, 0, 1, 2, 1, 0, 1, 2, 1, 0, 1}));
}

TEST_P(Backends, ShiftsWrapRound) {
    EXPECT_TRUE(holds(shift(range(dim4(1, 5), 1), 0, 1), {4, 0, 1, 2, 3}));
    EXPECT_TRUE(shift(array(), 1).isempty());
    for (const dim4& dims : {dim4(7, 3, 2, 2), dim4(150, 120), dim4(1, 20000)}) {
        for (std::array by : {std::array{1, -1, 0, 0}, {-2, 0, 1, 0}, {75, INT_MIN, 5, INT_MAX}}) {
            if (!sampled()) continue;
            const Table x = Table::random(random, dims, pick(random, all_types));
            const Table expected(dims, x.type, [&](Place at) {
                for (int axis = 0; axis < 4; ++axis)
                    at[axis] = ((at[axis] - by[axis]) % dims[axis] + dims[axis]) % dims[axis];
                return x[at];
            });
            EXPECT_TRUE(matches(shift(x.upload(), by[0], by[1], by[2], by[3]), expected)) << dims;
        }
    }
}

TEST_P(Backends, DiagonalsAndTriangles) {
    for (const dim4& dims : {dim4(5, 3, 2, 2), dim4(18, 37), dim4(1, 1), dim4(4)}) {
        if (!sampled()) continue;
        const Table x = Table::random(random, dims, pick(random, all_types));
        auto where = [&](auto value) {
            return Table(dims, x.type,
                         [&](const Place& at) -> Complex { return value(at[1] - at[0], x[at]); });
        };
        const array given = x.upload();
        EXPECT_TRUE(
            matches(identity(dims, x.type), where([](dim_t up, Complex) { return up == 0; })));
        EXPECT_TRUE(
            matches(lower(given), where([](dim_t up, Complex z) { return up <= 0 ? z : 0; })));
        EXPECT_TRUE(matches(upper(given, true),
                            where([](dim_t up, Complex z) { return up > 0 ? z : up == 0; })));
        for (int offset : {0, 2, -3, INT_MIN}) {
            const dim_t row = std::max(-dim_t{offset}, 0LL), column = std::max(offset, 0);
            const dim_t length = std::max(std::min(dims[0] - row, dims[1] - column), 0LL);
            EXPECT_TRUE(matches(diag(given, offset),
                                Table(dim4(length, 1, dims[2], dims[3]), x.type,
                                      [&](const Place& at) {
                                          return x[{at[0] + row, at[0] + column, at[2], at[3]}];
                                      })))
                << dims << " at " << offset;
        }
    }
    EXPECT_TRUE(holds(diag(array{1, 2}, 1, false), {0, 0, 0, 1, 0, 0, 0, 2, 0}));
    EXPECT_TRUE(holds(diag(array{1, 2}, -1, false), {0, 1, 0, 0, 0, 2, 0, 0, 0}));
    EXPECT_TRUE(same(diag(iota(dim4(2, 2)) + 1, 0, false),
                     array(dim4(2, 2, 2), {1.F, 0.F, 0.F, 2.F, 3.F, 0.F, 0.F, 4.F})));
}

TEST(Assembly, ReplaceChangesOnlyItsOwnArray) {
    array x = stored(range(4));
    const array before = x;
    replace(x, x < 2, -x);
    replace(x, x != 0, 9.0);
    EXPECT_TRUE(holds(x, {9, 1, -2, -3}));
    EXPECT_TRUE(holds(before, {0, 1, 2, 3}));
    array wide = constant(0, 1, s64);
    replace(wide, wide > 0, INT64_MAX - 1LL);
    EXPECT_EQ(wide.scalar<long long>(), INT64_MAX - 1);
}

TEST(Errors, OfJoinsAndBorders) {
    array x = constant(1, 3, 4);
    EXPECT_TRUE(
        refuses(AF_ERR_SIZE, {"af_join", "[3 4 1 1]", "[4 3 1 1]"}, [&] { join(0, x, x.T()); }));
    EXPECT_TRUE(refuses(AF_ERR_ARG, {"af_join", "f32", "s32"}, [&] { join(0, x, x.as(s32)); }));
    EXPECT_TRUE(refuses(AF_ERR_ARG, {"af_join", "4"}, [&] { join(4, x, x); }));
    EXPECT_TRUE(refuses(AF_ERR_SIZE, {"af_pad", "-1"}, [&] { pad(x, -1, 0, AF_PAD_ZERO); }));
    EXPECT_TRUE(
        refuses(AF_ERR_NO_MEM, {"af_pad"}, [&] { pad(x, INT64_MAX, INT64_MAX, AF_PAD_SYM); }));
    EXPECT_TRUE(refuses(AF_ERR_SIZE, {"af_replace", "[3 4 2 1]"},
                        [&] { replace(x, constant(1, 3, 4, 2, b8), x); }));
}

PROPERTY(JoinFast, join(0, x[0], x[0].row(0), -x[0]))
PROPERTY(JoinSlow, join(1, x[0], x[0].col(end)))
PROPERTY(PadWithZeros, pad(x[0], dim4(2, 1, 0, 0), dim4(0, 3, 0, 1), AF_PAD_ZERO))
PROPERTY(PadSymmetrically, pad(x[0], dim4(2, 1, 0, 0), dim4(1, 1, 0, 0), AF_PAD_SYM))
PROPERTY(Shift, shift(x[0], 1, -2, 1))
PROPERTY(Triangles, lower(x[0]) + upper(x[0], true))
PROPERTY(Diagonal, diag(x[0]))
PROPERTY(DiagonalMatrix, diag(x[0], -2, false), .shapes = few_columns)
PROPERTY(Replace, replaced(x[0], x[1], x[2]), .operands = 3, .sums = true)
