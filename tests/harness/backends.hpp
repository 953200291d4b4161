// Runs one test body on every backend.
#pragma once

#include "runtime/device.hpp"

#include <gtest/gtest.h>

#include <af/arith.h>
#include <af/array.h>
#include <af/data.h>
#include <af/exception.h>
#include <flashover/runtime.h>
#include <random>

namespace harness {

/// `simulated_gpu` interprets the kernels made for CUDA, which checks their bounds and barriers,
/// and also compiles them if NVRTC is installed. It is no substitute for `cuda`.
class Backends : public testing::TestWithParam<std::string> {
protected:
    void SetUp() override;

    /// Whether to run this one of a test's many cases. Backends that are slow to compile take a
    /// sample, unless FLASHOVER_TEST_FULL is set.
    bool sampled();

    /// Seeded by the test's name, and by FLASHOVER_TEST_SEED if that is set.
    std::mt19937_64 random;

private:
    int cases_ = 0;
};

bool is_full_run();

/// Whether slow backends take the costly tests too, though perhaps only a sample of their cases.
bool runs_every_test();

/// A device that interprets what would be compiled for `target`.
flashover::runtime::Device& interpreter_for(const flashover::Target& target);

/// Makes another device the active one for a while.
class Using {
public:
    explicit Using(flashover::runtime::Device& device);
    Using(const Using&) = delete;
    Using& operator=(const Using&) = delete;
    ~Using();

private:
    flashover::runtime::Device& before_;
};

/// What the library has done since this was made.
class Meter {
public:
    Meter();
    dim_t launches() const { return af::getStatistics().launches - start_.launches; }
    dim_t kernels() const { return af::getStatistics().kernels - start_.kernels; }
    dim_t extra_bytes() const { return af::getStatistics().peak_bytes - start_.peak_bytes; }

private:
    flashover_statistics start_{};
};

}  // namespace harness

using harness::Backends;
