// The surroundings of every pixel at once.
#pragma once

#include "ops/shape/assemble.hpp"
#include "ops/shape/shape.hpp"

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

/// Refuses an extent that is not positive, and a window too large to index.
void check_window(const Shape& window);

}  // namespace flashover::ops
