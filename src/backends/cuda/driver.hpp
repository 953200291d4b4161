// The part of the driver API that we use. Its headers need not be installed.
#pragma once

#include "base/library.hpp"

#include <array>

namespace flashover::backends::cuda {

using Ref = void*;  // any of the driver's handles, or a device address

constexpr int out_of_memory = 2;
enum Attribute { Multiprocessors = 16, CapabilityMajor = 75, CapabilityMinor = 76 };

struct LaunchShape {
    std::array<unsigned, 3> groups, threads;
    unsigned dynamic_scratch = 0;
    Ref stream = nullptr;
    void* attributes = nullptr;
    unsigned attribute_count = 0;
};

enum PointerAttribute { MemoryType = 2, RangeStart = 11, RangeSize = 12 };

/// Laid out as CUDA_MEMCPY3D.
struct BoxCopy {
    struct Side {
        enum Kind { OnHost = 1, OnDevice = 2 };

        size_t x = 0, y = 0, z = 0, level = 0;
        Kind kind = OnHost;
        void* host = nullptr;
        Ref device = nullptr, array = nullptr, reserved = nullptr;
        size_t pitch = 0, rows = 0;
    };

    Side from, to;
    size_t bytes = 0, rows = 0, planes = 0;
};

struct Driver {
    Library library{{"libcuda.so.1"}, "the NVIDIA driver"};
    int (*initialize)(unsigned) = library["cuInit"];
    int (*describe)(int, const char**) = library["cuGetErrorString"];
    int (*count_devices)(int*) = library["cuDeviceGetCount"];
    int (*get_device)(int*, int) = library["cuDeviceGet"];
    int (*get_name)(char*, int, int) = library["cuDeviceGetName"];
    int (*get_attribute)(int*, int, int) = library["cuDeviceGetAttribute"];
    int (*get_memory)(size_t*, int) = library["cuDeviceTotalMem_v2"];
    int (*retain_context)(Ref*, int) = library["cuDevicePrimaryCtxRetain"];
    int (*set_context)(Ref) = library["cuCtxSetCurrent"];
    int (*create_stream)(Ref*, unsigned) = library["cuStreamCreate"];
    int (*synchronize)(Ref) = library["cuStreamSynchronize"];
    int (*allocate)(Ref*, size_t) = library["cuMemAlloc_v2"];
    int (*release)(Ref) = library["cuMemFree_v2"];
    int (*upload)(Ref, const void*, size_t, Ref) = library["cuMemcpyHtoDAsync_v2"];
    int (*download)(void*, Ref, size_t, Ref) = library["cuMemcpyDtoHAsync_v2"];
    int (*copy_box)(const BoxCopy*, Ref) = library["cuMemcpy3DAsync_v2"];
    int (*allocate_pinned)(void**, size_t, unsigned) = library["cuMemHostAlloc"];
    int (*release_pinned)(void*) = library["cuMemFreeHost"];
    int (*ask_pointer)(void*, int, const void*) = library["cuPointerGetAttribute"];
    int (*ask_pointer_leniently)(unsigned, int*, void**,
                                 const void*) = library["cuPointerGetAttributes"];
    int (*create_event)(Ref*, unsigned) = library["cuEventCreate"];
    int (*record_event)(Ref, Ref) = library["cuEventRecord"];
    int (*await_event)(Ref) = library["cuEventSynchronize"];
    int (*destroy_event)(Ref) = library["cuEventDestroy_v2"];
    int (*load_module)(Ref*, const void*) = library["cuModuleLoadData"];
    int (*unload_module)(Ref) = library["cuModuleUnload"];
    int (*get_function)(Ref*, Ref, const char*) = library["cuModuleGetFunction"];
    int (*launch)(const LaunchShape*, Ref, const void**, void**) = library["cuLaunchKernelEx"];
};

const Driver& driver();

/// Throws the driver's reason unless `status` is zero.
void check(int status);

}  // namespace flashover::backends::cuda
