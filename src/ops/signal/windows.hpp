// The windows that slide over the first two axes of an image. Later axes are batches.
#pragma once

#include "graph/array.hpp"

namespace flashover::ops {

/// How windows move along one axis.
struct Sliding {
    int64_t taps = 1;
    int64_t step = 1;
    int64_t padding = 0;   // zeros at each end
    int64_t dilation = 1;  // the distance between taps

    /// How many windows fit `length` elements. Refuses a sliding that gives none.
    int64_t count(int64_t length) const;
};

using Slidings = std::array<Sliding, 2>;

/// A view with four leading axes: the taps of a window along each axis, then the windows along
/// each.
Array windows_of(const Array& image, const Slidings& slidings);

/// The adjoint of windows_of(): each pixel is the sum of the taps that lie on it.
Array add_windows(const Array& windows, int64_t rows, int64_t columns, const Slidings& slidings);

enum class WindowsAs { Columns, Rows };

/// Likewise, with the windows in a matrix.
Array unwrap(const Array& image, const Slidings& slidings, WindowsAs layout);
Array wrap(const Array& matrix, int64_t rows, int64_t columns, const Slidings& slidings,
           WindowsAs layout);

}  // namespace flashover::ops
