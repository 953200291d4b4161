#include "ops/linear/norm.hpp"

#include "base/error.hpp"
#include "ops/elementwise/elementwise.hpp"
#include "ops/linear/spectra.hpp"
#include "ops/reduce/reduce.hpp"

#include <cmath>

namespace flashover::ops {

Array vector_norm(const Array& x, const Axes& axes, double order) {
    if (std::isnan(order)) fail(Cause::Argument, "the order of a norm cannot be NaN");
    const Array values = widened(x);
    if (order == 2)
        return call(ir::Maths::Sqrt, sum(real_part(multiply(values, conjugate(values))), axes));
    const Array sizes = absolute(values);
    if (order == 1 || x.is_empty()) return sum(sizes, axes);
    if (order == 0 || std::isinf(order)) {
        const Array found = order == 0  ? sum(cast(cast(sizes, DType::B8), sizes.type()), axes)
                            : order > 0 ? greatest(sizes, axes)
                                        : least(sizes, axes);
        return nan_unless(logical_not(any(is_nan(sizes), axes)), found);
    }
    return power(sum(power(sizes, like(sizes, order)), axes), like(sizes, 1 / order));
}

Array spectral_norm(const Array& x) {
    return corner(svd(floating_matrices(x), Vectors::None).values, 1, 1);
}

}  // namespace flashover::ops
