// Backends, devices, memory and events.
#include "api/cpp/wrap.hpp"

#include <af/backend.h>
#include <af/device.h>
#include <af/event.h>
#include <af/internal.h>
#include <flashover/devices.h>
#include <flashover/runtime.h>

#include <utility>

namespace af {

using namespace wrapping;

namespace {

void* allocate(af_err (*function)(void**, dim_t), size_t elements, size_t size) {
    dim_t bytes = 0;
    if (__builtin_mul_overflow(elements, size, &bytes))
        fail(AF_ERR_NO_MEM, "no memory holds " + std::to_string(elements) + " elements");
    void* memory = nullptr;
    check(function(&memory, bytes));
    return memory;
}

}  // namespace

void setBackend(Backend backend) { check(af_set_backend(backend)); }
Backend getActiveBackend() { return call(af_get_active_backend); }
int getAvailableBackends() { return call(af_get_available_backends); }
unsigned getBackendCount() { return call(af_get_backend_count); }
Backend getBackendId(const array& x) { return call(af_get_backend_id, x); }
int getDeviceId(const array& x) { return call(af_get_device_id, x); }

void throwIfFailed(af_err code) { check(code); }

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

void printMemInfo(const char* title, int device) { check(af_print_mem_info(title, device)); }
void setMemStepSize(size_t bytes) { check(af_set_mem_step_size(bytes)); }
size_t getMemStepSize() { return call(af_get_mem_step_size); }

void* allocV2(size_t bytes) { return allocate(af_alloc_device_v2, bytes, 1); }
void* alloc(size_t elements, dtype type) {
    return allocate(af_alloc_device, elements, getSizeOf(type));
}
void* pinned(size_t elements, dtype type) {
    return allocate(af_alloc_pinned, elements, getSizeOf(type));
}
void* allocHost(size_t elements, dtype type) {
    return allocate(af_alloc_host, elements, getSizeOf(type));
}
void freeV2(const void* memory) { check(af_free_device_v2(const_cast<void*>(memory))); }
void free(const void* memory) { check(af_free_device(const_cast<void*>(memory))); }
void freePinned(const void* memory) { check(af_free_pinned(const_cast<void*>(memory))); }

template <typename Host>
Host* alloc(size_t elements) {
    return static_cast<Host*>(allocate(af_alloc_device, elements, sizeof(Host)));
}
template <typename Host>
Host* pinned(size_t elements) {
    return static_cast<Host*>(allocate(af_alloc_pinned, elements, sizeof(Host)));
}
template <typename Host>
Host* allocHost(size_t elements) {
    return static_cast<Host*>(allocate(af_alloc_host, elements, sizeof(Host)));
}

// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a type
#define INSTANTIATE(Host)                \
    template AFAPI Host* alloc(size_t);  \
    template AFAPI Host* pinned(size_t); \
    template AFAPI Host* allocHost(size_t);
// NOLINTEND(bugprone-macro-parentheses)
FOR_EACH_ELEMENT(INSTANTIATE)

event::event() { check(af_create_event(&handle_)); }
event::event(af_event handle) : handle_(handle) {}
event::event(event&& other) noexcept : handle_(std::exchange(other.handle_, nullptr)) {}
event::~event() { af_delete_event(handle_); }
event& event::operator=(event&& other) noexcept {
    std::swap(handle_, other.handle_);
    return *this;
}
af_event event::get() const { return handle_; }
void event::mark() { check(af_mark_event(handle_)); }
void event::enqueue() { check(af_enqueue_wait_event(handle_)); }
void event::block() const { check(af_block_event(handle_)); }

// The ABI passes the shapes by value.
// NOLINTNEXTLINE(performance-unnecessary-value-param)
array createStridedArray(const void* data, dim_t offset, dim4 dims, dim4 strides, dtype type,
                         source where) {
    return call(af_create_strided_array, data, offset, 4U, dims.get(), strides.get(), type, where);
}
dim4 getStrides(const array& x) {
    dim4 strides;
    check(af_get_strides(&strides[0], &strides[1], &strides[2], &strides[3], x.get()));
    return strides;
}
dim_t getOffset(const array& x) { return call(af_get_offset, x); }
void* getRawPtr(const array& x) {
    void* memory = nullptr;
    check(af_get_raw_ptr(&memory, x.get()));
    return memory;
}
bool isLinear(const array& x) { return call(af_is_linear, x); }
bool isOwner(const array& x) { return call(af_is_owner, x); }

array toDevice(const array& x, Backend backend, int device) {
    return call(flashover_to_device, x, backend, device);
}

void* getSyclQueue() {
    void* queue = nullptr;
    check(flashover_get_sycl_queue(&queue));
    return queue;
}

void copyBox(const target_corner& to, const source_corner& from, dim_t rows, dim_t columns,
             dim_t slices) {
    const dim_t extents[] = {rows, columns, slices};
    check(flashover_copy_box(&to.place, &from.place, extents));
}

void setThreadCount(int count) { check(flashover_set_thread_count(count)); }
int getThreadCount() { return call(flashover_get_thread_count); }
flashover_statistics getStatistics() { return call(flashover_get_statistics); }
void resetPeakMemory() { check(flashover_reset_peak_memory()); }

}  // namespace af
