#include "api/c/boundary.hpp"
#include "api/c/features.hpp"
#include "ops/shape/shape.hpp"
#include "ops/vision/homography.hpp"
#include "ops/vision/neighbours.hpp"
#include "ops/vision/templates.hpp"

#include <af/vision.h>
#include <cmath>

using namespace flashover;
using namespace flashover::api;

namespace {

using ops::Levelling;
using ops::Metric;

/// Refuses a line of pixels, which is more likely a mistake than an image.
const Array& image_of(af_array handle) {
    const Array& image = get(handle);
    if (!image.is_empty() && used_axes(image) < 2)
        fail(Cause::Argument, "the shape {} is a vector, not an image", to_string(image.shape()));
    return image;
}

void check_edge(const Array& image, int64_t edge) {
    if (!image.is_empty() && std::max(image.extent(0), image.extent(1)) <= 2 * edge)
        fail(Cause::Argument, "an edge of {} leaves nothing of the shape {}", edge,
             to_string(image.shape()));
}

double share_of_pixels(const Array& image, float ratio) {
    if (!(ratio > 0 && ratio <= 1))
        fail(Cause::Argument, "the feature ratio {} is not above 0 and at most 1", ratio);
    return ratio * static_cast<float>(image.elements());
}

template <typename Find>
af_err give_described(const char* function, af_features* points, af_array* descriptors, Find find) {
    return guard(function, [&] {
        af_features& first = required(points);
        af_array& second = required(descriptors);
        const ops::Described found = find();
        first = make_handle(found.features);
        second = make_handle(with_four_axes(found.descriptors));
    });
}

af_err find_neighbours(const char* function, af_array* places, af_array* distances, af_array query,
                       af_array train, dim_t axis, unsigned count, af_match_type type) {
    return give_pair(function, places, distances, [&] {
        if (axis != 0 && axis != 1) fail(Cause::Size, "the axis {} is not 0 or 1", axis);
        if (type != AF_SAD && type != AF_SSD && type != AF_SHD)
            fail(Cause::Argument, "the match type {} is not AF_SAD, AF_SSD or AF_SHD",
                 static_cast<int>(type));
        auto as_columns = [&](af_array x) { return axis == 0 ? get(x) : ops::transpose(get(x)); };
        const ops::Placed found =
            ops::nearest_neighbours(as_columns(query), as_columns(train), count,
                                    type == AF_SAD   ? Metric::Absolute
                                    : type == AF_SSD ? Metric::Squared
                                                     : Metric::Hamming);
        return std::pair(with_four_axes(found.places), with_four_axes(found.values));
    });
}

}  // namespace

af_err af_fast(af_features* out, af_array image, float threshold, unsigned arc_length,
               bool suppress, float feature_ratio, unsigned edge) {
    return give(__func__, out, [&] {
        const Array& in = image_of(image);
        check_edge(in, edge);
        const auto most = static_cast<int64_t>(std::ceil(share_of_pixels(in, feature_ratio)));
        const ops::Corners found = ops::fast_corners(in, {threshold, arc_length, suppress, edge});
        return make_handle(ops::in_reading_order(found, in).first(most).as_features());
    });
}

af_err af_harris(af_features* out, af_array image, unsigned max_corners, float min_response,
                 float sigma, unsigned block_size, float k) {
    return give(__func__, out, [&] {
        if (max_corners == 0 && !(min_response > 0))
            fail(Cause::Argument,
                 "with no limit on the corners, the least response {} must be positive",
                 min_response);
        const bool is_bell = sigma >= 0.5F && sigma <= 1e6F;
        if (block_size <= 2 && !is_bell)
            fail(Cause::Argument, "neither the sigma {} nor the block size {} makes a window",
                 sigma, block_size);
        const int64_t side =
            block_size > 0 ? block_size : (static_cast<int64_t>(6 * sigma) - 1) | 1;
        check_edge(image_of(image), side / 2);
        const ops::Corners found = ops::harris_corners(get(image), side, is_bell ? sigma : 0, k,
                                                       max_corners > 0 ? 0 : min_response);
        const bool are_too_many = max_corners > 0 && found.count() > max_corners;
        return make_handle(
            (are_too_many ? ops::strongest(found, max_corners) : found).as_features());
    });
}

