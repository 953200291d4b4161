// The library across `fork`, and while the process ends.
#include "api/c/boundary.hpp"
#include "harness/child.hpp"
#include "harness/values.hpp"
#include "runtime/disk_cache.hpp"

#include <arrayfire.h>
#include <flashover.h>
#include <latch>
#include <thread>

using namespace af;
using namespace harness;

namespace {

constexpr int side = 600;  // enough to wake the CPU's threads

/// A window over a stage, so its kernel needs scratch memory. The result is `step` times `x`.
array filtered(const array& x, float step) {
    return convolve2(sqrt(x) * step,
                     array(dim4(3, 3), {0.F, 0.F, 0.F, 0.F, 1.F, 0.F, 0.F, 0.F, 0.F}));
}

bool computes(const array& ones) {
    return sum<int>(stored(filtered(ones, 2))) == 2 * ones.elements();
}

/// Expects a new process, which has loaded no compiler or driver yet, to run `main` and end well.
void expect_clean_exit(const std::function<void()>& main) {
    GTEST_FLAG_SET(death_test_style, "threadsafe");
    auto run = [&] {
        alarm(300);
        main();
        std::exit(0);
    };
    EXPECT_EXIT(run(), testing::ExitedWithCode(0), "");
}

/// Its destructor runs after those of all that the library loads, as that of a user's global does.
struct Global {
    std::optional<array> held;
    std::function<bool(const array&)> at_exit;
    ~Global() {
        if (at_exit && !at_exit(*held)) std::_Exit(1);
    }
} global;

}  // namespace

TEST(Fork, BothSidesKeepComputingOnTheCpu) {
    setBackend(AF_BACKEND_CPU);
    setThreadCount(3);
    array ones = stored(constant(1, side, side));
    const array pending = ones + 1;
    EXPECT_TRUE(computes(ones));
    Child child([&] {
        EXPECT_TRUE(computes(ones));
        EXPECT_EQ(max<int>(pending * 7 % 5), 4);
        EXPECT_EQ(min<int>(matmul(ones, ones)), side);
        ones(0) = 5;
    });
    EXPECT_TRUE(child.passes());
    EXPECT_TRUE(computes(ones));
    setThreadCount(0);
}

TEST_P(Backends, ADriverRefusesAForkedChild) {
    if (GetParam() == "cpu" || GetParam() == "simulated_gpu") GTEST_SKIP() << "it has no driver";
    const array x = stored(range(10));
    Child child([&] {
        EXPECT_TRUE(refuses(AF_ERR_DRIVER, {"fork"}, [&] { x.scalar<float>(); }));
        setBackend(AF_BACKEND_CPU);
        EXPECT_EQ(sum<int>(range(10)), 45);
    });
    EXPECT_TRUE(child.passes());
    EXPECT_EQ(sum<int>(x), 45);
}

TEST_P(Backends, ExitLeavesWorkPendingAndGlobalsAlive) {
    expect_clean_exit([] {
        array x = stored(constant(1, 40, 40));
        for (int step = 0; step < 20; ++step) x = stored(x + 1);
        global.held = x * 2;
    });
}

TEST(Exit, AGlobalsDestructorMayCompute) {
    expect_clean_exit([] {
        setBackend(AF_BACKEND_CPU);
        global.held = stored(constant(1, side, side));
        if (computes(*global.held)) global.at_exit = computes;
    });
}

TEST(Exit, ANewKernelIsRefusedOnceTheCompilerHasGone) {
    expect_clean_exit([] {
        setBackend(AF_BACKEND_CPU);
        global.held = stored(constant(1, side, side));
        global.at_exit = [](const array& ones) -> bool {
            return refuses(AF_ERR_LOAD_LIB, {"exiting"}, [&] { computes(ones); });
        };
    });
}

TEST(Exit, OtherThreadsMayStillBeAtWork) {
    expect_clean_exit([] {
        flashover::runtime::set_cache_directory("", true);
        static std::latch started(3);
        for (const dtype type : {f32, f64, s32}) {
            std::thread([type] {
                setBackend(AF_BACKEND_CPU);
                for (array x = range(dim4(side, side), 0, type);; x = x * x + 1) {
                    stored(x.copy());
                    if (thread_local bool has_started = false; !std::exchange(has_started, true))
                        started.count_down();
                }
            }).detach();
        }
        started.wait();
        // Holds the process open after the destructors of what the library loaded have run.
        global.held = array();
        global.at_exit = [](const array&) { return usleep(100000) == 0; };
    });
}
