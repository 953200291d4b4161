/* The types that the other headers share. Their names and numbers are ArrayFire's ABI. */
#pragma once

#include <af/version.h>
#include <stdbool.h>
#include <stddef.h>

#define AFAPI __attribute__((visibility("default")))

#ifdef __cplusplus
#define AF_BEGIN_C extern "C" {
#define AF_END_C }
#else
#define AF_BEGIN_C
#define AF_END_C
#endif

#ifndef AF_API_VERSION
#define AF_API_VERSION AF_API_VERSION_CURRENT
#endif

#define AF_MAX_DIMS 4

/* An extent, a stride or a count. */
typedef long long dim_t;

/* A handle. One that was released, or never given out, is an error to use and not a crash. */
typedef void* af_array;

/* What a C function returns. af_get_last_error has the message. */
typedef enum {
    AF_SUCCESS = 0,

    /* The machine. */
    AF_ERR_NO_MEM = 101,
    AF_ERR_DRIVER = 102,
    AF_ERR_RUNTIME = 103,

    /* The arguments. */
    AF_ERR_INVALID_ARRAY = 201,
    AF_ERR_ARG = 202,
    AF_ERR_SIZE = 203,
    AF_ERR_TYPE = 204,
    AF_ERR_DIFF_TYPE = 205,
    AF_ERR_BATCH = 207,
    AF_ERR_DEVICE = 208,

    /* What the library or the device lacks. */
    AF_ERR_NOT_SUPPORTED = 301,
    AF_ERR_NOT_CONFIGURED = 302,
    AF_ERR_NONFREE = 303,
    AF_ERR_NO_DBL = 401,
    AF_ERR_NO_GFX = 402,
    AF_ERR_NO_HALF = 403,

    /* Backends. */
    AF_ERR_LOAD_LIB = 501,
    AF_ERR_LOAD_SYM = 502,
    AF_ERR_ARR_BKND_MISMATCH = 503,

    AF_ERR_INTERNAL = 998,
    AF_ERR_UNKNOWN = 999
} af_err;

/* Floats, complex numbers, bools, and signed and unsigned integers, with the bits in a component.
 */
typedef enum { f32, c32, f64, c64, b8, s32, u32, u8, s64, u64, s16, u16, f16, s8 } af_dtype;

/* Where a pointer points. */
typedef enum { afDevice, afHost } af_source;

/* The default is CUDA, then an OpenCL GPU, then the CPU. */
typedef enum {
    AF_BACKEND_DEFAULT = 0,
    AF_BACKEND_CPU = 1,
    AF_BACKEND_CUDA = 2,
    AF_BACKEND_OPENCL = 4,
    AF_BACKEND_ONEAPI = 8
} af_backend;

/* A result the size of the signal, or one with every overlap. */
typedef enum { AF_CONV_DEFAULT, AF_CONV_EXPAND } af_conv_mode;

/* Whichever costs less, direct sums, or a product of spectra. */
typedef enum { AF_CONV_AUTO, AF_CONV_SPATIAL, AF_CONV_FREQ } af_conv_domain;

/* Which gradient of a convolution layer to compute. */
typedef enum {
    AF_CONV_GRADIENT_DEFAULT,
    AF_CONV_GRADIENT_FILTER,
    AF_CONV_GRADIENT_DATA,
    AF_CONV_GRADIENT_BIAS
} af_conv_gradient_type;

/* Flags for a matrix, which can be combined. */
typedef enum {
    /* How to read a matrix: as it is, transposed, transposed and conjugated, or conjugated. */
    AF_MAT_NONE = 0,
    AF_MAT_TRANS = 1,
    AF_MAT_CTRANS = 2,
    AF_MAT_CONJ = 4,

    /* What the caller promises about it. */
    AF_MAT_UPPER = 32,
    AF_MAT_LOWER = 64,
    AF_MAT_DIAG_UNIT = 128,
    AF_MAT_SYM = 512,
    AF_MAT_POSDEF = 1024,
    AF_MAT_ORTHOG = 2048,
    AF_MAT_TRI_DIAG = 4096,
    AF_MAT_BLOCK_DIAG = 8192
} af_mat_prop;

