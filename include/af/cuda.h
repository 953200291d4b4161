/* Running your own CUDA code beside Flashover's. The CUDA backend must be active.
 *
 * It needs none of the toolkit's headers. For afcu_cublasSetMathMode, include cublas_v2.h first or
 * define AF_DEFINE_CUDA_TYPES. */
#pragma once

#include <af/defines.h>
#include <af/device.h>
#include <af/exception.h>

#if defined(__NVCC__)
#include <cublas_v2.h>
#include <cuda.h>
#include <cuda_runtime.h>
#elif defined(AF_DEFINE_CUDA_TYPES)
typedef enum {
    CUBLAS_DEFAULT_MATH = 0,
    CUBLAS_TENSOR_OP_MATH = 1,
    CUBLAS_PEDANTIC_MATH = 2,
    CUBLAS_TF32_TENSOR_OP_MATH = 3,
    CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION = 16
} cublasMath_t;
#endif

#ifndef __DRIVER_TYPES_H__
typedef struct CUstream_st* cudaStream_t;
#endif

AF_BEGIN_C

/* The stream on which a device does all its work, in the device's primary context. */
AFAPI af_err afcu_get_stream(cudaStream_t* stream, int device);

/* CUDA's number for a device, and choosing the active device by that number. */
AFAPI af_err afcu_get_native_id(int* native, int device);
AFAPI af_err afcu_set_native_id(int native);

#if defined(CUBLAS_API_H_) || defined(AF_DEFINE_CUDA_TYPES)
/* For the active device's matrix products. */
AFAPI af_err afcu_cublasSetMathMode(cublasMath_t mode);
#endif

AF_END_C

#ifdef __cplusplus
namespace afcu {

/// The stream on which a device does all its work.
inline cudaStream_t getStream(int device) {
    cudaStream_t stream = nullptr;
    af::throwIfFailed(afcu_get_stream(&stream, device));
    return stream;
}

/// CUDA's number for a device.
inline int getNativeId(int device) {
    int native = 0;
    af::throwIfFailed(afcu_get_native_id(&native, device));
    return native;
}

/// Chooses the active device by CUDA's number.
inline void setNativeId(int native) { af::throwIfFailed(afcu_set_native_id(native)); }

}  // namespace afcu
#endif
