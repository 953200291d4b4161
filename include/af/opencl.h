/* Running your own OpenCL code beside Flashover's. The OpenCL backend must be active. */
#pragma once

#include <af/array.h>
#include <af/defines.h>
#include <af/device.h>

#ifndef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 120
#endif
#include <CL/cl.h>

typedef enum {
    AFCL_DEVICE_TYPE_UNKNOWN = -1,
    AFCL_DEVICE_TYPE_CPU = CL_DEVICE_TYPE_CPU,
    AFCL_DEVICE_TYPE_GPU = CL_DEVICE_TYPE_GPU,
    AFCL_DEVICE_TYPE_ACC = CL_DEVICE_TYPE_ACCELERATOR
} afcl_device_type;

typedef enum {
    AFCL_PLATFORM_UNKNOWN = -1,
    AFCL_PLATFORM_AMD,
    AFCL_PLATFORM_APPLE,
    AFCL_PLATFORM_INTEL,
    AFCL_PLATFORM_NVIDIA,
    AFCL_PLATFORM_BEIGNET,
    AFCL_PLATFORM_POCL
} afcl_platform;

AF_BEGIN_C

/* Those of the active device. With `retain`, you own a reference, and must release it. */
AFAPI af_err afcl_get_context(cl_context* context, bool retain);
AFAPI af_err afcl_get_queue(cl_command_queue* queue, bool retain);
AFAPI af_err afcl_get_device_id(cl_device_id* device);
AFAPI af_err afcl_get_device_type(afcl_device_type* type);
AFAPI af_err afcl_get_platform(afcl_platform* platform);

/* These choose the active device. */
AFAPI af_err afcl_set_device_id(cl_device_id device);
AFAPI af_err afcl_set_device_context(cl_device_id device, cl_context context);

/* Lists one more device, last, which works in your context. The queue is in order, or null for a
 * new one. */
AFAPI af_err afcl_add_device_context(cl_device_id device, cl_context context,
                                     cl_command_queue queue);

/* Takes a device that you added, and that is not active, off the list. Its arrays stay usable. */
AFAPI af_err afcl_delete_device_context(cl_device_id device, cl_context context);

AF_END_C

#ifdef __cplusplus
namespace afcl {

using deviceType = afcl_device_type;
using platform = afcl_platform;

namespace detail {

template <typename Result, typename... Arguments>
Result ask(af_err (*function)(Result*, Arguments...), Arguments... arguments) {
    Result result{};
    af::throwIfFailed(function(&result, arguments...));
    return result;
}

}  // namespace detail

/// Those of the active device. With `retain`, you own a reference, and must release it.
inline cl_context getContext(bool retain = false) { return detail::ask(afcl_get_context, retain); }
inline cl_command_queue getQueue(bool retain = false) {
    return detail::ask(afcl_get_queue, retain);
}
inline cl_device_id getDeviceId() { return detail::ask(afcl_get_device_id); }
inline deviceType getDeviceType() { return detail::ask(afcl_get_device_type); }
inline platform getPlatform() { return detail::ask(afcl_get_platform); }

/// Chooses the active device.
inline void setDeviceId(cl_device_id device) { af::throwIfFailed(afcl_set_device_id(device)); }
inline void setDevice(cl_device_id device, cl_context context) {
    af::throwIfFailed(afcl_set_device_context(device, context));
}

/// Lists one more device, which works in your context and queue, or takes it off the list again.
inline void addDevice(cl_device_id device, cl_context context, cl_command_queue queue) {
    af::throwIfFailed(afcl_add_device_context(device, context, queue));
}
inline void deleteDevice(cl_device_id device, cl_context context) {
    af::throwIfFailed(afcl_delete_device_context(device, context));
}

/// An array in a buffer of the active device's context. It takes over your reference to the
/// buffer, or with `retain` adds one of its own.
inline af::array array(const af::dim4& dims, cl_mem buffer, af::dtype type, bool retain = false) {
    af_array handle = nullptr;
    af::throwIfFailed(af_device_array(&handle, buffer, 4, dims.get(), type));
    if (retain) clRetainMemObject(buffer);
    return af::array(handle);
}
inline af::array array(dim_t d0, cl_mem buffer, af::dtype type, bool retain = false) {
    return array(af::dim4(d0), buffer, type, retain);
}
inline af::array array(dim_t d0, dim_t d1, cl_mem buffer, af::dtype type, bool retain = false) {
    return array(af::dim4(d0, d1), buffer, type, retain);
}
inline af::array array(dim_t d0, dim_t d1, dim_t d2, cl_mem buffer, af::dtype type,
                       bool retain = false) {
    return array(af::dim4(d0, d1, d2), buffer, type, retain);
}
inline af::array array(dim_t d0, dim_t d1, dim_t d2, dim_t d3, cl_mem buffer, af::dtype type,
                       bool retain = false) {
    return array(af::dim4(d0, d1, d2, d3), buffer, type, retain);
}

}  // namespace afcl
#endif
