// Chains of stages over images large enough for a GPU to walk down them in strips.
#include "api/c/boundary.hpp"
#include "harness/values.hpp"

#include <flashover.h>

using namespace af;
using namespace harness;

namespace {

bool has_subgroups() { return flashover::api::active_device().target.subgroup_threads > 0; }

/// Just enough for strips, whose last ones then overlap those before.
dim4 large(dim_t planes = 1) {
    const int64_t busy = flashover::api::active_device().target.busy_threads;
    return busy > 1 << 14 ? dim4(3004, 2999, planes) : dim4(236, 211, planes);
}

template <typename Pipeline>
void expect_strips(Pipeline pipeline) {
    const Meter meter;
    const array fused = stored(pipeline(std::identity()));
    EXPECT_EQ(meter.launches(), 2) << "the strips and the rim";
    EXPECT_TRUE(allTrue<bool>(fused == pipeline(stored)));
}

}  // namespace

TEST_P(Backends, StripsOfWindowsEqualSeparateSteps) {
    if (!has_subgroups()) GTEST_SKIP() << "this device has no subgroups";
    for (const dtype type : {f32, f64, c32}) {
        if (!sampled()) continue;
        const array x = stored(randu(large(), type)), taps = stored(randu(5, type)),
                    few = stored(randu(2, type));
        expect_strips([&](auto step) {
            array down, across;
            grad(down, across, x);
            const array product = step(step(down) * step(across)),
                        smooth = step(convolve(few, taps, step(down * down)));
            return step(convolve(taps, few, product)) - smooth * x;
        });
    }
}

TEST_P(Backends, StripsOfTimeStepsEqualSeparateSteps) {
    if (!has_subgroups()) GTEST_SKIP() << "this device has no subgroups";
    const array start = stored(randu(large(2)));
    auto inner = [&](int axis, int by) { return seq(1 + by, start.dims(axis) - 2 + by); };
    expect_strips([&](auto step) {
        array u = start;
        for (int turn = 0; turn < 5; ++turn) {
            auto near = [&](int i, int j) { return array(u(inner(0, i), inner(1, j), span)); };
            u(inner(0, 0), inner(1, 0), span) = near(-1, 0) * 0.5 + near(1, 1) - near(0, -1);
            u = step(u);
        }
        return u;
    });
}

TEST_P(Backends, StripsOfBytesEqualSeparateSteps) {
    if (!has_subgroups()) GTEST_SKIP() << "this device has no subgroups";
    const array start = stored(randu(large(), u8));
    const std::array<float, 9> weights{1, 1, 1, 1, 0, 1, 1, 3, 1};
    const array ring(3, 3, weights.data());
    // Four bytes share a word, unless a step, as here the last, has no such form.
    for (const bool divides : {false, true}) {
        expect_strips([&](auto step) {
            const array first = step(convolve2(start, ring));
            const array flags = step(((first < start) || first <= 20).as(u8));
            const array second = step(select(first > 99, convolve2(flags, ring), start - first));
            const array third = step(convolve2(step(convolve2(second, ring)), ring));
            return divides ? third / 3 : (third ^ (third == 7 || (first >= 128 && second)).as(u8));
        });
    }
}
