// Memory stays flat under a mixed load. FLASHOVER_TEST_LOAD_SECONDS=600 asks for the long form, in
// which every round brings new shapes and new kernels, so that the caches fill and must forget.
#include "api/c/boundary.hpp"
#include "harness/values.hpp"
#include "runtime/trace.hpp"

#include <malloc.h>

#include <arrayfire.h>
#include <chrono>
#include <fstream>
#include <thread>

using namespace af;
using namespace harness;

namespace {

/// The digits of `number` choose the operations, so each number is another kernel.
array chain(array x, uint64_t number) {
    for (; number > 0; number /= 3) x = number % 3 == 0 ? x * x : number % 3 == 1 ? 1 - x : sqrt(x);
    return stored(x);
}

/// `variety` chooses the shapes and eight kernels.
void run_round(uint64_t variety) {
    const dim_t rows = 20 + variety % 53, columns = 20 + variety / 53 % 47;
    setSeed(variety);
    array x;
    for (int kernel = 0; kernel < 8; ++kernel)
        x = chain(stored(randu(rows, columns)), 8 * variety + kernel);

    const array weights = exp(x - max(x, 0));
    EXPECT_NEAR(sum<float>(weights / sum(weights, 0)), columns, 0.01);
    EXPECT_EQ(sort(flat(x))(end).scalar<float>(), max<float>(x));
    EXPECT_EQ(where(x > 0.5).elements(), count<int>(x > 0.5));
    EXPECT_NEAR(real(fft2(x))(0).scalar<float>(), accum(flat(x))(end).scalar<float>(), 0.1);
    EXPECT_GE(min<float>(matmulTN(x, convolve2(x, constant(1, 3, 3)))), 0);
    EXPECT_EQ(sparseGetNNZ(sparse(x)), count<int>(x));
    EXPECT_THROW(x + x.rows(0, 5), exception);

    const array before = x.col(0);
    x.col(0) = 2;
    EXPECT_LE(max<float>(before), 1);
    EXPECT_NE(x.device<float>(), nullptr);
    x.unlock();
    flashover::runtime::Device& device = flashover::api::active_device();
    std::jthread([&] {
        flashover::api::set_active_device(device);
        EXPECT_EQ(max<float>(x), 2);
    }).join();
}

int64_t heap_bytes() {
    const struct mallinfo2 counts = mallinfo2();
    return static_cast<int64_t>(counts.uordblks + counts.hblkhd);
}

int64_t resident_bytes() {
    int64_t total = 0, resident = 0;
    std::ifstream("/proc/self/statm") >> total >> resident;
    return resident * sysconf(_SC_PAGE_SIZE);
}

}  // namespace

TEST_P(Backends, RepeatedWorkTakesNoMoreMemory) {
    if (GetParam() != "cpu" && !flashover::api::active_device().description.is_accelerator)
        GTEST_SKIP() << "too slow to compile or interpret";
    auto after = [](int rounds) {
        for (int round = 0; round < rounds; ++round) run_round(round % 2);
        af::sync();
        return std::pair(flashover::api::active_device().allocator.usage(), heap_bytes());
    };
    const auto [early, early_heap] = after(20);
    const auto [late, late_heap] = after(200);
    EXPECT_EQ(late.used_bytes, early.used_bytes);
    EXPECT_LE(late.held_bytes, early.held_bytes);
    // A driver's own use of the heap is not ours to count.
    if (GetParam() == "cpu") {
        EXPECT_LT(late_heap - early_heap, 16 << 10);
    }
}

TEST_P(Backends, EverChangingWorkLevelsOff) {
    const std::string seconds = flashover::runtime::environment("FLASHOVER_TEST_LOAD_SECONDS");
    if (seconds.empty()) GTEST_SKIP() << "set FLASHOVER_TEST_LOAD_SECONDS";
    using Clock = std::chrono::steady_clock;
    std::array<int64_t, 10> peaks{};
    uint64_t round = 0;
    for (const Meter meter; meter.kernels() < 2500;)
        run_round(++round);  // until the caches are full
    for (int64_t& peak : peaks) {
        const auto until = Clock::now() + std::chrono::milliseconds(100) * std::stoi(seconds);
        do {
            run_round(++round);
            peak = std::max(peak, resident_bytes());
        } while (Clock::now() < until);
        fmt::print("{} rounds: at most {} MiB resident, and {} MiB now on the heap\n", round,
                   peak >> 20, heap_bytes() >> 20);
    }
    EXPECT_LT(std::max(peaks[8], peaks[9]), std::max(peaks[2], peaks[3]) * 21 / 20);
}
