// Convolution with a zero border. The result has the signal's type, and integers truncate and wrap.
#pragma once

#include "graph/array.hpp"

namespace flashover::ops {

enum class Extent { Same, Full };

/// A request for frequencies gives way where only the direct sums give the right answer.
enum class Domain { Cheaper, Space, Frequency };

/// Over the first `rank` axes, from one to three. Later axes are batches, and broadcast.
Array convolve(const Array& signal, const Array& filter, int rank, Extent extent,
               Domain domain = Domain::Cheaper);

/// The same as convolving with the outer product of two vectors.
Array convolve_separably(const Array& signal, const Array& column_filter, const Array& row_filter,
                         Extent extent);

}  // namespace flashover::ops
