/* The devices of the active backend. A device number of -1 means the active one. */
#pragma once

#include <af/defines.h>

#ifdef __cplusplus
namespace af {

/// Lists the devices, on standard output or in a string for freeHost().
AFAPI void info();
AFAPI const char* infoString(bool verbose = false);

/// The buffers hold 64, 10, 64 and 10 characters.
AFAPI void deviceInfo(char* name, char* platform, char* toolkit, char* compute);

AFAPI int getDeviceCount();
AFAPI int getDevice();
AFAPI void setDevice(int device);
AFAPI bool isDoubleAvailable(int device);
AFAPI bool isHalfAvailable(int device);

/// Waits for what has been launched. It evaluates nothing.
AFAPI void sync(int device = -1);

/// What is held from the device, and how much of that arrays are using. Any pointer may be null.
AFAPI void deviceMemInfo(size_t* held_bytes, size_t* held_buffers, size_t* used_bytes,
                         size_t* used_buffers);

/// Gives unused memory back to the device.
AFAPI void deviceGC();

AFAPI void* allocHost(size_t elements, dtype type);
AFAPI void freeHost(const void* memory);

}  // namespace af
#endif

AF_BEGIN_C

AFAPI af_err af_init(void);
AFAPI af_err af_info(void);
AFAPI af_err af_info_string(char** text, bool verbose);
AFAPI af_err af_device_info(char* name, char* platform, char* toolkit, char* compute);
AFAPI af_err af_get_device_count(int* count);
AFAPI af_err af_get_device(int* device);
AFAPI af_err af_set_device(int device);
AFAPI af_err af_get_dbl_support(bool* available, int device);
AFAPI af_err af_get_half_support(bool* available, int device);
AFAPI af_err af_sync(int device);
AFAPI af_err af_device_mem_info(size_t* held_bytes, size_t* held_buffers, size_t* used_bytes,
                                size_t* used_buffers);
AFAPI af_err af_device_gc(void);
AFAPI af_err af_alloc_host(void** memory, dim_t bytes);
AFAPI af_err af_free_host(void* memory);

/* AF_JIT_KERNEL_CACHE_DIRECTORY wins, unless `overrides` is not zero. */
AFAPI af_err af_set_kernel_cache_directory(const char* path, int overrides);

/* With a null `path`, it sets `length` to the path's. A final zero is written only if there is
 * room. */
AFAPI af_err af_get_kernel_cache_directory(size_t* length, char* path);

AF_END_C
