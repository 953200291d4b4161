/* ArrayFire's header of this name has no functions. For the SYCL queue, see flashover/devices.h. */
#pragma once

#include <af/array.h>
#include <af/defines.h>
#include <af/device.h>

typedef enum {
    AF_ONEAPI_PLATFORM_UNKNOWN = -1,
    AF_ONEAPI_PLATFORM_AMD,
    AF_ONEAPI_PLATFORM_APPLE,
    AF_ONEAPI_PLATFORM_INTEL,
    AF_ONEAPI_PLATFORM_NVIDIA,
    AF_ONEAPI_PLATFORM_BEIGNET,
    AF_ONEAPI_PLATFORM_POCL
} af_oneapi_platform;
