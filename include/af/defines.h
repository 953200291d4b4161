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

typedef long long dim_t;

/* A handle. One that was released, or never given out, is an error to use and not a crash. */
typedef void* af_array;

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

/* The default is the fastest present. */
typedef enum {
    AF_BACKEND_DEFAULT = 0,
    AF_BACKEND_CPU = 1,
    AF_BACKEND_CUDA = 2,
    AF_BACKEND_OPENCL = 4,
    AF_BACKEND_ONEAPI = 8
} af_backend;

/* A result the size of the signal, or one with every overlap. */
typedef enum { AF_CONV_DEFAULT, AF_CONV_EXPAND } af_conv_mode;
typedef enum { AF_CONV_AUTO, AF_CONV_SPATIAL, AF_CONV_FREQ } af_conv_domain;

/* How to read a matrix: as it is, transposed, transposed and conjugated, or conjugated. */
typedef enum { AF_MAT_NONE = 0, AF_MAT_TRANS = 1, AF_MAT_CTRANS = 2, AF_MAT_CONJ = 4 } af_mat_prop;

#ifdef __cplusplus
namespace af {

using dtype = af_dtype;
using source = af_source;
using Backend = af_backend;
using convMode = af_conv_mode;
using convDomain = af_conv_domain;
using matProp = af_mat_prop;

}  // namespace af
#endif
