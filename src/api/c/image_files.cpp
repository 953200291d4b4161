#include "api/c/boundary.hpp"
#include "ops/elementwise/elementwise.hpp"
#include "ops/image/files.hpp"
#include "ops/image/filters.hpp"
#include "ops/reduce/reduce.hpp"
#include "ops/shape/shape.hpp"
#include "plan/evaluate.hpp"
#include "plan/host.hpp"

#include <af/image.h>

using namespace flashover;
using namespace flashover::api;

namespace {

Array with_channels(const Array& pixels, bool is_color) {
    const int64_t rows = pixels.extent(0), columns = pixels.extent(1), channels = pixels.extent(2);
    const Array image = ops::cast(ops::reshape(pixels, {rows, columns, channels, 1}), DType::F32);
    if (channels == 1) return is_color ? ops::tile(image, {1, 1, 3}) : image;
    // Files are made grey with other weights than rgb2gray's.
    return is_color ? image
                    : ops::rgb_to_gray(ops::slice(image, {{0, rows}, {0, columns}, {0, 3}}),
                                       {0.2989, 0.5870, 0.1140});
}

Array to_bytes(const Array& image) {
    ops::require_real(image);
    if (image.type() == DType::U8 || image.is_empty()) return image;
    Array values = ops::cast(image, DType::F32);
    const bool may_be_fractions = is_floating(image.type()) || image.type() == DType::B8;
    const double highest = plan::first_element(ops::greatest(values, {0, 1, 2, 3})).value().real();
    if (may_be_fractions && highest <= 1) values = ops::multiply(values, ops::like(values, 255));
    if (highest >= 256 && highest < 65536) values = ops::divide(values, ops::like(values, 257));
    values = ops::minimum(ops::maximum(values, ops::like(values, 0)), ops::like(values, 255));
    return ops::cast(ops::round_away(values), DType::U8);
}

}  // namespace

af_err af_load_image(af_array* out, const char* path, bool is_color) {
    return give(__func__, out, [&] {
        Array image = with_channels(ops::load_image(active_device(), &required(path)), is_color);
        plan::evaluate(
            image);  // once here, because the file's order is slow for every later reader
        return image;
    });
}

af_err af_save_image(const char* path, af_array image) {
    return guard(__func__, [&] { ops::save_image(&required(path), to_bytes(get(image))); });
}

af_err af_is_image_io_available(bool* out) {
    return give(__func__, out, [] { return true; });
}
