// ArrayFire's conventions for reductions and statistics.
#pragma once

#include "api/c/boundary.hpp"
#include "plan/host.hpp"

namespace flashover::api {

inline Axes every_axis() { return {0, 1, 2, 3}; }

/// Refuses an axis that no array has.
int to_axis(dim_t axis);

/// In the type of its sums: small integers as 32 bits, and f16 as f32.
Array widened(const Array& x);

/// 1 for each element that is not zero, as `type`.
Array truths(const Array& x, DType type);

Array without_nan(const Array& x, double replacement);

/// The result along an axis of an empty array, which keeps its shape.
Array empty_like(const Array& x, DType type);

/// Refuses more elements along the axes than a u32 can count.
void require_countable(const Array& x, const Axes& axes);

/// Writes the one element of what `compute` returns. `imaginary` may be null.
template <typename Compute>
af_err give_number(const char* function, double* real, double* imaginary, Compute compute) {
    return guard(function, [&] {
        double& first = required(real);
        const std::complex<double> value = plan::first_element(compute()).value();
        first = value.real();
        if (imaginary != nullptr) *imaginary = value.imag();
    });
}

}  // namespace flashover::api
