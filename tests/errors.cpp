// Bad input is refused at the call, by name and with the values, and changes nothing.
#include "harness/values.hpp"

#include <flashover.h>

using namespace af;
using namespace harness;

TEST(Errors, NameTheFunctionAndTheValues) {
    const array x = constant(1, 3, 4);
    EXPECT_TRUE(refuses(AF_ERR_SIZE, {"af_add", "[3 4 1 1]", "[2 1 1 1]"}, [&] { x + range(2); }));
    EXPECT_TRUE(refuses(AF_ERR_SIZE, {"af_index", "axis 1", "4"}, [&] { x(0, 4).eval(); }));
    EXPECT_TRUE(refuses(AF_ERR_SIZE, {"af_index", "-4"}, [&] { x.row(-4).eval(); }));
    EXPECT_TRUE(
        refuses(AF_ERR_ARG, {"af_index", "nan"}, [&] { x(af_make_seq(NaN, 1, 1)).eval(); }));
    EXPECT_TRUE(refuses(AF_ERR_ARG, {"seq", "3", "1"}, [] { seq(3, 1); }));
    EXPECT_TRUE(refuses(AF_ERR_SIZE, {"af_moddims", "12", "[5 1 1 1]"}, [&] { moddims(x, 5); }));
    EXPECT_TRUE(refuses(AF_ERR_ARG, {"af_reorder", "1 1 2 3"}, [&] { reorder(x, 1); }));
    EXPECT_TRUE(refuses(AF_ERR_ARG, {"af_sum", "4"}, [&] { sum(x, 4); }));
    EXPECT_TRUE(refuses(AF_ERR_SIZE, {"af_min_all", "empty"}, [] { min<float>(array()); }));
    EXPECT_TRUE(refuses(AF_ERR_TYPE, {"af_bitand", "f32"}, [&] { x& x; }));
    EXPECT_TRUE(refuses(AF_ERR_TYPE, {"af_erf", "c32"}, [&] { erf(complex(x)); }));
    EXPECT_TRUE(refuses(AF_ERR_TYPE, {"af_cast", "c32", "f64"}, [&] { complex(x).as(f64); }));
    EXPECT_TRUE(refuses(AF_ERR_TYPE, {"af_randn", "s32"}, [] { randn(2, s32); }));
    EXPECT_TRUE(refuses(AF_ERR_TYPE, {"host", "int"}, [&] { x.host<int>(); }));
    EXPECT_TRUE(refuses(AF_ERR_SIZE, {"af_constant", "[-1 1 1 1]"}, [] { constant(0, -1); }));
    EXPECT_TRUE(refuses(AF_ERR_BATCH, {"af_convolve1", "[3 4 1 1]", "[2 3 1 1]"},
                        [&] { convolve1(x, constant(1, 2, 3)); }));
    EXPECT_TRUE(refuses(AF_ERR_SIZE, {"af_convolve2_sep", "vector"}, [&] { convolve(x, x, x); }));
    EXPECT_TRUE(refuses(AF_ERR_SIZE, {"af_matmul", "[3 4 1 1]"}, [&] { matmul(x, x); }));
    EXPECT_TRUE(refuses(AF_ERR_ARG, {"af_rgb2gray", "three"}, [&] { rgb2gray(x); }));
    EXPECT_TRUE(refuses(AF_ERR_SIZE, {"af_lookup", "nothing"}, [&] { lookup(array(), x, 0); }));
    EXPECT_TRUE(refuses(AF_ERR_DEVICE, {"af_set_device", "99"}, [] { setDevice(99); }));
    if ((getAvailableBackends() & AF_BACKEND_CUDA) == 0) {
        EXPECT_TRUE(refuses(AF_ERR_LOAD_LIB, {"af_set_backend", "CUDA"},
                            [] { setBackend(AF_BACKEND_CUDA); }));
    }
}

TEST(Errors, AFailedWriteChangesNothing) {
    array x = iota(dim4(2, 2));
    const std::array<float, 5> values{};
    EXPECT_TRUE(
        refuses(AF_ERR_SIZE, {"af_assign_seq", "[3 1 1 1]"}, [&] { x(seq(2)) = range(3); }));
    EXPECT_TRUE(refuses(AF_ERR_SIZE, {"af_write_array", "20"},
                        [&] { x.write(values.data(), sizeof values); }));
    EXPECT_TRUE(same(x, iota(dim4(2, 2))));
}

TEST(Errors, HandlesAreChecked) {
    const dim_t length = 2;
    af_array released = nullptr, live = nullptr, out = nullptr;
    ASSERT_EQ(af_constant(&released, 1, 1, &length, f32), AF_SUCCESS);
    ASSERT_EQ(af_release_array(released), AF_SUCCESS);
    ASSERT_EQ(af_constant(&live, 1, 1, &length, f32), AF_SUCCESS);
    for (af_array bad : {released, af_array{}, af_array{&out}})
        EXPECT_EQ(af_add(&out, live, bad, false), AF_ERR_ARG);
    EXPECT_EQ(af_release_array(released), AF_ERR_ARG);
    EXPECT_EQ(af_sqrt(nullptr, live), AF_ERR_ARG);
    EXPECT_EQ(af_constant(&out, 1, 1, nullptr, f32), AF_ERR_ARG);
    EXPECT_EQ(af_cast(&out, live, static_cast<af_dtype>(14)), AF_ERR_TYPE);
    EXPECT_EQ(out, nullptr);
    char* message = nullptr;
    af_get_last_error(&message, nullptr);
    EXPECT_STREQ(message, "af_cast: 14 is not an element type");
    af_free_host(message);
    EXPECT_EQ(af_release_array(live), AF_SUCCESS);
}

TEST(Errors, DevicesDoNotMix) {
    setBackend(AF_BACKEND_CPU);
    const array here = range(2);
    const Using other(interpreter_for({}));
    EXPECT_TRUE(refuses(AF_ERR_DEVICE, {"af_mul", "different devices"}, [&] { here* range(2); }));
}

TEST(Errors, AScalarJoinsItsArrayOnAnyDevice) {
    setBackend(AF_BACKEND_CPU);
    array x = range(3), n = range(dim4(3), 0, s32);
    const Using other(interpreter_for({}));
    EXPECT_TRUE(holds(clamp(2 * x + 1, 2, 4) - max(x, 1.0), {1, 2, 2}));
    EXPECT_TRUE(holds(pow(-n, 2) + pow(4 * n, 0.5) + (n == 1LL), {0, 4, 6}));
    x += 1;
    x(0) = 7;
    x(x < 7) *= 2;
    EXPECT_TRUE(holds(x, {7, 4, 6}));
    x = 5;
    EXPECT_TRUE(holds(x + n, {5, 6, 7}));
}

TEST_P(Backends, RunningOutOfMemoryLeavesTheLibraryWorking) {
    const array x = stored(range(3));
    EXPECT_TRUE(refuses(AF_ERR_NO_MEM, {"out of memory"},
                        [] { constant(1, 1000000000, 1000000000).eval(); }));
    const array huge = constant(1, 1000000, 1000000);
    EXPECT_TRUE(refuses(AF_ERR_NO_MEM, {"af_eval", "4000000000000 bytes"}, [&] { huge.eval(); }));
    EXPECT_TRUE(holds(x + huge(seq(3), 0), {1, 2, 3}));
}
