// Many threads on the same lazy arrays. `make test-threads` runs these under ThreadSanitizer, which
// sees inside kernels on `simulated_gpu`, where they are interpreted.
#include "api/c/boundary.hpp"
#include "harness/values.hpp"

#include <af/internal.h>
#include <arrayfire.h>
#include <flashover.h>
#include <barrier>
#include <thread>

using namespace af;
using namespace harness;

namespace {

constexpr int threads = 8, rows = 24, columns = 20, size = rows * columns;

/// Each round, `prepare` runs alone, and then every thread runs `work` with its own number.
void race(int rounds, const std::function<void()>& prepare, const std::function<void(int)>& work) {
    flashover::runtime::Device& device = flashover::api::active_device();
    std::barrier start(threads, [&]() noexcept { prepare(); });
    std::vector<std::jthread> all;
    for (int number = 0; number < threads; ++number) {
        all.emplace_back([&, number] {
            flashover::api::set_active_device(device);
            for (int round = 0; round < rounds * (is_full_run() ? 4 : 1); ++round) {
                start.arrive_and_wait();
                EXPECT_NO_THROW(work(number));
            }
        });
    }
}

/// Whether element i is `first + step * i`.
testing::AssertionResult counts(const array& x, double first, double step = 1) {
    std::vector<double> expected;
    for (int i = 0; i < x.elements(); ++i) expected.push_back(first + step * i);
    return holds(x, expected);
}

/// Each reads, in its own way, a matrix that holds 1, 2, 3 and so on.
const std::array<void (*)(const array&), 12> readers{
    [](const array& x) { EXPECT_TRUE(counts(x, 1)); },
    [](const array& x) { EXPECT_TRUE(counts(x * 2, 2, 2)); },
    [](const array& x) { EXPECT_EQ(sum<int>(x), size * (size + 1) / 2); },
    [](const array& x) { EXPECT_TRUE(counts(flip(flat(x), 0), size, -1)); },
    [](const array& x) { EXPECT_TRUE(counts(where(x > 7), 7)); },
    [](const array& x) { EXPECT_TRUE(counts(sort(flat(x)), 1)); },
    [](const array& x) { EXPECT_TRUE(counts(matmul(x, stored(identity(columns, columns))), 1)); },
    [](const array& x) { EXPECT_TRUE(matches(real(ifft(fft(x))), Table(x), 1e-3)); },
    [](const array& x) {
        array own = x;
        own(0) = 0;
        EXPECT_EQ(count<int>(own), size - 1);
    },
    [](const array& x) {
        // NOLINTNEXTLINE(performance-unnecessary-copy-initialization): device() changes the handle
        const array own = x;
        EXPECT_NE(own.device<float>(), nullptr);
        own.unlock();
        EXPECT_TRUE(counts(own, 1));
    },
    [](const array& x) {
        EXPECT_TRUE(refuses(AF_ERR_SIZE, {"af_moddims"}, [&] { moddims(x, 7, 7); }));
        deviceGC();
    },
    [](const array& x) { x.eval(); },
};

}  // namespace

TEST_P(Backends, ThreadsReadOneLazyArrayInEveryWay) {
    std::vector<void (*)(const array&)> chosen;
    const bool is_pocl_or_like = GetParam() == "opencl" || GetParam() == "oneapi";
    for (const auto& reader : readers)
        if (!is_pocl_or_like || sampled()) chosen.push_back(reader);
    array shared;
    std::array<size_t, threads> choices{};
    race(
        25,
        [&] {
            const array stored_part = stored(iota(dim4(rows, columns)));
            const array halfway = stored_part + 0.5;
            // Strides that descend make a stored array move when it is evaluated.
            shared = random() % 4 != 0 ? halfway + 0.5 : flip(stored(flip(stored_part + 1, 0)), 0);
            for (size_t& choice : choices) choice = random() % chosen.size();
        },
        [&](int number) { chosen[choices[number]](shared); });
}

