// Moments are summed about an estimate of the mean, and then corrected for its error. The sums
// are siblings, so they share one pass over the data.
#include "ops/reduce/moments.hpp"

#include "base/error.hpp"
#include "ops/elementwise/elementwise.hpp"
#include "ops/reduce/reduce.hpp"
#include "ops/shape/shape.hpp"
#include "plan/views.hpp"

#include <cmath>

namespace flashover::ops {
namespace {

/// In double precision, where the device has it. Squares of evenly spaced data all round the same
/// way, so that their errors pile up instead of cancelling.
Array wide(const Array& x) {
    if (!x.device().target.has_doubles) return x;
    return cast(x, is_complex(x.type()) ? DType::C64 : DType::F64);
}

/// The mean of a sixteenth of the elements lies within four standard deviations of the true one,
/// whatever the data, so the correction cancels at most four bits.
Array deviations(const Array& x, const Axes& axes) {
    constexpr int64_t share = 16, worth_sampling = 1 << 16;
    // The slowest axis that is long enough, so that the sample is contiguous.
    int cut = -1;
    for (int axis : axes) {
        check_axis(axis, x.rank());
        if (x.extent(axis) >= 4 * share) cut = std::max(cut, axis);
    }
    if (cut < 0 || x.elements() < worth_sampling) return wide(subtract(x, mean(x, axes)));
    const Array sample = slice_along(x, cut, {0, divide_up(x.extent(cut), share)});
    return wide(subtract(x, mean(sample, axes)));
}

Array count_like(const Array& x, const Axes& axes) {
    double count = 1;
    for (int axis : axes) count *= static_cast<double>(x.extent(axis));
    return plan::constant(x.device(), Number(real_type(x.type()), count));
}

/// The real part of `a` times the conjugate of `b`.
Array inner(const Array& a, const Array& b) {
    static constexpr ir::Function inner_product{
        "inner_product", 1, [](ir::Elements in, DType type) {
            const ir::Value real = in[0].real * in[1].real;
            return ir::Element::of(
                type, is_complex(in[0].type) ? real + in[0].imaginary * in[1].imaginary : real);
        }};
    return combine(inner_product, real_type(a.type()), {a, b});
}

Array scaled(const Array& x, const Array& factor) { return multiply(x, cast(factor, x.type())); }

/// The sum of products about the true means, from the sums about the estimates.
Array centred(const Array& products, const Array& first, const Array& second, const Array& count) {
    return subtract(products, inner(first, divide(second, cast(count, second.type()))));
}

Array products_about_means(const Array& x, const Array& y, const Axes& axes) {
    return centred(sum(inner(x, y), axes), sum(x, axes), sum(y, axes), count_like(x, axes));
}

/// Unlike maximum(), it keeps NaN.
Array at_least(const Array& x, double low) {
    return select(less(x, like(x, low)), like(x, low), x);
}

Array averaged(const Array& total, const Array& count, double correction) {
    const Array freedom = subtract(count, like(count, correction));
    return divide(total, select(less(like(count, 0), freedom), freedom, like(count, NAN)));
}

Array squares_about_mean(const Array& deviation, const Axes& axes) {
    return at_least(products_about_means(deviation, deviation, axes), 0);
}

Array spread_over(const Array& weights, const Array& x) {
    if (broadcast_shapes(x.shape(), weights.shape()) != x.shape())
        fail(Cause::Argument, "weights of shape {} do not fit the shape {}",
             to_string(weights.shape()), to_string(x.shape()));
    return plan::broadcast(weights, x.shape());
}

void check_paired(const Array& x, const Array& y) {
    require_real(x);
    require_real(y);
    if (x.shape() != y.shape())
        fail(Cause::Argument, "the shapes {} and {} differ", to_string(x.shape()),
             to_string(y.shape()));
}

}  // namespace

Array weighted_mean(const Array& x, const Array& weights, const Axes& axes) {
    const Array each = spread_over(weights, x);
    return divide(sum(scaled(x, each), axes), cast(sum(each, axes), x.type()));
}

Array variance(const Array& x, const Axes& axes, double correction) {
    const Array squares = squares_about_mean(deviations(x, axes), axes);
    return cast(averaged(squares, wide(count_like(x, axes)), correction), real_type(x.type()));
}

Array weighted_variance(const Array& x, const Array& weights, const Axes& axes, double correction) {
    // A part of the array might carry no weight, so the estimate comes from all of it.
    const Array each = wide(spread_over(weights, x));
    const Array deviation = wide(subtract(x, weighted_mean(x, weights, axes)));
    const Array pull = scaled(deviation, each), total = sum(pull, axes), count = sum(each, axes);
    const Array squares = centred(sum(inner(pull, deviation), axes), total, total, count);
    return cast(averaged(at_least(squares, 0), count, correction), real_type(x.type()));
}

Array covariance(const Array& x, const Array& y, const Axes& axes, double correction,
                 const Axes& pooled) {
    check_paired(x, y);
    Axes shared = axes;
    std::ranges::copy_if(pooled, std::back_inserter(shared),
                         [&](int axis) { return x.extent(axis) > 1; });
    const Array first = deviations(x, shared), second = deviations(y, shared);
    auto exact = [&](const Array& deviation) {
        return subtract(deviation, mean(deviation, shared));
    };
    const Array products = shared == axes ? products_about_means(first, second, axes)
                                          : sum(inner(exact(first), exact(second)), axes);
    return cast(averaged(products, wide(count_like(x, axes)), correction), x.type());
}

Array correlation(const Array& x, const Array& y, const Axes& axes) {
    check_paired(x, y);
    const Array first = deviations(x, axes), second = deviations(y, axes);
    auto norm = [&](const Array& deviation) {
        return call(ir::Maths::Sqrt, squares_about_mean(deviation, axes));
    };
    const Array products = products_about_means(first, second, axes);
    const Array ratio = cast(divide(products, multiply(norm(first), norm(second))), x.type());
    // Rounding must not carry it past either end.
    return select(less(like(ratio, 1), ratio), like(ratio, 1), at_least(ratio, -1));
}

}  // namespace flashover::ops
