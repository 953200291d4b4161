// Sizes where schedules change: many tiles, streaming stores and split folds.
#include "harness/values.hpp"

#include <flashover.h>

using namespace af;
using namespace harness;

TEST_P(Backends, LargeOutputs) {
    if (GetParam() == "simulated_gpu") GTEST_SKIP() << "too long to interpret";
    for (const int rows : {2048, 2051}) {
        const int columns = 1100;
        const array x = stored(iota(dim4(rows, columns)));
        auto expect = [&](const array& actual, const std::function<dim_t(dim_t, dim_t)>& value) {
            EXPECT_TRUE(matches(actual, Table(actual.dims(), f32,
                                              [&](const Place& at) {
                                                  return static_cast<double>(value(at[0], at[1]));
                                              })))
                << rows;
        };
        expect(x.T(), [&](dim_t i, dim_t j) { return j + i * rows; });
        expect(x.rows(1, end - 1) + 1, [&](dim_t i, dim_t j) { return i + 2 + j * rows; });
        expect(x - min(x, 0), [](dim_t i, dim_t) { return i; });
        expect(convolve2(x, array(dim4(3, 3), {0.F, 0.F, 0.F, 0.F, 0.F, 0.F, 0.F, 0.F, 1.F})),
               [&](dim_t i, dim_t j) { return i > 0 && j > 0 ? i - 1 + (j - 1) * rows : 0; });
        array framed = stored(constant(0, rows + 3, columns + 1));
        framed(seq(1, rows), seq(1, columns)) = x;
        expect(framed, [&](dim_t i, dim_t j) {
            return i > 0 && i <= rows && j > 0 ? i - 1 + (j - 1) * rows : 0;
        });
    }
}

// The interpreter checks the alignment that streaming needs.
TEST(Streaming, RowsMayStartAnywhere) {
    for (const int vector_bytes : {16, 32, 64}) {
        const Using device(interpreter_for({.vector_bytes = vector_bytes, .streaming_bytes = 1}));
        for (const dtype type : {u8, f32, c64}) {
            for (const int rows : {256, 2051}) {
                const Table table(dim4(rows, 9), type, [](const Place& at) {
                    return static_cast<double>(at[0] % 97 + at[1]);
                });
                const array x = disguised(table, Disguise::Pitched);
                array framed = stored(constant(0, rows + 5, 20, type));
                framed(seq(3, rows + 2), seq(1, 9)) = x;
                EXPECT_TRUE(matches(framed(seq(3, rows + 2), seq(1, 9)).copy(), table));
                EXPECT_TRUE(matches(stored(x.T()).T(), table));
                EXPECT_TRUE(matches(convolve1(x, array{0.F, 1.F, 0.F}), table));
            }
        }
    }
}
