// Sums over images, and the edges and regions in them.
#include "api/c/boundary.hpp"
#include "api/c/reductions.hpp"
#include "ops/elementwise/elementwise.hpp"
#include "ops/image/measures.hpp"
#include "ops/image/regions.hpp"
#include "ops/image/segmentation.hpp"
#include "ops/scan/scan.hpp"
#include "plan/host.hpp"

#include <af/image.h>

using namespace flashover;
using namespace flashover::api;

namespace {

Array moments_of(const Array& image, af_moment_type which) {
    if (static_cast<unsigned>(which) - 1 >= AF_MOMENT_FIRST_ORDER)
        fail(Cause::Argument, "{} is not a set of moments", static_cast<int>(which));
    Axes orders;
    for (int order = 0; order < 4; ++order)
        if ((which >> order & 1) != 0) orders.push_back(order);
    ops::require_real(image);
    return ops::moments(image.type() == DType::F64 ? image : ops::cast(image, DType::F32), orders);
}

}  // namespace

af_err af_hist_equal(af_array* out, af_array image, af_array histogram) {
    return give(__func__, out, [&] { return ops::equalize(get(image), get(histogram)); });
}

af_err af_sat(af_array* out, af_array image) {
    return give(__func__, out, [&] {
        const Array& x = get(image);
        // Programs count on its rounding as accum does, along axis 0 and then axis 1.
        if (is_floating(x.type()) && !x.is_empty()) return ops::scan(ops::scan(widened(x), 0), 1);
        return ops::summed_areas(x, x.type() == DType::B8 ? DType::S32 : widened(x).type());
    });
}

af_err af_moments(af_array* out, af_array image, af_moment_type which) {
    return give(__func__, out,
                [&] { return ops::cast(moments_of(get(image), which), DType::F32); });
}

af_err af_moments_all(double* out, af_array image, af_moment_type which) {
    return guard(__func__, [&] {
        required(out);
        if (used_axes(get(image)) > 2)
            fail(Cause::Size, "the shape {} is not one plane", to_string(get(image).shape()));
        std::ranges::copy(plan::to_doubles(moments_of(get(image), which)), out);
    });
}

af_err af_canny(af_array* out, af_array image, af_canny_threshold thresholds, float low, float high,
                unsigned sobel_size, bool is_fast) {
    return give(__func__, out, [&] {
        const Array& x = get(image);
        if (x.extent(0) < 5 || x.extent(1) < 5)
            fail(Cause::Size, "the shape {} is smaller than the 5 by 5 blur", to_string(x.shape()));
        if (sobel_size != 3)
            fail(Cause::Argument, "the size is {}, and only 3 is defined", sobel_size);
        check_choice(thresholds, AF_CANNY_THRESHOLD_AUTO_OTSU, "a way to find thresholds");
        ops::EdgeOptions options{.low = low, .adds_parts = is_fast};
        if (thresholds == AF_CANNY_THRESHOLD_MANUAL) options.high = high;
        return ops::find_edges(x, options);
    });
}

af_err af_regions(af_array* out, af_array mask, af_connectivity connectivity, af_dtype type) {
    return give(__func__, out, [&] {
        if (connectivity != AF_CONNECTIVITY_4 && connectivity != AF_CONNECTIVITY_8)
            fail(Cause::Argument, "the connectivity {} is neither 4 nor 8",
                 static_cast<int>(connectivity));
        return ops::label_regions(get(mask), connectivity == AF_CONNECTIVITY_8, to_type(type));
    });
}

af_err af_confidence_cc(af_array* out, af_array image, af_array seed_rows, af_array seed_columns,
                        unsigned radius, unsigned multiplier, int iterations, double value) {
    return give(__func__, out, [&] {
        const Array& x = get(image);
        const Array region =
            ops::grow_region(x, get(seed_rows), get(seed_columns),
                             {radius, static_cast<double>(multiplier), iterations});
        return ops::select(region, ops::like(x, value), ops::like(x, 0));
    });
}
