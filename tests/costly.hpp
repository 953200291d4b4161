// Tests that need more kernels than a slow compiler or the interpreter can be given on every run.
#pragma once

#include "api/c/boundary.hpp"
#include "harness/property.hpp"

#define SKIP_ON_SLOW_BACKENDS()                                                               \
    if (GetParam() != "cpu" && !flashover::api::active_device().description.is_accelerator && \
        !harness::runs_every_test())                                                          \
    GTEST_SKIP() << "on this backend, only a longer run has time for it"

#define COSTLY_PROPERTY(name, result, ...)                                                   \
    TEST_P(Backends, Property##name) {                                                       \
        SKIP_ON_SLOW_BACKENDS();                                                             \
        for (int trial = 0; trial < harness::trials; ++trial)                                \
            harness::check_once(random, {__VA_ARGS__},                                       \
                                [](const harness::Arrays& x) { return af::array(result); }); \
    }
