// The members that move an array's elements to and from the caller's memory, or share them.
#include "api/cpp/host_types.hpp"
#include "api/cpp/wrap.hpp"

#include <af/device.h>
#include <af/internal.h>
#include <memory>

struct _cl_mem;

namespace af {

using namespace wrapping;
using Proxy = array::array_proxy;

namespace {

template <typename Host>
constexpr auto type_of = static_cast<dtype>(dtype_traits<Host>::af_type);

template <typename Host>
void require_type(const array& x, const char* function) {
    if (x.type() != type_of<Host>)
        fail(AF_ERR_TYPE, std::string(function) + ": the array's elements are not of type " +
                              dtype_traits<Host>::getName());
}

array from(const dim4& dims, const void* data, dtype type, source where) {
    if (where == afDevice)
        return call(af_device_array, const_cast<void*>(data), 4U, dims.get(), type);
    return call(af_create_array, data, 4U, dims.get(), type);
}

}  // namespace

template <typename Host>
array::array(const dim4& dims, const Host* data, source where)
    : array(from(dims, data, type_of<Host>, where)) {}
template <typename Host>
array::array(dim_t d0, const Host* data, source where) : array(dim4(d0), data, where) {}
template <typename Host>
array::array(dim_t d0, dim_t d1, const Host* data, source where)
    : array(dim4(d0, d1), data, where) {}
template <typename Host>
array::array(dim_t d0, dim_t d1, dim_t d2, const Host* data, source where)
    : array(dim4(d0, d1, d2), data, where) {}
template <typename Host>
array::array(dim_t d0, dim_t d1, dim_t d2, dim_t d3, const Host* data, source where)
    : array(dim4(d0, d1, d2, d3), data, where) {}

void array::host(void* to) const { check(af_get_data_ptr(to, handle_)); }
void Proxy::host(void* to) const { array(*this).host(to); }

template <typename Host>
Host* array::host() const {
    require_type<Host>(*this, "host");
    std::unique_ptr<void, decltype(&af_free_host)> memory(allocHost(elements(), type()),
                                                          af_free_host);
    host(memory.get());
    return static_cast<Host*>(memory.release());
}

template <typename Host>
Host array::scalar() const {
    require_type<Host>(*this, "scalar");
    Host value{};
    check(af_get_scalar(&value, handle_));
    return value;
}

template <typename Host>
void array::write(const Host* data, size_t bytes, source where) {
    if constexpr (!std::is_void_v<Host>) require_type<Host>(*this, "write");
    check(af_write_array(handle_, data, bytes, where));
}

template <typename Host>
Host* array::device() const {
    void* memory = nullptr;
    check(af_get_device_ptr(&memory, handle_));
    return static_cast<Host*>(memory);
}

template AFAPI void* array::device<void>() const;

/// A cl_mem is no address, so ArrayFire's OpenCL programs expect one on the heap, which they own.
template <>
AFAPI _cl_mem** array::device<_cl_mem*>() const {
    auto* const buffer = static_cast<_cl_mem*>(device<void>());
    return new _cl_mem*(buffer);
}

void array::lock() const { check(af_lock_array(handle_)); }
void array::unlock() const { check(af_unlock_array(handle_)); }
bool array::isLocked() const { return call(af_is_locked_array, *this); }
size_t array::allocated() const { return call(af_get_allocated_bytes, *this); }

void Proxy::lock() const {}
void Proxy::unlock() const {}
bool Proxy::isLocked() const { return false; }
size_t Proxy::allocated() const { return array(*this).allocated(); }

template <typename Host>
Host* Proxy::device() const {
    return array(*this).device<Host>();
}

template <typename Host>
Host* Proxy::host() const {
    return array(*this).host<Host>();
}

template <typename Host>
Host Proxy::scalar() const {
    return array(*this).scalar<Host>();
}

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types
#define INSTANTIATE_CONSTRUCTORS(Host)                                     \
    template AFAPI array::array(const dim4&, const Host*, source);         \
    template AFAPI array::array(dim_t, const Host*, source);               \
    template AFAPI array::array(dim_t, dim_t, const Host*, source);        \
    template AFAPI array::array(dim_t, dim_t, dim_t, const Host*, source); \
    template AFAPI array::array(dim_t, dim_t, dim_t, dim_t, const Host*, source);

#define INSTANTIATE(Host)                             \
    INSTANTIATE_CONSTRUCTORS(Host)                    \
    template AFAPI Host* array::host<Host>() const;   \
    template AFAPI Host* Proxy::host<Host>() const;   \
    template AFAPI Host* array::device<Host>() const; \
    template AFAPI Host* Proxy::device<Host>() const; \
    template AFAPI Host array::scalar<Host>() const;  \
    template AFAPI Host Proxy::scalar<Host>() const;  \
    template AFAPI void array::write<Host>(const Host*, size_t, source);
// NOLINTEND(bugprone-macro-parentheses)

FOR_EACH_ELEMENT(INSTANTIATE)
INSTANTIATE(half)
INSTANTIATE(half_float::half)
INSTANTIATE(std::complex<float>)
INSTANTIATE(std::complex<double>)
INSTANTIATE_CONSTRUCTORS(__half)
template AFAPI __half* array::device<__half>() const;
template AFAPI void array::write<void>(const void*, size_t, source);

}  // namespace af