TEST_P(Backends, ThreadsKeepTheirViewsWhileTheWholeIsWritten) {
    std::array<array, threads> parts;
    race(
        40,
        [&] {
            parts[0] = stored(iota(dim4(rows, columns)));
            for (int number = 1; number < threads; ++number) parts[number] = parts[0].col(number);
        },
        [&](int number) {
            array own = std::move(parts[number]);
            if (number == 0) {
                own.cols(1, threads) = 0;
                EXPECT_EQ(count<int>(own), size - threads * rows - 1);
                return;
            }
            if (number % 2 == 0) own(0) = number * rows;
            EXPECT_TRUE(counts(number % 3 == 0 ? own + 0 : own, number * rows));
        });
}

TEST_P(Backends, ThreadsExtendOneLongGraph) {
    array shared;
    race(
        2,
        [&] {
            shared = stored(range(rows));
            for (int step = 0; step < 200; ++step) shared += 1;
        },
        [&](int) {
            array own = shared;
            for (int step = 0; step < 100; ++step) own += 1;
            EXPECT_TRUE(counts(own, 300));
        });
}

TEST_P(Backends, ThreadsShareASparseMatrix) {
    if (GetParam() == "opencl" && !runs_every_test())
        GTEST_SKIP() << "its kernels are slow to compile";
    array matrix;
    race(
        4, [&] { matrix = sparse(identity(rows, rows) * 2); },
        [&](int number) {
            const matProp use = number % 2 == 0 ? AF_MAT_NONE : AF_MAT_TRANS;
            EXPECT_TRUE(counts(matmul(matrix, range(rows), use), 0, 2));
        });
}

TEST_P(Backends, ThreadsDrawDifferentRandomNumbers) {
    std::mutex mutex;
    std::vector<unsigned long long> drawn;
    race(
        10, [] {},
        [&](int) {
            const auto number = randu(1, u64).scalar<unsigned long long>();
            const std::lock_guard lock(mutex);
            drawn.push_back(number);
        });
    std::ranges::sort(drawn);
    EXPECT_EQ(std::ranges::adjacent_find(drawn), drawn.end());
}

TEST(Threads, ShareThePoolWhileItsSizeChanges) {
    setBackend(AF_BACKEND_CPU);
    constexpr int length = 1 << 18;
    array shared;
    race(
        3, [&] { shared = length - range(dim4(length), 0, s32); },
        [&](int number) {
            setThreadCount(1 + number % 4);
            std::vector<int> values(length);
            (number % 2 == 0 ? sort(shared) : accum(shared * 0 + 1)).host(values.data());
            EXPECT_TRUE(std::ranges::is_sorted(values) && values.back() == length);
        });
    setThreadCount(0);
}

// An allocation is a moment in the middle of an evaluation, at which a rival can be made to finish.
TEST(Threads, TheSlowerOfTwoEvaluationsLeavesTheAddressAlone) {
    setBackend(AF_BACKEND_CPU);
    flashover::runtime::Allocator& allocator = flashover::api::active_device().allocator;
    const array x = range(4) + 1;
    float* address = nullptr;

    struct Interrupter final : flashover::runtime::Lender {
        flashover::runtime::Lender* real = nullptr;
        std::function<void()> rival;
        void* take(int64_t& bytes) override {
            std::jthread(rival).join();
            return real->take(bytes);
        }
        void give(void* buffer, int64_t bytes) override { real->give(buffer, bytes); }
        void collect() override {}
    };
    static Interrupter interrupter;
    interrupter.real = &allocator;
    interrupter.rival = [&] {
        allocator.manager = nullptr;
        address = static_cast<float*>(getRawPtr(x));
    };
    allocator.manager = &interrupter;
    x.eval();
    ASSERT_EQ(getRawPtr(x), address);
    address[0] = 9;
    EXPECT_TRUE(holds(x, {9, 2, 3, 4}));
}

/// LLVM is not instrumented, so the atomics that order its lazy globals cannot be seen.
extern "C" [[gnu::visibility("default")]] const char* __tsan_default_suppressions() {
    return "race:libLLVM";
}
