// What holds for every operation: a view equals its copy, fused equals unfused, and compiled equals
// interpreted. An operation joins with one PROPERTY line.
#pragma once

#include "harness/values.hpp"

namespace harness {

using Arrays = std::vector<af::array>;
using Shapes = std::vector<af::dim4>;

struct Property {
    Types types = all_types;
    int operands = 1;

    /// How far a compiler's maths functions may lie from the interpreter's.
    double ulps = 0;

    /// Whether it sums floats in no fixed order, and so needs inputs whose sums are exact.
    bool sums = false;

    /// By default, one awkward shape that later operands may broadcast to.
    Shapes (*shapes)(Random&) = nullptr;
};

using Operation = std::function<af::array(const Arrays&)>;

/// Each trial disguises the operands at random. The first on a quick backend tries every disguise.
void check_once(Random& random, const Property& property, const Operation& operation, int trial);

constexpr int trials = 4;

}  // namespace harness

#define CHECK_PROPERTY(count, result, ...)        \
    for (int trial = 0; trial < (count); ++trial) \
        if (sampled())                            \
    harness::check_once(                          \
        random, {__VA_ARGS__}, [](const harness::Arrays& x) { return af::array(result); }, trial)

/// `result` is an expression in the operands x[0], x[1] and so on. The rest sets a Property's
/// fields.
#define PROPERTY(name, result, ...)                                                            \
    TEST_P(Backends, Property##name) {                                                         \
        CHECK_PROPERTY(harness::trials*(harness::is_full_run() ? 3 : 1), result, __VA_ARGS__); \
    }
