// The array class and its parts.
#include "api/cpp/wrap.hpp"

#include <af/arith.h>
#include <af/blas.h>
#include <af/device.h>
#include <af/util.h>
#include <array>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

namespace af {

using namespace wrap;
using Proxy = array::array_proxy;

namespace {

template <typename Host>
void require_type(const array& x, const char* function) {
    if (x.type() != static_cast<dtype>(dtype_traits<Host>::af_type))
        fail(AF_ERR_TYPE, std::string(function) + ": the array's elements are not of type " +
                              dtype_traits<Host>::getName());
}

void require_host(source where) {
    if (where != afHost)
        fail(AF_ERR_NOT_SUPPORTED, "array: only memory on the host can be copied from");
}

Proxy indexed(const array& whole, const std::array<index, 4>& indices, bool is_linear = false) {
    std::array<af_index_t, 4> plain{};
    for (size_t axis = 0; axis < 4; ++axis) plain[axis] = indices[axis].get();
    return {const_cast<array&>(whole), plain.data(), is_linear};
}

}  // namespace

array::array() : array(dim4(0)) {}
array::array(af_array handle) : handle_(handle) {}
array::array(const array& other) : array(call(af_retain_array, other)) {}
array::array(array&& other) noexcept : handle_(std::exchange(other.handle_, nullptr)) {}
array::array(const dim4& dims, dtype type) : array(call(af_create_handle, 4U, dims.get(), type)) {}
array::array(dim_t d0, dtype type) : array(dim4(d0), type) {}
array::array(dim_t d0, dim_t d1, dtype type) : array(dim4(d0, d1), type) {}
array::array(dim_t d0, dim_t d1, dim_t d2, dtype type) : array(dim4(d0, d1, d2), type) {}
array::array(dim_t d0, dim_t d1, dim_t d2, dim_t d3, dtype type)
    : array(dim4(d0, d1, d2, d3), type) {}
array::array(const array& other, const dim4& dims) : array(moddims(other, dims)) {}
array::array(const array& other, dim_t d0, dim_t d1, dim_t d2, dim_t d3)
    : array(other, dim4(d0, d1, d2, d3)) {}
array::~array() { af_release_array(handle_); }

af_array array::from(const dim4& dims, const void* data, dtype type, source where) {
    require_host(where);
    af_array handle = nullptr;
    check(af_create_array(&handle, data, 4, dims.get(), type));
    return handle;
}

void array::set(af_array handle) { af_release_array(std::exchange(handle_, handle)); }

array& array::operator=(array&& other) noexcept {
    set(std::exchange(other.handle_, nullptr));
    return *this;
}

array& array::operator=(const array& value) { return *this = array(value); }

af_array array::get() { return handle_; }
af_array array::get() const { return handle_; }
dtype array::type() const { return call(af_get_type, *this); }
dim_t array::dims(unsigned axis) const { return dims()[axis]; }
unsigned array::numdims() const { return call(af_get_numdims, *this); }
dim_t array::elements() const { return call(af_get_elements, *this); }
size_t array::bytes() const { return elements() * getSizeOf(type()); }
void array::eval() const { check(af_eval(handle_)); }
array array::copy() const { return call(af_copy_array, *this); }
array array::as(dtype type) const { return call(af_cast, *this, type); }
array array::T() const { return transpose(*this); }
array array::H() const { return transpose(*this, true); }
void array::host(void* to) const { check(af_get_data_ptr(to, handle_)); }
array array::operator-() const {
    return isfloating() ? -0.0 - *this : constant(0, dim4(1), type()) - *this;
}
array array::operator!() const { return call(af_not, *this); }
array array::operator~() const { return call(af_bitnot, *this); }

dim4 array::dims() const {
    dim4 shape;
    check(af_get_dims(&shape[0], &shape[1], &shape[2], &shape[3], handle_));
    return shape;
}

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

const Proxy array::operator()(const index& i0) const {
    if (!isvector()) return indexed(*this, {i0}, true);
    std::array<index, 4> indices;
    indices[numdims() - 1] = i0;
    return indexed(*this, indices);
}

const Proxy array::operator()(const index& i0, const index& i1, const index& i2,
                              const index& i3) const {
    return indexed(*this, {i0, i1, i2, i3});
}
Proxy array::operator()(const index& i0) { return std::as_const(*this)(i0); }
Proxy array::operator()(const index& i0, const index& i1, const index& i2, const index& i3) {
    return indexed(*this, {i0, i1, i2, i3});
}

Proxy array::part(unsigned axis, int first, int last) const {
    std::array<index, 4> indices;
    indices[axis] = af_make_seq(first, last, 1);
    return indexed(*this, indices);
}

void eval(int count, array** arrays) {
    std::vector<af_array> handles;
    for (int i = 0; i < count; ++i) handles.push_back(arrays[i]->get());
    check(af_eval_multiple(count, handles.data()));
}

/// It is a part of an array, or of another part.
struct Proxy::state {
    array* whole = nullptr;
    std::shared_ptr<const Proxy> outer;
    std::array<af_seq, 4> ranges{};
    unsigned count = 4;
    std::optional<array> lent;  // what get() last gave out

    array read() const {
        auto take = [&](const array& from) { return call(af_index, from, count, ranges.data()); };
        return outer ? take(*outer) : take(*whole);
    }

