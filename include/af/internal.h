/* Where an array lies in memory. Asking evaluates it. Strides and offsets count elements. */
#pragma once

#include <af/defines.h>

#include <af/dim4.hpp>

#ifdef __cplusplus
namespace af {

class array;

/// The first stride is 1 and the others are positive. Host memory is copied, up to the last
/// element; device memory is wrapped, as by af_device_array.
AFAPI array createStridedArray(const void* data, dim_t offset, dim4 dims, dim4 strides, dtype type,
                               source where);

/// The start of the buffer, which the array's copies and parts share. Your code may use it until
/// you unlock the array, but it is not locked: it goes when its arrays do.
AFAPI void* getRawPtr(const array& x);

/// From getRawPtr() to the first element, and from each element to the next along each axis.
AFAPI dim_t getOffset(const array& x);
AFAPI dim4 getStrides(const array& x);

/// Whether the elements are adjacent and in order.
AFAPI bool isLinear(const array& x);

/// Whether it is linear, starts its buffer, and is no part of another array.
AFAPI bool isOwner(const array& x);

}  // namespace af
#endif

AF_BEGIN_C

AFAPI af_err af_create_strided_array(af_array* out, const void* data, dim_t offset, unsigned rank,
                                     const dim_t* dims, const dim_t* strides, af_dtype type,
                                     af_source where);
AFAPI af_err af_get_raw_ptr(void** memory, af_array x);
AFAPI af_err af_get_offset(dim_t* offset, af_array x);
AFAPI af_err af_get_strides(dim_t* s0, dim_t* s1, dim_t* s2, dim_t* s3, af_array x);
AFAPI af_err af_is_linear(bool* is_linear, af_array x);
AFAPI af_err af_is_owner(bool* is_owner, af_array x);

/* The size of the whole buffer. */
AFAPI af_err af_get_allocated_bytes(size_t* bytes, af_array x);

AF_END_C