/* Of all the elements as one vector, or of a matrix. */
typedef enum {
    AF_NORM_VECTOR_1,
    AF_NORM_VECTOR_INF,
    AF_NORM_VECTOR_2,
    AF_NORM_VECTOR_P,
    AF_NORM_MATRIX_1,
    AF_NORM_MATRIX_INF,
    AF_NORM_MATRIX_2,
    AF_NORM_MATRIX_L_PQ,
    AF_NORM_EUCLID = AF_NORM_VECTOR_2
} af_norm_type;

/* Every element, or the non-zero ones by rows, by columns, or with both coordinates. */
typedef enum { AF_STORAGE_DENSE, AF_STORAGE_CSR, AF_STORAGE_CSC, AF_STORAGE_COO } af_storage;

/* What a scan accumulates. */
typedef enum { AF_BINARY_ADD, AF_BINARY_MUL, AF_BINARY_MIN, AF_BINARY_MAX } af_binary_op;

/* Which end topk() takes. The default is the largest, and every form is stable. */
typedef enum {
    AF_TOPK_DEFAULT = 0,
    AF_TOPK_MIN = 1,
    AF_TOPK_MAX = 2,
    AF_TOPK_STABLE = 4,
    AF_TOPK_STABLE_MIN = 5,
    AF_TOPK_STABLE_MAX = 6
} af_topk_function;

/* A sample divides by n - 1; the others divide by n. */
typedef enum { AF_VARIANCE_DEFAULT, AF_VARIANCE_SAMPLE, AF_VARIANCE_POPULATION } af_var_bias;

/* Philox and Threefry fuse. The Mersenne engine runs on the host. */
typedef enum {
    AF_RANDOM_ENGINE_PHILOX_4X32_10 = 100,
    AF_RANDOM_ENGINE_THREEFRY_2X32_16 = 200,
    AF_RANDOM_ENGINE_MERSENNE_GP11213 = 300,
    AF_RANDOM_ENGINE_PHILOX = 100,
    AF_RANDOM_ENGINE_THREEFRY = 200,
    AF_RANDOM_ENGINE_MERSENNE = 300,
    AF_RANDOM_ENGINE_DEFAULT = 100
} af_random_engine_type;

/* How to find values between samples. */
typedef enum {
    AF_INTERP_NEAREST,
    AF_INTERP_LINEAR,
    AF_INTERP_BILINEAR,
    AF_INTERP_CUBIC,
    AF_INTERP_LOWER,
    AF_INTERP_LINEAR_COSINE,
    AF_INTERP_BILINEAR_COSINE,
    AF_INTERP_BICUBIC,
    AF_INTERP_CUBIC_SPLINE,
    AF_INTERP_BICUBIC_SPLINE
} af_interp_type;

/* What lies past an edge: zeros, a reflection, the edge itself, or the opposite side. */
typedef enum { AF_PAD_ZERO, AF_PAD_SYM, AF_PAD_CLAMP_TO_EDGE, AF_PAD_PERIODIC } af_border_type;

/* How many neighbours touch a pixel. */
typedef enum { AF_CONNECTIVITY_4 = 4, AF_CONNECTIVITY_8 = 8 } af_connectivity;

/* Sums of absolute and of squared differences, correlation, and the Hamming distance. A leading Z
 * takes each side's mean away first, and a leading L scales one mean to the other. */
typedef enum {
    AF_SAD,
    AF_ZSAD,
    AF_LSAD,
    AF_SSD,
    AF_ZSSD,
    AF_LSSD,
    AF_NCC,
    AF_ZNCC,
    AF_SHD
} af_match_type;

/* Colour spaces. */
typedef enum { AF_GRAY, AF_RGB, AF_HSV, AF_YCbCr } af_cspace_t;

/* Named after their ITU-R recommendations. */
typedef enum { AF_YCC_601 = 601, AF_YCC_709 = 709, AF_YCC_2020 = 2020 } af_ycc_std;

/* Which moments of an image to find. They can be combined. */
typedef enum {
    AF_MOMENT_M00 = 1,
    AF_MOMENT_M01 = 2,
    AF_MOMENT_M10 = 4,
    AF_MOMENT_M11 = 8,
    AF_MOMENT_FIRST_ORDER = 15
} af_moment_type;

