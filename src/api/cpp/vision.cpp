#include "api/cpp/wrap.hpp"

#include <af/vision.h>
#include <utility>

namespace af {

using wrapping::call;
using wrapping::check;

namespace {

// A set's handle has the same C type as an array's, so call() would take it for one.
template <typename Function, typename... Arguments>
af_features make_set(Function function, const Arguments&... arguments) {
    af_features set = nullptr;
    check(function(&set, wrapping::unwrapped(arguments)...));
    return set;
}

template <typename Function, typename... Arguments>
void describe(Function function, features& points, array& descriptors,
              const Arguments&... arguments) {
    af_array columns = nullptr;
    points = features(make_set(function, &columns, arguments...));
    descriptors.set(columns);
}

array retained(af_err (*lend)(af_array*, af_features), af_features set) {
    af_array lent = nullptr;
    check(lend(&lent, set));
    return call(af_retain_array, lent);
}

}  // namespace

features::features() : features(size_t{0}) {}
features::features(size_t count)
    : handle_(make_set(af_create_features, static_cast<dim_t>(count))) {}
features::features(af_features handle) : handle_(handle) {}
features::features(const features& other) : handle_(make_set(af_retain_features, other.handle_)) {}
features::features(features&& other) : handle_(std::exchange(other.handle_, nullptr)) {}
features::~features() { af_release_features(handle_); }

features& features::operator=(const features& other) {
    if (this != &other) *this = features(other);
    return *this;
}

features& features::operator=(features&& other) {
    std::swap(handle_, other.handle_);
    return *this;
}

size_t features::getNumFeatures() const { return call(af_get_features_num, handle_); }
array features::getX() const { return retained(af_get_features_xpos, handle_); }
array features::getY() const { return retained(af_get_features_ypos, handle_); }
array features::getScore() const { return retained(af_get_features_score, handle_); }
array features::getOrientation() const { return retained(af_get_features_orientation, handle_); }
array features::getSize() const { return retained(af_get_features_size, handle_); }
af_features features::get() const { return handle_; }

features fast(const array& image, float threshold, unsigned arc_length, bool suppress,
              float feature_ratio, unsigned edge) {
    return make_set(af_fast, image, threshold, arc_length, suppress, feature_ratio, edge);
}

features harris(const array& image, unsigned max_corners, float min_response, float sigma,
                unsigned block_size, float k) {
    return make_set(af_harris, image, max_corners, min_response, sigma, block_size, k);
}

features susan(const array& image, unsigned radius, float difference, float area,
               float feature_ratio, unsigned edge) {
    return make_set(af_susan, image, radius, difference, area, feature_ratio, edge);
}

void orb(features& points, array& descriptors, const array& image, float threshold,
         unsigned max_features, float scale_factor, unsigned levels, bool blur) {
    describe(af_orb, points, descriptors, image, threshold, max_features, scale_factor, levels,
             blur);
}

void sift(features& points, array& descriptors, const array& image, unsigned layers, float contrast,
          float edge_ratio, float sigma, bool double_input, float intensity_scale,
          float feature_ratio) {
    describe(af_sift, points, descriptors, image, layers, contrast, edge_ratio, sigma, double_input,
             intensity_scale, feature_ratio);
}

void gloh(features& points, array& descriptors, const array& image, unsigned layers, float contrast,
          float edge_ratio, float sigma, bool double_input, float intensity_scale,
          float feature_ratio) {
    describe(af_gloh, points, descriptors, image, layers, contrast, edge_ratio, sigma, double_input,
             intensity_scale, feature_ratio);
}

void nearestNeighbour(array& places, array& distances, const array& query, const array& train,
                      dim_t axis, unsigned count, af_match_type type) {
    wrapping::call_for_two(af_nearest_neighbour, places, distances, query, train, axis, count,
                           type);
}

void hammingMatcher(array& places, array& distances, const array& query, const array& train,
                    dim_t axis, unsigned count) {
    wrapping::call_for_two(af_hamming_matcher, places, distances, query, train, axis, count);
}

array matchTemplate(const array& image, const array& pattern, matchType type) {
    return call(af_match_template, image, pattern, type);
}

array dog(const array& image, int radius1, int radius2) {
    return call(af_dog, image, radius1, radius2);
}

void homography(array& matrix, int& inliers, const array& source_x, const array& source_y,
                const array& destination_x, const array& destination_y, af_homography_type method,
                float threshold, unsigned iterations, dtype type) {
    matrix = call(af_homography, &inliers, source_x, source_y, destination_x, destination_y, method,
                  threshold, iterations, type);
}

}  // namespace af