af_err af_susan(af_features* out, af_array image, unsigned radius, float difference, float area,
                float feature_ratio, unsigned edge) {
    return give(__func__, out, [&] {
        const Array& in = image_of(image);
        check_edge(in, edge);
        const auto most = static_cast<int64_t>(share_of_pixels(in, feature_ratio));
        ops::Features found =
            ops::susan_corners(in, radius, difference, area, edge).first(most).as_features();
        std::swap(found.x, found.y);
        return make_handle(found);
    });
}

af_err af_orb(af_features* points, af_array* descriptors, af_array image, float threshold,
              unsigned max_features, float scale_factor, unsigned levels, bool blur) {
    return give_described(__func__, points, descriptors, [&] {
        return ops::orb(image_of(image), {threshold, max_features, scale_factor, levels, blur});
    });
}

af_err af_sift(af_features* points, af_array* descriptors, af_array image, unsigned layers,
               float contrast, float edge_ratio, float sigma, bool double_input,
               float intensity_scale, float feature_ratio) {
    return give_described(__func__, points, descriptors, [&] {
        return ops::sift(image_of(image), {layers, contrast, edge_ratio, sigma, double_input,
                                           intensity_scale, feature_ratio, ops::Cells::Square});
    });
}

af_err af_gloh(af_features* points, af_array* descriptors, af_array image, unsigned layers,
               float contrast, float edge_ratio, float sigma, bool double_input,
               float intensity_scale, float feature_ratio) {
    return give_described(__func__, points, descriptors, [&] {
        return ops::sift(image_of(image), {layers, contrast, edge_ratio, sigma, double_input,
                                           intensity_scale, feature_ratio, ops::Cells::LogPolar});
    });
}

af_err af_nearest_neighbour(af_array* places, af_array* distances, af_array query, af_array train,
                            dim_t axis, unsigned count, af_match_type type) {
    return find_neighbours(__func__, places, distances, query, train, axis, count, type);
}

af_err af_hamming_matcher(af_array* places, af_array* distances, af_array query, af_array train,
                          dim_t axis, unsigned count) {
    return find_neighbours(__func__, places, distances, query, train, axis, count, AF_SHD);
}

af_err af_match_template(af_array* out, af_array image, af_array pattern, af_match_type type) {
    return give(__func__, out, [&] {
        const Array& in = image_of(image);
        auto by_distance = [&](Metric metric, Levelling levelling) {
            return ops::match_by_distance(in, get(pattern), metric, levelling);
        };
        switch (static_cast<int>(type)) {
        case AF_SAD: return by_distance(Metric::Absolute, Levelling::None);
        case AF_ZSAD: return by_distance(Metric::Absolute, Levelling::Shift);
        case AF_LSAD: return by_distance(Metric::Absolute, Levelling::Scale);
        case AF_SSD: return by_distance(Metric::Squared, Levelling::None);
        case AF_ZSSD: return by_distance(Metric::Squared, Levelling::Shift);
        case AF_LSSD: return by_distance(Metric::Squared, Levelling::Scale);
        case AF_NCC: return ops::match_by_correlation(in, get(pattern), Levelling::None);
        case AF_ZNCC: return ops::match_by_correlation(in, get(pattern), Levelling::Shift);
        case AF_SHD: return by_distance(Metric::Hamming, Levelling::None);
        default: fail(Cause::Argument, "{} is not a match type", static_cast<int>(type));
        }
    });
}

af_err af_dog(af_array* out, af_array image, int radius1, int radius2) {
    return give(__func__, out,
                [&] { return ops::difference_of_gaussians(image_of(image), radius1, radius2); });
}

af_err af_homography(af_array* matrix, int* inliers, af_array source_x, af_array source_y,
                     af_array destination_x, af_array destination_y, af_homography_type method,
                     float threshold, unsigned iterations, af_dtype type) {
    return give(__func__, matrix, [&] {
        int& count = required(inliers);
        check_choice(method, AF_HOMOGRAPHY_LMEDS, "a homography method");
        const ops::Homography found = ops::find_homography(
            {get(source_x), get(source_y), get(destination_x), get(destination_y)},
            method == AF_HOMOGRAPHY_RANSAC ? ops::Estimator::Consensus
                                           : ops::Estimator::LeastMedian,
            threshold, iterations, to_type(type));
        count = static_cast<int>(std::min<int64_t>(found.inliers, INT32_MAX));
        return with_four_axes(found.matrix);
    });
}
