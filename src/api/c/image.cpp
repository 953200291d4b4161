#include "api/c/boundary.hpp"
#include "ops/elementwise/elementwise.hpp"
#include "ops/image/filters.hpp"
#include "ops/shape/shape.hpp"

#include <af/image.h>

using namespace flashover;
using namespace flashover::api;

af_err af_gaussian_kernel(af_array* out, int rows, int columns, double row_sigma,
                          double column_sigma) {
    return give(__func__, out, [&] {
        return with_four_axes(
            ops::gaussian_kernel(active_device(), rows, columns, row_sigma, column_sigma));
    });
}

af_err af_sobel_operator(af_array* dx, af_array* dy, af_array image, unsigned size) {
    return give_pair(__func__, dx, dy, [&] {
        if (size != 3) fail(Cause::Argument, "the size is {}, and only 3 is defined", size);
        const Array& x = get(image);
        if (is_floating(x.type())) return ops::sobel(x);
        // The slopes of bytes fit 16 bits, and twice as many of those fit a vector.
        const DType wide = size_of(x.type()) == 8 ? DType::S64 : DType::S32;
        const auto [down, right] =
            ops::sobel(ops::cast(x, size_of(x.type()) == 1 ? DType::S16 : wide));
        return std::pair(ops::cast(down, wide), ops::cast(right, wide));
    });
}

af_err af_gradient(af_array* dx, af_array* dy, af_array image) {
    return give_pair(__func__, dx, dy, [&] { return ops::gradient(floating(get(image))); });
}
