#include "api/cpp/wrap.hpp"

#include <af/image.h>

namespace af {

using namespace wrapping;

array histEqual(const array& image, const array& histogram) {
    return call(af_hist_equal, image, histogram);
}
array sat(const array& image) { return call(af_sat, image); }
array moments(const array& image, momentType which) { return call(af_moments, image, which); }
void moments(double* out, const array& image, momentType which) {
    check(af_moments_all(out, image.get(), which));
}
array canny(const array& image, cannyThreshold thresholds, float low, float high,
            unsigned sobel_size, bool is_fast) {
    return call(af_canny, image, thresholds, low, high, sobel_size, is_fast);
}

array confidenceCC(const array& image, const array& seed_rows, const array& seed_columns,
                   unsigned radius, unsigned multiplier, int iterations, double value) {
    return call(af_confidence_cc, image, seed_rows, seed_columns, radius, multiplier, iterations,
                value);
}
array confidenceCC(const array& image, const array& seeds, unsigned radius, unsigned multiplier,
                   int iterations, double value) {
    return confidenceCC(image, seeds.col(0), seeds.col(1), radius, multiplier, iterations, value);
}
array confidenceCC(const array& image, size_t seed_count, const unsigned* seed_rows,
                   const unsigned* seed_columns, unsigned radius, unsigned multiplier,
                   int iterations, double value) {
    const dim4 dims(static_cast<dim_t>(seed_count));
    return confidenceCC(image, array(dims, seed_rows), array(dims, seed_columns), radius,
                        multiplier, iterations, value);
}

}  // namespace af
