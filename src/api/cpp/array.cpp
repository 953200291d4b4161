// The array class, and the members that a part of one forwards to it.
#include "api/cpp/wrap.hpp"

#include <af/algorithm.h>
#include <af/arith.h>
#include <af/blas.h>
#include <af/device.h>
#include <af/util.h>
#include <utility>
#include <vector>

namespace af {

using namespace wrapping;
using Proxy = array::array_proxy;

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
int array::nonzeros() const { return count<int>(*this); }
array array::operator-() const {
    return isfloating() ? -0.0 - *this : scalar_beside(*this, 0, type()) - *this;
}
array array::operator!() const { return call(af_not, *this); }
array array::operator~() const { return call(af_bitnot, *this); }

dim4 array::dims() const {
    dim4 shape;
    check(af_get_dims(&shape[0], &shape[1], &shape[2], &shape[3], handle_));
    return shape;
}

void eval(int count, array** arrays) {
    std::vector<af_array> handles;
    for (int i = 0; i < count; ++i) handles.push_back(arrays[i]->get());
    check(af_eval_multiple(count, handles.data()));
}

void setManualEvalFlag(bool flag) { check(af_set_manual_eval_flag(flag)); }
bool getManualEvalFlag() { return call(af_get_manual_eval_flag); }

dim_t Proxy::dims(unsigned axis) const { return dims()[axis]; }
array Proxy::as(dtype type) const { return array(*this).as(type); }

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are operators and types
#define FORWARD(Result, member) \
    Result Proxy::member() const { return array(*this).member(); }

#define DEFINE_TEST(name)                                              \
    bool array::is##name() const { return call(af_is_##name, *this); } \
    FORWARD(bool, is##name)

#define DEFINE_FILL(unused, Scalar)                                    \
    array& array::operator=(const Scalar& value) {                     \
        return *this = beside(*this, constant(value, dims(), type())); \
    }

#define DEFINE_UPDATE_WITH(op, Scalar)                               \
    array& array::operator op##=(const Scalar& value) {              \
        return *this = *this op scalar_beside(*this, value, type()); \
    }
#define DEFINE_UPDATE(op)                      \
    AF_FOR_EACH_SCALAR(DEFINE_UPDATE_WITH, op) \
    array& array::operator op##=(const array& value) { return *this = *this op value; }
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
DEFINE_TEST(sparse)

AF_FOR_EACH_SCALAR(DEFINE_FILL, =)
DEFINE_UPDATE(+)
DEFINE_UPDATE(-)
DEFINE_UPDATE(*)
DEFINE_UPDATE(/)

}  // namespace af
