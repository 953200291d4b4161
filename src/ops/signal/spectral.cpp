// A signal much longer than its filter is cut into overlapping blocks, and each keeps the part of
// its circular convolution that has not wrapped around. Short transforms cost less and stay in
// cache.
#include "ops/signal/spectral.hpp"

#include "ops/elementwise/elementwise.hpp"
#include "ops/reduce/reduce.hpp"
#include "ops/shape/shape.hpp"
#include "ops/signal/fourier.hpp"
#include "plan/evaluate.hpp"
#include "plan/host.hpp"
#include "plan/views.hpp"

#include <bit>
#include <cmath>

namespace flashover::ops {
namespace {

/// The blocks along one axis.
struct Cut {
    int64_t outputs = 0;
    int64_t length = 0, count = 1;
    int64_t zeros = 0;            // before the signal
    int64_t first = 0, kept = 0;  // the outputs of each block
};

Cut cut_axis(int64_t samples, int64_t taps, int rank, Extent extent) {
    const int64_t outputs = extent == Extent::Full ? samples + taps - 1 : samples,
                  skipped = extent == Extent::Full ? 0 : taps / 2;
    // What wraps around may land on the outputs that are skipped.
    const int64_t whole = fast_length(std::max(skipped + outputs, taps));
    const auto block = static_cast<int64_t>(
        std::bit_ceil(static_cast<uint64_t>(std::max<int64_t>(6 * taps, rank == 1 ? 2048 : 128))));
    if (whole < 4 * block) return {outputs, whole, 1, 0, skipped, outputs};
    const int64_t kept = block - taps + 1;
    return {outputs, block, divide_up(outputs, kept), taps - 1 - skipped, taps - 1, kept};
}

using Cuts = SmallVector<Cut>;

Cuts cut(const Array& signal, const Array& filter, int rank, Extent extent) {
    Cuts cuts;
    for (int axis = 0; axis < rank; ++axis)
        cuts.push_back(cut_axis(signal.extent(axis), filter.extent(axis), rank, extent));
    return cuts;
}

/// The axes within a block, then those that count the blocks, then the batches.
Array in_blocks(const Array& x, const Cuts& cuts, int axes) {
    const int rank = count_of(cuts);
    Shape before, after;
    for (int axis = 0; axis < rank; ++axis) {
        const Cut& cut = cuts[axis];
        before.push_back(cut.zeros);
        after.push_back(std::max<int64_t>(
            cut.length + (cut.count - 1) * cut.kept - cut.zeros - x.extent(axis), 0));
    }
    const Array padded = plan::pad(x, before, after, Border::Zero);
    plan::View view{.offsets = Shape(padded.rank())};
    for (int axis = 0; axis < rank; ++axis) view.add(cuts[axis].length, axis);
    for (int axis = 0; axis < rank; ++axis) view.add(cuts[axis].count, axis, cuts[axis].kept);
    for (int axis = rank; axis < axes; ++axis) view.add(x.extent(axis), axis);
    return plan::view(padded, view);
}

Array from_blocks(const Array& blocks, const Cuts& cuts) {
    const int rank = count_of(cuts);
    plan::View view{.offsets = Shape(blocks.rank())};
    Shape joined;
    Slices wanted;
    for (int axis = 0; axis < rank; ++axis) {
        const Cut& cut = cuts[axis];
        view.offsets[axis] = cut.first;
        view.add(cut.kept, axis);
        view.add(cut.count, rank + axis);
        joined.push_back(cut.kept * cut.count);
        wanted.push_back({0, cut.outputs});
    }
    for (int axis = 2 * rank; axis < blocks.rank(); ++axis) {
        view.add(blocks.extent(axis), axis);
        joined.push_back(blocks.extent(axis));
    }
    const Array whole = plan::reshape(plan::view(blocks, view), joined);
    plan::evaluate(whole);  // so that the slice copies nothing
    return slice(whole, wanted);
}

bool is_finite(const Array& x) {
    const Array total = sum(flatten(x), {0});
    return std::isfinite(std::abs(plan::first_element(total).value()));
}

}  // namespace

bool suits_spectra(const Array& signal, const Array& filter, int rank, Extent extent) {
    // Costs are in the time of one multiply-add of the direct form.
    constexpr double for_each_point = 150, for_each_level = 15;
    double direct = is_complex(signal.type()) ? 2 : 1, points = 1, levels = 0;
    for (int axis = 0; const Cut& along : cut(signal, filter, rank, extent)) {
        direct *= static_cast<double>(along.outputs) * static_cast<double>(filter.extent(axis++));
        points *= static_cast<double>(along.length * along.count);
        levels += std::log2(along.length);
    }
    double batch = 1;
    for (int axis = rank; axis < std::max(signal.rank(), filter.rank()); ++axis)
        batch *= static_cast<double>(std::max(signal.extent(axis), filter.extent(axis)));
    const runtime::Device& device = signal.device();
    const double launches = device.target.has_thread_groups ? 0x1p29 : 0x1p22;
    const double spectral = batch * points * (for_each_point + for_each_level * levels);
    if (launches + spectral >= batch * direct) return false;
    // Asking loads the library, so it waits until the answer matters.
    return launches + 4 * spectral < batch * direct ||
           (device.fourier != nullptr &&
            device.fourier->accepts({.is_real = true, .lengths = {1024}}));
}

std::optional<Array> convolve_spectra(const Array& signal, const Array& filter, int rank,
                                      Extent extent) {
    const Cuts cuts = cut(signal, filter, rank, extent);
    Cuts single;
    double size = 1;
    for (const Cut& along : cuts) {
        single.push_back({.length = along.length});
        size *= static_cast<double>(along.length);
    }
    const bool is_real = !is_complex(signal.type());
    auto spectrum = [&](const Array& x, const Cuts& by, double scale) {
        const Array blocks = in_blocks(x, by, std::max(signal.rank(), filter.rank()));
        return is_real ? real_fourier(blocks, rank, scale)
                       : fourier(blocks, rank, Direction::Forward, scale);
    };
    const Array product = multiply(spectrum(signal, cuts, 1), spectrum(filter, single, 1 / size));
    const Array blocks = is_real ? inverse_real_fourier(product, rank, cuts[0].length)
                                 : fourier(product, rank, Direction::Inverse);
    if (!is_finite(blocks)) return std::nullopt;
    return from_blocks(blocks, cuts);
}

}  // namespace flashover::ops
