// Taking noise and blur out of images.
#include "api/c/boundary.hpp"
#include "ops/elementwise/elementwise.hpp"
#include "ops/image/deconvolution.hpp"
#include "ops/image/smoothing.hpp"

#include <af/image.h>

using namespace flashover;
using namespace flashover::api;

namespace {

Array single_or_double(af_array image) {
    const Array& x = get(image);
    ops::require_real(x);
    return x.type() == DType::F64 ? x : ops::cast(x, DType::F32);
}

}  // namespace

af_err af_bilateral(af_array* out, af_array image, float spatial_sigma, float chromatic_sigma,
                    bool /*is_color*/) {
    return give(__func__, out, [&] {
        return ops::bilateral(single_or_double(image), spatial_sigma, chromatic_sigma);
    });
}

af_err af_mean_shift(af_array* out, af_array image, float spatial_sigma, float chromatic_sigma,
                     unsigned iterations, bool is_color) {
    return give(__func__, out, [&] {
        return ops::mean_shift(get(image), spatial_sigma, chromatic_sigma, iterations, is_color);
    });
}

af_err af_anisotropic_diffusion(af_array* out, af_array image, float time_step, float conductance,
                                unsigned iterations, af_flux_function flux,
                                af_diffusion_eq equation) {
    return give(__func__, out, [&] {
        check_choice(flux, AF_FLUX_EXPONENTIAL, "a flux function");
        check_choice(equation, AF_DIFFUSION_MCDE, "a diffusion equation");
        const ops::Flow flow = equation == AF_DIFFUSION_MCDE ? ops::Flow::Curvature
                               : flux == AF_FLUX_QUADRATIC   ? ops::Flow::Quadratic
                                                             : ops::Flow::Exponential;
        return ops::diffuse(single_or_double(image), time_step, conductance, iterations, flow);
    });
}

af_err af_iterative_deconv(af_array* out, af_array image, af_array blur, unsigned iterations,
                           float relaxation, af_iterative_deconv_algo algorithm) {
    return give(__func__, out, [&] {
        check_choice(algorithm, AF_ITERATIVE_DECONV_RICHARDSONLUCY, "an iterative algorithm");
        const Array x = single_or_double(image);
        return algorithm == AF_ITERATIVE_DECONV_RICHARDSONLUCY
                   ? ops::deconvolve_richardson_lucy(x, get(blur), iterations)
                   : ops::deconvolve_landweber(x, get(blur), iterations, relaxation);
    });
}

af_err af_inverse_deconv(af_array* out, af_array image, af_array blur, float gamma,
                         af_inverse_deconv_algo algorithm) {
    return give(__func__, out, [&] {
        check_choice(algorithm, AF_INVERSE_DECONV_TIKHONOV, "an inverse algorithm");
        return ops::deconvolve_tikhonov(single_or_double(image), get(blur), gamma);
    });
}
