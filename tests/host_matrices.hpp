// Matrix algebra by plain loops, in double precision. Batches broadcast.
#pragma once

#include "api/c/boundary.hpp"
#include "harness/property.hpp"

namespace harness {

/// Whether there is time for the many kernels of a composite algorithm's rarer cases.
inline bool has_time() {
    const flashover::runtime::Device& device = flashover::api::active_device();
    return is_full_run() || device.description.is_accelerator || !device.target.has_thread_groups;
}

inline Types floating_types() { return has_time() ? Types{f32, c32, f64, c64, f16} : Types{f32}; }

inline Table operator*(const Table& a, const Table& b) {
    const af::dim4 dims(a.dims[0], b.dims[1], std::max(a.dims[2], b.dims[2]),
                        std::max(a.dims[3], b.dims[3]));
    EXPECT_EQ(a.dims[1], b.dims[0]);
    return {dims, c64, [&](const Place& at) {
                Complex total = 0;
                for (dim_t k = 0; k < a.dims[1]; ++k)
                    total += a[{at[0], k, at[2], at[3]}] * b[{k, at[1], at[2], at[3]}];
                return total;
            }};
}

inline Table transposed(const Table& a, bool conjugates = false) {
    return {af::dim4(a.dims[1], a.dims[0], a.dims[2], a.dims[3]), a.type, [&](const Place& at) {
                const Complex value = a[{at[1], at[0], at[2], at[3]}];
                return conjugates ? std::conj(value) : value;
            }};
}

inline Table adjoint(const Table& a) { return transposed(a, true); }

inline Table converted(const Table& a, af::dtype type) {
    return {a.dims, type,
            [&](const Place& at) { return type == c32 || type == c64 ? a[at] : a[at].real(); }};
}

/// Column by column.
inline Table matrix_of(dim_t rows, const std::vector<double>& values, af::dtype type = f32) {
    return {af::dim4(rows, std::ssize(values) / rows), type,
            [&](const Place& at) { return values[at[0] + rows * at[1]]; }};
}

/// Whether no element is further from its own than `tolerance` times the largest, or than that
/// times 1.
inline testing::AssertionResult near(const Table& actual, const Table& expected, double tolerance) {
    if (actual.dims != expected.dims)
        return testing::AssertionFailure()
               << "[" << actual.dims << "] is not [" << expected.dims << "]";
    double scale = 1;
    for (const Complex& value : expected.values) scale = std::max(scale, std::abs(value));
    for (size_t i = 0; i < actual.values.size(); ++i) {
        if (!(std::abs(actual.values[i] - expected.values[i]) <= tolerance * scale))
            return testing::AssertionFailure()
                   << "element " << i << " of [" << actual.dims << "] is " << actual.values[i]
                   << ", not " << expected.values[i];
    }
    return testing::AssertionSuccess();
}

}  // namespace harness

#define SKIP_IF_SLOW_TO_COMPILE()                       \
    if (GetParam() == "opencl" && !harness::has_time()) \
    GTEST_SKIP() << "its kernels are slow to compile here, so only a full run has it"
