// Backends, devices, memory and printing.
#include "api/cpp/wrap.hpp"

#include <af/backend.h>
#include <af/device.h>
#include <af/util.h>
#include <flashover/runtime.h>

namespace af {

using namespace wrap;

void setBackend(Backend backend) { check(af_set_backend(backend)); }
Backend getActiveBackend() { return call(af_get_active_backend); }
int getAvailableBackends() { return call(af_get_available_backends); }
unsigned getBackendCount() { return call(af_get_backend_count); }
Backend getBackendId(const array& x) { return call(af_get_backend_id, x); }
int getDeviceId(const array& x) { return call(af_get_device_id, x); }

void info() { check(af_info()); }
const char* infoString(bool verbose) { return call(af_info_string, verbose); }
void deviceInfo(char* name, char* platform, char* toolkit, char* compute) {
    check(af_device_info(name, platform, toolkit, compute));
}
int getDeviceCount() { return call(af_get_device_count); }
int getDevice() { return call(af_get_device); }
void setDevice(int device) { check(af_set_device(device)); }
bool isDoubleAvailable(int device) { return call(af_get_dbl_support, device); }
bool isHalfAvailable(int device) { return call(af_get_half_support, device); }
void sync(int device) { check(af_sync(device)); }
void deviceGC() { check(af_device_gc()); }
void freeHost(const void* memory) { check(af_free_host(const_cast<void*>(memory))); }

void deviceMemInfo(size_t* held_bytes, size_t* held_buffers, size_t* used_bytes,
                   size_t* used_buffers) {
    check(af_device_mem_info(held_bytes, held_buffers, used_bytes, used_buffers));
}

void* allocHost(size_t elements, dtype type) {
    dim_t bytes = 0;
    if (__builtin_mul_overflow(elements, getSizeOf(type), &bytes))
        fail(AF_ERR_NO_MEM, "allocHost: " + std::to_string(elements) + " elements are too many");
    void* memory = nullptr;
    check(af_alloc_host(&memory, bytes));
    return memory;
}

void print(const char* title, const array& x) { print(title, x, 4); }
void print(const char* title, const array& x, int precision) {
    check(af_print_array_gen(title, x.get(), precision));
}
const char* toString(const char* title, const array& x, int precision, bool transpose) {
    return call(af_array_to_string, title, x, precision, transpose);
}
void toString(char** text, const char* title, const array& x, int precision, bool transpose) {
    check(af_array_to_string(text, title, x.get(), precision, transpose));
}
size_t getSizeOf(dtype type) { return call(af_get_size_of, type); }

void setThreadCount(int count) { check(flashover_set_thread_count(count)); }
int getThreadCount() { return call(flashover_get_thread_count); }
flashover_statistics getStatistics() { return call(flashover_get_statistics); }
void resetPeakMemory() { check(flashover_reset_peak_memory()); }

}  // namespace af
