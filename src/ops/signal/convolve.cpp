#include "ops/signal/convolve.hpp"

#include "base/error.hpp"
#include "ops/elementwise/elementwise.hpp"
#include "ops/reduce/reduce.hpp"
#include "ops/shape/shape.hpp"
#include "ops/signal/spectral.hpp"
#include "plan/host.hpp"

#include <algorithm>
#include <cmath>

namespace flashover::ops {
namespace {

DType sum_type(const Array& signal, const Array& filter) {
    const DType type = signal.type();
    const bool needs_double = is_double(type) || (!is_floating(type) && size_of(type) >= 4 &&
                                                  signal.device().target.has_doubles);
    const DType real = needs_double ? DType::F64 : DType::F32;
    // A complex filter makes the result complex too, rather than lose half of it.
    return is_complex(type) || is_complex(filter.type()) ? complex_type(real) : real;
}

Array to_signal_type(const Array& sums, DType type) {
    static constexpr ir::Function wrap{
        "wrap", 1, [](ir::Elements x, DType to) {
            return ir::Element{to, convert(x[0].real, ir::stored_scalar(to))};
        }};
    if (is_complex(sums.type())) return sums;
    if (is_floating(type)) return cast(sums, type);
    if (type == DType::U64) {
        const Array wrapped = cast(cast(sums, DType::S64), type);
        return select(less(sums, like(sums, 0)), wrapped, cast(sums, type));
    }
    const Array whole = cast(sums, size_of(type) < 4 ? DType::S32 : DType::S64);
    return combine(wrap, type, {whole});
}

Array padded(const Array& signal, const Array& filter, int rank, Extent extent) {
    Shape before, after;
    for (int axis = 0; axis < rank; ++axis) {
        const int64_t taps = filter.extent(axis);
        before.push_back(extent == Extent::Full ? taps - 1 : (taps - 1) / 2);
        after.push_back(extent == Extent::Full ? taps - 1 : taps / 2);
    }
    return plan::pad(signal, before, after, Border::Zero);
}

Array convolve_floats(const Array& signal, Array filter, int rank, Extent extent) {
    filter = cast(filter, signal.type());
    for (int axis = 0; axis < std::min(rank, filter.rank()); ++axis) filter = flip(filter, axis);
    return plan::window(sum_of_products, padded(signal, filter, rank, extent), filter, rank);
}

/// With a few small whole taps, a narrow integer signal gives the same result in its own type,
/// where many more elements fit a register.
std::optional<Array> convolve_whole(const Array& signal, const Array& filter, int rank,
                                    Extent extent) {
    if (is_floating(signal.type()) || size_of(signal.type()) > 2 || is_complex(filter.type()))
        return std::nullopt;
    const Shape taps{filter.extent(0), rank > 1 ? filter.extent(1) : 1,
                     rank > 2 ? filter.extent(2) : 1};
    const std::optional<std::vector<Number>> weights = plan::known_elements(filter);
    if (!weights || elements(taps) != filter.elements() || filter.elements() > 27)
        return std::nullopt;
    double total = 0;
    for (const Number& weight : *weights) {
        if (weight.value().real() != std::trunc(weight.value().real())) return std::nullopt;
        total += std::abs(weight.value());
    }
    if (total == 0 || total > 256) return std::nullopt;  // beyond that, a sum of floats would round

    const DType type = signal.type() == DType::B8 ? DType::U8 : signal.type();
    const Array samples = padded(cast(signal, type), filter, rank, extent);
    std::optional<Array> sum;
    for (int64_t flat = 0; flat < filter.elements(); ++flat) {
        const double weight = (*weights)[filter.elements() - 1 - flat].value().real();
        if (weight == 0) continue;
        Slices window;
        for (int64_t axis = 0, rest = flat; axis < rank; rest /= taps[axis++])
            window.push_back({rest % taps[axis], samples.shape()[axis] - taps[axis] + 1});
        Array term = slice(samples, window);
        if (weight != 1) term = multiply(term, like(term, weight));
        sum = sum ? add(*sum, term) : term;
    }
    return sum && type != signal.type() ? to_signal_type(*sum, signal.type()) : sum;
}

/// Transforms of integers are used only where both forms are exact: the taps are whole, the direct
/// sums would not round, and a double's error stays far below a half.
std::optional<Array> convolve_in_frequency(const Array& signal, const Array& filter, int rank,
                                           Extent extent) {
    const DType type = sum_type(signal, filter);
    if (is_floating(signal.type()) || is_complex(type))
        return convolve_spectra(cast(signal, type), cast(filter, type), rank, extent);
    if (!signal.device().target.has_doubles) return std::nullopt;

    const Array samples = cast(signal, DType::F64), taps = cast(cast(filter, type), DType::F64);
    const Array sizes =
        select(equal(taps, call(ir::Maths::Rint, taps)), absolute(taps), like(taps, INFINITY));
    const Array bound =
        multiply(sum(flatten(sizes), {0}), greatest(flatten(absolute(samples)), {0}));
    if (!(plan::first_real(bound) <= (is_double(type) ? 0x1p32 : 0x1p24))) return std::nullopt;
    const std::optional<Array> sums = convolve_spectra(samples, taps, rank, extent);
    return sums ? std::optional(call(ir::Maths::Rint, *sums)) : std::nullopt;
}

void require_vector(const Array& filter, const char* role) {
    if (std::ranges::count_if(filter.shape(), [](int64_t length) { return length > 1; }) > 1)
        fail(Cause::Size, "the {} filter has the shape {}, and is not a vector", role,
             to_string(filter.shape()));
}

}  // namespace

Array convolve(const Array& signal, const Array& filter, int rank, Extent extent, Domain domain) {
    if (signal.is_empty() || filter.is_empty()) return signal;
    plan::require_same_device(signal, filter);
    for (int axis = rank; axis < std::max(signal.rank(), filter.rank()); ++axis) {
        if (!broadcast_shapes({signal.extent(axis)}, {filter.extent(axis)}))
            fail(Cause::Batch,
                 "the signal {} and the filter {} have different batches along axis {}",
                 to_string(signal.shape()), to_string(filter.shape()), axis);
    }
    if (std::optional<Array> exact = convolve_whole(signal, filter, rank, extent))
        return *std::move(exact);
    if (domain == Domain::Frequency ||
        (domain == Domain::Cheaper && suits_spectra(signal, filter, rank, extent))) {
        if (const std::optional<Array> sums = convolve_in_frequency(signal, filter, rank, extent))
            return to_signal_type(*sums, signal.type());
    }
    return to_signal_type(
        convolve_floats(cast(signal, sum_type(signal, filter)), filter, rank, extent),
        signal.type());
}

Array convolve_separably(const Array& signal, const Array& column_filter, const Array& row_filter,
                         Extent extent) {
    require_vector(column_filter, "column");
    require_vector(row_filter, "row");
    if (signal.is_empty() || column_filter.is_empty() || row_filter.is_empty()) return signal;
    const DType type = sum_type(signal, is_complex(row_filter.type()) ? row_filter : column_filter);
    const Array columns = convolve_floats(cast(signal, type), flatten(column_filter), 1, extent);
    return to_signal_type(
        convolve_floats(columns, reshape(row_filter, {1, row_filter.elements()}), 2, extent),
        signal.type());
}

}  // namespace flashover::ops
