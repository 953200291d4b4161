// Convolution as a product of spectra.
#pragma once

#include "ops/signal/convolve.hpp"

namespace flashover::ops {

/// Whether that is likely to be quicker than the direct sums.
bool suits_spectra(const Array& signal, const Array& filter, int rank, Extent extent);

/// Both have one floating type. It waits for the device, and gives nothing unless every value is
/// finite, since a transform spreads an infinity or a NaN far beyond the filter's reach.
std::optional<Array> convolve_spectra(const Array& signal, const Array& filter, int rank,
                                      Extent extent);

}  // namespace flashover::ops
