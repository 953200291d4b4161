// Tests that need more kernels than a slow compiler or the interpreter can be given on every run.
#pragma once

#include "api/c/boundary.hpp"
#include "harness/property.hpp"

#define SKIP_ON_SLOW_BACKENDS()                                                               \
    if (GetParam() != "cpu" && !flashover::api::active_device().description.is_accelerator && \
        !harness::runs_every_test())                                                          \
    GTEST_SKIP() << "on this backend, only a longer run has time for it"

#define COSTLY_PROPERTY(name, result, ...)                    \
    TEST_P(Backends, Property##name) {                        \
        SKIP_ON_SLOW_BACKENDS();                              \
        CHECK_PROPERTY(harness::trials, result, __VA_ARGS__); \
    }
