// What the tests of image functions share.
#pragma once

#include "costly.hpp"

#include <af/image.h>

namespace harness {

inline bool is_inside(const Table& image, const Place& at) {
    for (int axis = 0; axis < 4; ++axis)
        if (at[axis] < 0 || at[axis] >= image.dims.dims[axis]) return false;
    return true;
}

/// The pixel some way from `at`, where the edges repeat.
inline double beside(const Table& image, Place at, dim_t down = 0, dim_t right = 0) {
    at[0] = std::clamp<dim_t>(at[0] + down, 0, image.dims.dims[0] - 1);
    at[1] = std::clamp<dim_t>(at[1] + right, 0, image.dims.dims[1] - 1);
    return image[at].real();
}

template <int Channels>
Shapes small_image(Random& random) {
    return {
        af::dim4(between(random, 5, 40), between(random, 5, 12), Channels, between(random, 1, 2))};
}

}  // namespace harness