    void write(const array& value) const {
        auto change = [&](array& target) {
            af_array handle = target.get();
            check(af_assign_seq(&handle, handle, count, ranges.data(), value.get()));
        };
        if (!outer) return change(*whole);
        array part = *outer;
        change(part);
        outer->state_->write(part);
    }
};

Proxy::array_proxy(array& whole, af_index_t* indices, bool is_linear) : state_(new state{&whole}) {
    for (size_t axis = 0; axis < 4; ++axis) state_->ranges[axis] = indices[axis].idx.seq;
    state_->count = is_linear ? 1 : 4;
}

Proxy::array_proxy(const Proxy& other) : state_(new state(*other.state_)) {}
Proxy::array_proxy(Proxy&& other) noexcept : state_(std::exchange(other.state_, nullptr)) {}
Proxy::~array_proxy() { delete state_; }

Proxy::operator array() { return state_->read(); }
Proxy::operator array() const { return state_->read(); }
af_array Proxy::get() { return std::as_const(*this).get(); }
af_array Proxy::get() const { return state_->lent.emplace(state_->read()).get(); }

Proxy& Proxy::operator=(const array& value) { return state_->write(value), *this; }
// NOLINTNEXTLINE(bugprone-unhandled-self-assignment): the values are read first
Proxy& Proxy::operator=(const Proxy& value) { return *this = array(value); }
Proxy& Proxy::operator=(Proxy&& value) { return *this = array(value); }

Proxy Proxy::part(unsigned axis, int first, int last) const {
    Proxy inner = state_->whole->part(axis, first, last);
    inner.state_->outer = std::make_shared<const Proxy>(*this);
    return inner;
}

dtype Proxy::type() const { return state_->whole->type(); }
dim_t Proxy::dims(unsigned axis) const { return dims()[axis]; }
array Proxy::as(dtype type) const { return array(*this).as(type); }
void Proxy::host(void* to) const { array(*this).host(to); }

template <typename Host>
Host* Proxy::host() const {
    return array(*this).host<Host>();
}

template <typename Host>
Host Proxy::scalar() const {
    return array(*this).scalar<Host>();
}

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are operators and types
#define FORWARD(Result, member) \
    Result Proxy::member() const { return array(*this).member(); }

#define DEFINE_TEST(name)                                              \
    bool array::is##name() const { return call(af_is_##name, *this); } \
    FORWARD(bool, is##name)

#define DEFINE_PARTS_OF(Class, one, several, axis)                                        \
    Proxy Class::one(int position) { return part(axis, position, position); }             \
    const Proxy Class::one(int position) const { return part(axis, position, position); } \
    Proxy Class::several(int first, int last) { return part(axis, first, last); }         \
    const Proxy Class::several(int first, int last) const { return part(axis, first, last); }
#define DEFINE_PARTS(...) DEFINE_PARTS_OF(array, __VA_ARGS__) DEFINE_PARTS_OF(Proxy, __VA_ARGS__)

#define DEFINE_FILL(unused, Scalar)                      \
    array& array::operator=(const Scalar& value) {       \
        return *this = constant(value, dims(), type());  \
    }                                                    \
    Proxy& Proxy::operator=(const Scalar& value) {       \
        return *this = constant(value, dim4(1), type()); \
    }

#define DEFINE_UPDATE_WITH(op, Value)                                                   \
    array& array::operator op##=(const Value& value) { return *this = *this op value; } \
    Proxy& Proxy::operator op##=(const Value& value) { return *this = array(*this) op value; }
#define DEFINE_UPDATE(op)                                                            \
    AF_FOR_EACH_SCALAR(DEFINE_UPDATE_WITH, op)                                       \
    DEFINE_UPDATE_WITH(op, array) Proxy& Proxy::operator op##=(const Proxy& value) { \
        return *this op## = array(value);                                            \
    }

#define INSTANTIATE(Host)                            \
    template AFAPI Host* array::host<Host>() const;  \
    template AFAPI Host* Proxy::host<Host>() const;  \
    template AFAPI Host array::scalar<Host>() const; \
    template AFAPI Host Proxy::scalar<Host>() const; \
    template AFAPI void array::write<Host>(const Host*, size_t, source);
// NOLINTEND(bugprone-macro-parentheses)

FORWARD(dim4, dims)
FORWARD(unsigned, numdims)
FORWARD(dim_t, elements)
FORWARD(size_t, bytes)
FORWARD(void, eval)
FORWARD(array, copy)
FORWARD(array, T)
FORWARD(array, H)

DEFINE_TEST(empty)
DEFINE_TEST(scalar)
DEFINE_TEST(vector)
DEFINE_TEST(row)
DEFINE_TEST(column)
DEFINE_TEST(complex)
DEFINE_TEST(double)
DEFINE_TEST(single)
DEFINE_TEST(half)
DEFINE_TEST(realfloating)
DEFINE_TEST(floating)
DEFINE_TEST(integer)
DEFINE_TEST(bool)

DEFINE_PARTS(row, rows, 0)
DEFINE_PARTS(col, cols, 1)
DEFINE_PARTS(slice, slices, 2)

AF_FOR_EACH_SCALAR(DEFINE_FILL, =)
DEFINE_UPDATE(+)
DEFINE_UPDATE(-)
DEFINE_UPDATE(*)
DEFINE_UPDATE(/)

FOR_EACH_ELEMENT(INSTANTIATE)
INSTANTIATE(half)
template AFAPI void array::write<void>(const void*, size_t, source);

}  // namespace af
