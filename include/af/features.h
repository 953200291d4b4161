/* A set of points found in an image: five f32 columns of one length. */
#pragma once

#include <af/defines.h>

typedef void* af_features;

#ifdef __cplusplus
#include <cstddef>

namespace af {

class array;

/// What fast(), harris(), susan(), orb(), sift() and gloh() find.
class AFAPI features {
public:
    features();

    /// `count` points whose every value is zero.
    features(size_t count);

    /// Takes over the handle.
    features(af_features handle);

    features(const features& other);
    features(features&& other);
    features& operator=(const features& other);
    features& operator=(features&& other);
    ~features();

    size_t getNumFeatures() const;

    /// A column with one value for each point.
    array getX() const;
    array getY() const;
    array getScore() const;
    array getOrientation() const;
    array getSize() const;

    af_features get() const;

private:
    af_features handle_;
};

}  // namespace af
#endif

AF_BEGIN_C

/* As the members of af::features. */
AFAPI af_err af_create_features(af_features* out, dim_t count);
AFAPI af_err af_retain_features(af_features* out, af_features features);
AFAPI af_err af_release_features(af_features features);
AFAPI af_err af_get_features_num(dim_t* count, af_features features);

/* The set owns these arrays. Do not release them; retain one to keep it longer than the set. */
AFAPI af_err af_get_features_xpos(af_array* out, af_features features);
AFAPI af_err af_get_features_ypos(af_array* out, af_features features);
AFAPI af_err af_get_features_score(af_array* out, af_features features);
AFAPI af_err af_get_features_orientation(af_array* out, af_features features);
AFAPI af_err af_get_features_size(af_array* out, af_features features);

AF_END_C