/* Whether canny() is given its high threshold, or finds it by Otsu's method. */
typedef enum { AF_CANNY_THRESHOLD_MANUAL, AF_CANNY_THRESHOLD_AUTO_OTSU } af_canny_threshold;

/* How anisotropicDiffusion() lessens the flow across a slope. The default is exponential. */
typedef enum { AF_FLUX_DEFAULT, AF_FLUX_QUADRATIC, AF_FLUX_EXPONENTIAL } af_flux_function;

/* By the gradient, which is the default, or by modified curvature. */
typedef enum { AF_DIFFUSION_DEFAULT, AF_DIFFUSION_GRAD, AF_DIFFUSION_MCDE } af_diffusion_eq;

/* The default is Tikhonov's method. */
typedef enum { AF_INVERSE_DECONV_DEFAULT, AF_INVERSE_DECONV_TIKHONOV } af_inverse_deconv_algo;

/* The default is Landweber's method. */
typedef enum {
    AF_ITERATIVE_DECONV_DEFAULT,
    AF_ITERATIVE_DECONV_LANDWEBER,
    AF_ITERATIVE_DECONV_RICHARDSONLUCY
} af_iterative_deconv_algo;

/* The most matches within a threshold, or the least median error. */
typedef enum { AF_HOMOGRAPHY_RANSAC, AF_HOMOGRAPHY_LMEDS } af_homography_type;

/* Formats of image files. PPM is text, and PPMRAW binary. */
typedef enum {
    AF_FIF_BMP = 0,
    AF_FIF_JPEG = 2,
    AF_FIF_PNG = 13,
    AF_FIF_PPM = 14,
    AF_FIF_PPMRAW = 15,
    AF_FIF_TIFF = 18,

    /* These are refused. */
    AF_FIF_ICO = 1,
    AF_FIF_JNG = 3,
    AF_FIF_PSD = 20,
    AF_FIF_HDR = 26,
    AF_FIF_EXR = 29,
    AF_FIF_JP2 = 31,
    AF_FIF_RAW = 34
} af_image_format;

/* How a window colours an image of one channel. The default is grey. */
typedef enum {
    AF_COLORMAP_DEFAULT,
    AF_COLORMAP_SPECTRUM,
    AF_COLORMAP_COLORS,
    AF_COLORMAP_RED,
    AF_COLORMAP_MOOD,
    AF_COLORMAP_HEAT,
    AF_COLORMAP_BLUE,
    AF_COLORMAP_INFERNO,
    AF_COLORMAP_MAGMA,
    AF_COLORMAP_PLASMA,
    AF_COLORMAP_VIRIDIS
} af_colormap;

/* What a scatter plot draws at each point. With none, it draws a line. */
typedef enum {
    AF_MARKER_NONE,
    AF_MARKER_POINT,
    AF_MARKER_CIRCLE,
    AF_MARKER_SQUARE,
    AF_MARKER_TRIANGLE,
    AF_MARKER_CROSS,
    AF_MARKER_PLUS,
    AF_MARKER_STAR
} af_marker_type;

#ifdef __cplusplus
namespace af {

using dtype = af_dtype;
using source = af_source;
using Backend = af_backend;
using convMode = af_conv_mode;
using convDomain = af_conv_domain;
using matProp = af_mat_prop;
using convGradientType = af_conv_gradient_type;
using trans = af_mat_prop;
using normType = af_norm_type;
using storage = af_storage;
using binaryOp = af_binary_op;
using topkFunction = af_topk_function;
using varBias = af_var_bias;
using randomEngineType = af_random_engine_type;
using interpType = af_interp_type;
using borderType = af_border_type;
using connectivity = af_connectivity;
using matchType = af_match_type;
using CSpace = af_cspace_t;
using YCCStd = af_ycc_std;
using momentType = af_moment_type;
using cannyThreshold = af_canny_threshold;
using fluxFunction = af_flux_function;
using diffusionEq = af_diffusion_eq;
using inverseDeconvAlgo = af_inverse_deconv_algo;
using iterativeDeconvAlgo = af_iterative_deconv_algo;
using imageFormat = af_image_format;
using ColorMap = af_colormap;
using markerType = af_marker_type;

}  // namespace af
#endif
