/* Finding points in grey images, describing them, and matching them. A point's x is its place along
 * axis 1 and its y along axis 0, except in susan, which has them the other way round. */
#pragma once

#include <af/array.h>
#include <af/defines.h>
#include <af/features.h>

#ifdef __cplusplus
namespace af {

/// Pixels with `arc_length` (9 to 16) neighbours in a row, on the ring of 16 around them, that are
/// all brighter or all darker by more than `threshold`. They are sorted by y and then x, and at
/// most `feature_ratio` of the pixels are returned.
AFAPI features fast(const array& image, float threshold = 20.0f, unsigned arc_length = 9,
                    bool suppress = true, float feature_ratio = 0.05f, unsigned edge = 3);

/// The `max_corners` strongest peaks of det - k * trace^2 of the structure tensor; if that is 0,
/// every peak of at least `min_response`. The window is a Gaussian, or flat if `sigma` is under
/// 0.5. Its side is `block_size`, or about six times `sigma` if that is 0.
AFAPI features harris(const array& image, unsigned max_corners = 500, float min_response = 1e5f,
                      float sigma = 1.f, unsigned block_size = 0, float k = 0.04f);

/// Pixels whose disc of `radius` holds fewer than `area` pixels within about `difference` of them.
AFAPI features susan(const array& image, unsigned radius = 3, float difference = 32.0f,
                     float area = 10.0f, float feature_ratio = 0.05f, unsigned edge = 3);

/// Oriented FAST corners over a pyramid, each with a column of 8 u32 for hammingMatcher.
/// Orientations are in radians.
AFAPI void orb(features& points, array& descriptors, const array& image, float threshold = 20.f,
               unsigned max_features = 400, float scale_factor = 1.5f, unsigned levels = 4,
               bool blur = false);

/// Extrema of differences of Gaussians, each with a column of 128 f32 from 0 to 255. Orientations
/// are in degrees. `intensity_scale` should bring the pixels into the range from 0 to 1.
AFAPI void sift(features& points, array& descriptors, const array& image, unsigned layers = 3,
                float contrast = 0.04f, float edge_ratio = 10.f, float sigma = 1.6f,
                bool double_input = true, float intensity_scale = 0.00390625f,
                float feature_ratio = 0.05f);

/// The points of sift, each with a column of 272 f32 from a log-polar grid.
AFAPI void gloh(features& points, array& descriptors, const array& image, unsigned layers = 3,
                float contrast = 0.04f, float edge_ratio = 10.f, float sigma = 1.6f,
                bool double_input = true, float intensity_scale = 0.00390625f,
                float feature_ratio = 0.05f);

/// For each query, a column of its `count` nearest training points: their u32 places, and their
/// distances, ascending. One point's values lie along `axis`. `type` is AF_SAD, AF_SSD or AF_SHD.
AFAPI void nearestNeighbour(array& places, array& distances, const array& query, const array& train,
                            dim_t axis = 0, unsigned count = 1, af_match_type type = AF_SSD);

/// nearestNeighbour by the number of bits that differ.
AFAPI void hammingMatcher(array& places, array& distances, const array& query, const array& train,
                          dim_t axis = 0, unsigned count = 1);

/// Compares `pattern` with the window whose first corner is each pixel, with zeros beyond the
/// image.
AFAPI array matchTemplate(const array& image, const array& pattern, matchType type = AF_SAD);

/// The image blurred by a Gaussian window of `radius1`, less the image blurred by one of `radius2`.
AFAPI array dog(const array& image, int radius1, int radius2);

/// The 3 by 3 matrix that takes most rows (x, y, 1) of the source to multiples of the
/// destination's, and how many it does. `threshold` is RANSAC's greatest error, in pixels. If no
/// matrix fits, both results are zero.
AFAPI void homography(array& matrix, int& inliers, const array& source_x, const array& source_y,
                      const array& destination_x, const array& destination_y,
                      af_homography_type method = AF_HOMOGRAPHY_RANSAC, float threshold = 3.f,
                      unsigned iterations = 1000, dtype type = f32);

}  // namespace af
#endif

AF_BEGIN_C

AFAPI af_err af_fast(af_features* out, af_array image, float threshold, unsigned arc_length,
                     bool suppress, float feature_ratio, unsigned edge);
AFAPI af_err af_harris(af_features* out, af_array image, unsigned max_corners, float min_response,
                       float sigma, unsigned block_size, float k);
AFAPI af_err af_susan(af_features* out, af_array image, unsigned radius, float difference,
                      float area, float feature_ratio, unsigned edge);
AFAPI af_err af_orb(af_features* points, af_array* descriptors, af_array image, float threshold,
                    unsigned max_features, float scale_factor, unsigned levels, bool blur);
AFAPI af_err af_sift(af_features* points, af_array* descriptors, af_array image, unsigned layers,
                     float contrast, float edge_ratio, float sigma, bool double_input,
                     float intensity_scale, float feature_ratio);
AFAPI af_err af_gloh(af_features* points, af_array* descriptors, af_array image, unsigned layers,
                     float contrast, float edge_ratio, float sigma, bool double_input,
                     float intensity_scale, float feature_ratio);
AFAPI af_err af_nearest_neighbour(af_array* places, af_array* distances, af_array query,
                                  af_array train, dim_t axis, unsigned count, af_match_type type);
AFAPI af_err af_hamming_matcher(af_array* places, af_array* distances, af_array query,
                                af_array train, dim_t axis, unsigned count);
AFAPI af_err af_match_template(af_array* out, af_array image, af_array pattern, af_match_type type);
AFAPI af_err af_dog(af_array* out, af_array image, int radius1, int radius2);
AFAPI af_err af_homography(af_array* matrix, int* inliers, af_array source_x, af_array source_y,
                           af_array destination_x, af_array destination_y,
                           af_homography_type method, float threshold, unsigned iterations,
                           af_dtype type);

AF_END_C
