#include "api/cpp/wrap.hpp"

#include <af/image.h>

namespace af {

using namespace wrapping;

array bilateral(const array& image, float spatial_sigma, float chromatic_sigma, bool is_color) {
    return call(af_bilateral, image, spatial_sigma, chromatic_sigma, is_color);
}
array meanShift(const array& image, float spatial_sigma, float chromatic_sigma, unsigned iterations,
                bool is_color) {
    return call(af_mean_shift, image, spatial_sigma, chromatic_sigma, iterations, is_color);
}
array anisotropicDiffusion(const array& image, float time_step, float conductance,
                           unsigned iterations, fluxFunction flux, diffusionEq equation) {
    return call(af_anisotropic_diffusion, image, time_step, conductance, iterations, flux,
                equation);
}
array iterativeDeconv(const array& image, const array& blur, unsigned iterations, float relaxation,
                      iterativeDeconvAlgo algorithm) {
    return call(af_iterative_deconv, image, blur, iterations, relaxation, algorithm);
}
array inverseDeconv(const array& image, const array& blur, float gamma,
                    inverseDeconvAlgo algorithm) {
    return call(af_inverse_deconv, image, blur, gamma, algorithm);
}

}  // namespace af
