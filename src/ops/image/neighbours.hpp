// The surroundings of every pixel at once.
#pragma once

#include "ops/shape/assemble.hpp"

#include <array>

namespace flashover::ops {

/// An array with room around it for a window over its first axes. Element n / 2 of a window of n
/// lies on the pixel.
class Neighbours {
public:
    Neighbours(const Array& image, const Shape& window, Edge edge);

    /// The image as seen from this far along axes 0 and 1.
    Array operator()(int64_t down, int64_t right) const;

    /// That for each place in a window of two axes, with the first moving fastest.
    std::vector<Array> each() const;

    /// Every window: the image's axes, and then the window's, which tap_axes() lists.
    Array windows() const;
    Axes tap_axes() const;

    /// The image with its border. It may be replaced by an element-wise function of itself.
    Array padded;

private:
    Shape shape_, window_;
};

/// Adds axes of extent 1, if it has fewer.
Array with_rank(const Array& x, int rank);

/// The part of `x` that starts at `corner`, with `size` along its first axes.
Array crop(const Array& x, const Shape& corner, const Shape& size);

/// Each index along one axis of `length`, to be broadcast along the others of `x`.
Array count_along(const Array& x, int axis, int64_t length);

/// Refuses an extent that is not positive, and a window too large to index.
void check_window(const Shape& window);

}  // namespace flashover::ops
