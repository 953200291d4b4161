#include "ops/signal/fourier.hpp"

#include "base/error.hpp"
#include "ops/elementwise/elementwise.hpp"
#include "ops/shape/shape.hpp"
#include "ops/signal/stockham.hpp"
#include "plan/signal_library.hpp"

#include <bit>

namespace flashover::ops {
namespace {

/// `signal` is the shape of the side that is not a half spectrum.
runtime::Transform describe(const Shape& signal, int rank, DType type, Direction direction,
                            bool is_real) {
    runtime::Transform transform{complex_type(type), direction, is_real};
    for (int axis = 0; axis < count_of(signal); ++axis) {
        if (axis >= rank)
            transform.batch *= signal[axis];
        else if (signal[axis] > 1)
            transform.lengths.push_back(signal[axis]);
    }
    return transform;
}

std::optional<Array> complex_by_library(const Array& x, int rank, Direction direction) {
    return plan::transform_by_library(describe(x.shape(), rank, x.type(), direction, false),
                                      cast(x, complex_type(x.type())), x.shape());
}

Array along_axes(Array x, int first, int rank, Direction direction) {
    for (int axis = first; axis < rank; ++axis) x = fourier_along(x, axis, direction);
    return x;
}

/// The whole transform of a real array from its forward half, since X(-k) is the conjugate of X(k).
Array mirrored(const Array& half, int rank, int64_t length, Direction direction) {
    // The first two operands are a frequency along axis 0, and the last that the half holds.
    static constexpr ir::Function reflect{
        "reflect_frequency", 3, [](ir::Elements x, DType type) {
            const ir::Value index = x[2].real, moves = (x[0].real > x[1].real) & (index > 0);
            return ir::Element{type, select(moves, x[3].real - index, index)};
        }};
    Shape shape = half.shape();
    shape[0] = length;
    const DType type = elements(shape) <= INT32_MAX ? DType::S32 : DType::S64;
    auto number = [&](int64_t value) {
        return plan::constant(half.device(), Number::integer(type, value));
    };
    auto along = [&](int axis) {
        Shape line(shape.size(), 1);
        line[axis] = shape[axis];
        return cast(index_along(half.device(), line, axis), type);
    };
    const Array frequency = along(0), last = number(length / 2);
    Axes axes;
    SmallVector<Array> indices;
    for (int axis = 0; axis < std::min(rank, half.rank()); ++axis) {
        const Array index = along(axis), size = number(shape[axis]);
        axes.push_back(axis);
        indices.push_back(combine(reflect, type, {frequency, last, index, size}));
    }
    const Array values = plan::gather(half, axes, {indices.begin(), indices.end()}, shape);
    return select(
        direction == Direction::Forward ? less_equal(frequency, last) : less(last, frequency),
        values, conjugate(values));
}

}  // namespace

Array fourier(const Array& x, int rank, Direction direction, double scale) {
    // Half the work, once there is enough of it to pay for the mirroring.
    if (!is_complex(x.type()) && rank > 0 && x.extent(0) >= 16 && x.elements() >= 1 << 16)
        return mirrored(real_fourier(x, rank, scale), rank, x.extent(0), direction);
    const Array input = cast(x, complex_type(x.type()));
    const runtime::Transform transform = describe(x.shape(), rank, x.type(), direction, false);
    if (x.is_empty() || transform.lengths.empty()) return scaled(input, scale);
    const std::optional<Array> sums = complex_by_library(input, rank, direction);
    return scaled(sums ? *sums : along_axes(input, 0, rank, direction), scale);
}

Array real_fourier(const Array& x, int rank, double scale) {
    constexpr Direction forward = Direction::Forward;
    require_real(x);
    if (x.is_empty() || x.extent(0) == 1) return fourier(x, rank, forward, scale);
    const runtime::Transform transform = describe(x.shape(), rank, x.type(), forward, true);
    Shape shape = x.shape();
    shape[0] = shape[0] / 2 + 1;
    if (const std::optional<Array> sums =
            plan::transform_by_library(transform, cast(x, real_type(transform.type)), shape))
        return scaled(*sums, scale);
    // A library that has only complex transforms is still quicker than our passes over half.
    if (const std::optional<Array> sums = complex_by_library(x, rank, forward))
        return scaled(fit(*sums, {shape[0]}), scale);
    const Array half = fit(fourier_along(cast(x, transform.type), 0, forward), {shape[0]});
    return scaled(along_axes(half, 1, rank, forward), scale);
}

Array inverse_real_fourier(const Array& x, int rank, int64_t length, double scale) {
    constexpr Direction inverse = Direction::Inverse;
    if (!is_complex(x.type())) fail(Cause::Type, "a spectrum is complex, not {}", name(x.type()));
    if (x.is_empty()) return real_part(x);
    if (length < 1 || length / 2 + 1 != x.extent(0))
        fail(Cause::Size, "{} frequencies are not the half spectrum of {} elements", x.extent(0),
             length);
    if (length == 1) return real_part(fourier(x, rank, inverse, scale));
    Shape shape = x.shape();
    shape[0] = length;
    // The library works on a copy, which can be scaled for nothing.
    const Array input = scaled(x, scale);
    if (const std::optional<Array> sums = plan::transform_by_library(
            describe(shape, rank, x.type(), inverse, true), input, shape))
        return *sums;
    if (const std::optional<Array> sums =
            complex_by_library(mirrored(input, rank, length, Direction::Forward), rank, inverse))
        return real_part(*sums);
    return real_part(fourier_along(
        mirrored(along_axes(input, 1, rank, inverse), 1, length, Direction::Forward), 0, inverse));
}

Array scaled(const Array& x, double scale) {
    static constexpr ir::Function scaling{
        "scale", 1, [](ir::Elements in, DType) {
            return in[0].each([&](ir::Value part) { return part * in[1].real; });
        }};
    if (scale == 1) return x;
    const Array factor = plan::constant(x.device(), Number(real_type(x.type()), scale));
    return combine(scaling, x.type(), {x, factor});
}

Array fit(const Array& x, const Shape& lengths) {
    check_shape(lengths);
    Slices kept;
    Shape after;
    for (int axis = 0; axis < count_of(lengths); ++axis) {
        kept.push_back({0, std::min(lengths[axis], x.extent(axis))});
        after.push_back(lengths[axis] - kept.back().count);
    }
    const bool cuts = !std::ranges::equal(
        kept, std::span(x.shape().data(), std::min(kept.size(), x.shape().size())), {},
        &Slice::count);
    const Array part = cuts ? slice(x, kept) : x;
    const Shape none(after.size());
    return after == none ? part : plan::pad(part, none, after, Border::Zero);
}

int64_t fast_length(int64_t least) {
    // Few odd factors keep both the libraries' best kernels and our number of kernels in reach.
    int64_t best = INT64_MAX;
    for (int64_t odd : {1, 3, 5, 9, 15}) {
        const auto twos = std::bit_ceil(static_cast<uint64_t>(divide_up(least, odd)));
        best = std::min(best, odd * static_cast<int64_t>(twos));
    }
    return best;
}

}  // namespace flashover::ops
