// The filters that pick one value of each window by its rank.
#include "ops/image/morphology.hpp"

#include "api/c/boundary.hpp"
#include "ops/image/median.hpp"

#include <af/image.h>
#include <af/signal.h>

using namespace flashover;
using namespace flashover::api;
using enum ops::Morphology;

namespace {

ops::Edge to_edge(af_border_type border) {
    if (static_cast<unsigned>(border) > AF_PAD_CLAMP_TO_EDGE)
        fail(Cause::Argument, "the border {} is not zero, symmetric or clamped",
             static_cast<int>(border));
    return std::array{ops::Edge::Zero, ops::Edge::Mirror, ops::Edge::Clamp}[border];
}

af_err filter_box(const char* function, af_array* out, af_array image, const Shape& window,
                  af_border_type border, ops::Morphology which) {
    return give(function, out, [&] {
        // Zero stands for ignoring the outside, which is also what repeating the edge comes to.
        if (border != AF_PAD_ZERO && border != AF_PAD_CLAMP_TO_EDGE)
            fail(Cause::Argument, "the border {} is not zero or clamped", static_cast<int>(border));
        return ops::box_extreme(get(image), window, which);
    });
}

af_err filter_masked(const char* function, af_array* out, af_array x, af_array mask, int axes,
                     ops::Morphology which) {
    return give(function, out, [&] { return ops::masked_extreme(get(x), get(mask), axes, which); });
}

af_err filter_median(const char* function, af_array* out, af_array x, dim_t rows, dim_t columns,
                     af_border_type border) {
    return give(function, out, [&] {
        // A column is a signal, and would otherwise be outvoted by the zeros beside it.
        const bool is_signal = used_axes(get(x)) == 1 && columns > 0;
        return ops::median_filter(get(x), rows, is_signal ? 1 : columns, to_edge(border));
    });
}

}  // namespace

af_err af_minfilt(af_array* out, af_array image, dim_t rows, dim_t columns, af_border_type border) {
    return filter_box(__func__, out, image, {rows, columns}, border, Erode);
}
af_err af_maxfilt(af_array* out, af_array image, dim_t rows, dim_t columns, af_border_type border) {
    return filter_box(__func__, out, image, {rows, columns}, border, Dilate);
}

af_err af_dilate(af_array* out, af_array image, af_array mask) {
    return filter_masked(__func__, out, image, mask, 2, Dilate);
}
af_err af_erode(af_array* out, af_array image, af_array mask) {
    return filter_masked(__func__, out, image, mask, 2, Erode);
}
af_err af_dilate3(af_array* out, af_array volume, af_array mask) {
    return filter_masked(__func__, out, volume, mask, 3, Dilate);
}
af_err af_erode3(af_array* out, af_array volume, af_array mask) {
    return filter_masked(__func__, out, volume, mask, 3, Erode);
}

af_err af_medfilt(af_array* out, af_array image, dim_t rows, dim_t columns, af_border_type border) {
    return filter_median(__func__, out, image, rows, columns, border);
}
af_err af_medfilt1(af_array* out, af_array signal, dim_t length, af_border_type border) {
    return filter_median(__func__, out, signal, length, 1, border);
}
af_err af_medfilt2(af_array* out, af_array image, dim_t rows, dim_t columns,
                   af_border_type border) {
    return filter_median(__func__, out, image, rows, columns, border);
}
