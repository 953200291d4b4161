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

/// Devices are numbered from 0. Each thread has its own active one.
AFAPI int getDeviceCount();
AFAPI int getDevice();
AFAPI void setDevice(int device);

/// Whether a device has f64 and c64. Every device has f16.
AFAPI bool isDoubleAvailable(int device);
AFAPI bool isHalfAvailable(int device);

/// Waits for what has been launched. It evaluates nothing.
AFAPI void sync(int device = -1);

/// What is held from the device, and how much of that arrays are using. Any pointer may be null.
AFAPI void deviceMemInfo(size_t* held_bytes, size_t* held_buffers, size_t* used_bytes,
                         size_t* used_buffers);

/// Gives unused memory back to the device.
AFAPI void deviceGC();

/// Prints `title` and those counts.
AFAPI void printMemInfo(const char* title = nullptr, int device = -1);

/// The least difference between the sizes of two buffers. It counts as the next power of two.
AFAPI void setMemStepSize(size_t bytes);
AFAPI size_t getMemStepSize();

/// Memory on the active device: a pointer, or under OpenCL a cl_mem. It is locked until freed.
AFAPI void* allocV2(size_t bytes);
AFAPI void freeV2(const void* memory);

/// The older forms. Under OpenCL they give and take a cl::Buffer*.
AFAPI void* alloc(size_t elements, dtype type);
template <typename Host>
AFAPI Host* alloc(size_t elements);
AFAPI void free(const void* memory);

/// Host memory that the active device copies at full speed.
AFAPI void* pinned(size_t elements, dtype type);
template <typename Host>
AFAPI Host* pinned(size_t elements);
AFAPI void freePinned(const void* memory);

/// Ordinary host memory.
AFAPI void* allocHost(size_t elements, dtype type);
template <typename Host>
AFAPI Host* allocHost(size_t elements);
AFAPI void freeHost(const void* memory);

/// Throws an af::exception with the latest error's message, unless `code` is AF_SUCCESS.
AFAPI void throwIfFailed(af_err code);

}  // namespace af
#endif

AF_BEGIN_C

/* Finds the default device, which otherwise happens on first use. */
AFAPI af_err af_init(void);

AFAPI af_err af_info(void);
AFAPI af_err af_info_string(char** text, bool verbose);
AFAPI af_err af_device_info(char* name, char* platform, char* toolkit, char* compute);
AFAPI af_err af_get_device_count(int* count);
AFAPI af_err af_get_device(int* device);
AFAPI af_err af_set_device(int device);

/* Whether a device has f64 and c64. Every device has f16. */
AFAPI af_err af_get_dbl_support(bool* available, int device);
AFAPI af_err af_get_half_support(bool* available, int device);

AFAPI af_err af_sync(int device);
AFAPI af_err af_device_mem_info(size_t* held_bytes, size_t* held_buffers, size_t* used_bytes,
                                size_t* used_buffers);
AFAPI af_err af_device_gc(void);
AFAPI af_err af_print_mem_info(const char* title, int device);
AFAPI af_err af_set_mem_step_size(size_t bytes);
AFAPI af_err af_get_mem_step_size(size_t* bytes);

/* Memory on the active device: a pointer, or under OpenCL a cl_mem. It is locked until freed. */
AFAPI af_err af_alloc_device_v2(void** memory, dim_t bytes);
AFAPI af_err af_free_device_v2(void* memory);

/* The older forms. Under OpenCL they give and take a cl::Buffer*. */
AFAPI af_err af_alloc_device(void** memory, dim_t bytes);
AFAPI af_err af_free_device(void* memory);

/* Host memory that the active device copies at full speed. */
AFAPI af_err af_alloc_pinned(void** memory, dim_t bytes);
AFAPI af_err af_free_pinned(void* memory);

/* Ordinary host memory. */
AFAPI af_err af_alloc_host(void** memory, dim_t bytes);
AFAPI af_err af_free_host(void* memory);

/* An array in `memory`, on the active device, without a copy. Memory that you allocated with the
 * driver is freed with the array, unless you lock the array. */
AFAPI af_err af_device_array(af_array* out, void* memory, unsigned rank, const dim_t* dims,
                             af_dtype type);

/* Locks the array, and gives dense memory that no other array shares. Null if it is empty. */
AFAPI af_err af_get_device_ptr(void** memory, af_array x);

/* While an array is locked, your code may use its memory between any two calls, and the memory
 * outlives the array. The `device_ptr` names are older ones for the same calls. */
AFAPI af_err af_lock_array(af_array x);
AFAPI af_err af_unlock_array(af_array x);
AFAPI af_err af_is_locked_array(bool* is_locked, af_array x);
AFAPI af_err af_lock_device_ptr(af_array x);
AFAPI af_err af_unlock_device_ptr(af_array x);

/* AF_JIT_KERNEL_CACHE_DIRECTORY wins, unless `overrides` is not zero. */
AFAPI af_err af_set_kernel_cache_directory(const char* path, int overrides);

/* With a null `path`, it sets `length` to the path's. A final zero is written only if there is
 * room. */
AFAPI af_err af_get_kernel_cache_directory(size_t* length, char* path);

AF_END_C
