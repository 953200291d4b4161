#include "api/c/sparse.hpp"
#include "ops/elementwise/elementwise.hpp"
#include "ops/shape/shape.hpp"
#include "plan/evaluate.hpp"
#include "plan/exposure.hpp"
#include "plan/host.hpp"
#include "plan/patterns.hpp"
#include "plan/views.hpp"

#include <af/array.h>

using namespace flashover;
using namespace flashover::api;

namespace {

Array upload(runtime::Device& device, DType type, const Shape& shape, const void* data) {
    check_shape(shape);
    if (elements(shape) > 0) required(static_cast<const char*>(data), "the data");
    return plan::from_host(device, type, shape, data);
}

}  // namespace

af_err af_create_array(af_array* out, const void* data, unsigned rank, const dim_t* dims,
                       af_dtype type) {
    return give(__func__, out,
                [&] { return upload(active_device(), to_type(type), to_shape(rank, dims), data); });
}

af_err af_create_handle(af_array* out, unsigned rank, const dim_t* dims, af_dtype type) {
    return give(__func__, out,
                [&] { return ops::zeros(active_device(), to_type(type), to_shape(rank, dims)); });
}

af_err af_retain_array(af_array* out, af_array x) {
    return give(__func__, out, [&] { return retain(x); });
}

af_err af_copy_array(af_array* out, af_array x) {
    return give(__func__, out, [&] {
        return find_sparse(x) != nullptr ? copy_sparse(x) : make_handle(plan::copy(get(x)));
    });
}

af_err af_release_array(af_array x) {
    return x == nullptr ? AF_SUCCESS : guard(__func__, [&] { release(x); });
}

af_err af_write_array(af_array x, const void* data, size_t bytes, af_source where) {
    return guard(__func__, [&] {
        Array& target = get(x);
        check_choice(where, afHost, "a place for data");
        const size_t size = size_of(target.type());
        if (bytes % size != 0 || bytes / size > static_cast<size_t>(target.elements()))
            fail(Cause::Size, "{} bytes are not whole elements within {} of {}", bytes,
                 target.elements(), name(target.type()));
        const auto count = static_cast<int64_t>(bytes / size);
        ops::assign_reshaped(target, {target.elements()}, {{0, count}},
                             where == afHost ? upload(target.device(), target.type(), {count}, data)
                                             : plan::copy_from_device(
                                                   target.device(), target.type(), {count}, data));
    });
}

af_err af_get_data_ptr(void* to, af_array x) {
    return guard(__func__, [&] {
        if (!outline(x).is_empty()) plan::to_host(as_dense(x), &required(static_cast<char*>(to)));
    });
}

af_err af_get_scalar(void* to, af_array x) {
    return guard(__func__, [&] {
        if (get(x).is_empty())
            fail(Cause::Size, "the shape {} has no first element", to_string(get(x).shape()));
        plan::to_host(plan::first_of(get(x)), &required(static_cast<char*>(to)));
    });
}

af_err af_eval(af_array x) {
    return guard(__func__, [&] {
        if (find_sparse(x) == nullptr) plan::evaluate(get(x));
    });
}

af_err af_eval_multiple(int count, af_array* arrays) {
    return guard(__func__, [&] {
        if (count < 0) fail(Cause::Argument, "the count {} is negative", count);
        SmallVector<Array> all;
        for (int i = 0; i < count; ++i)
            if (af_array x = (&required(arrays, "the arrays"))[i]; find_sparse(x) == nullptr)
                all.push_back(get(x));
        plan::evaluate({all.data(), all.size()});
    });
}

af_err af_get_type(af_dtype* type, af_array x) {
    return give(__func__, type, [&] { return outline(x).type(); });
}

af_err af_get_dims(dim_t* d0, dim_t* d1, dim_t* d2, dim_t* d3, af_array x) {
    return guard(__func__, [&] {
        const Shape& shape = outline(x).shape();
        std::tie(required(d0), required(d1), required(d2), required(d3)) =
            std::tuple(shape[0], shape[1], shape[2], shape[3]);
    });
}

af_err af_get_numdims(unsigned* rank, af_array x) {
    return give(__func__, rank, [&] { return used_axes(outline(x)); });
}

af_err af_get_elements(dim_t* count, af_array x) {
    return give(__func__, count, [&] { return outline(x).elements(); });
}

af_err af_is_sparse(bool* out, af_array x) {
    return give(__func__, out, [&] { return find_sparse(x) != nullptr; });
}

#define DEFINE_TEST(name, test)                       \
    af_err af_is_##name(bool* out, af_array handle) { \
        return give(__func__, out, [&] {              \
            const Array& x = outline(handle);         \
            return (test);                            \
        });                                           \
    }

DEFINE_TEST(empty, x.is_empty())
DEFINE_TEST(scalar, x.elements() == 1)
DEFINE_TEST(vector, is_vector(x))
DEFINE_TEST(row, is_vector(x) && x.extent(1) > 1)
DEFINE_TEST(column, is_vector(x) && x.extent(0) > 1)
DEFINE_TEST(complex, is_complex(x.type()))
DEFINE_TEST(real, !is_complex(x.type()))
DEFINE_TEST(double, is_double(x.type()))
DEFINE_TEST(single, real_type(x.type()) == DType::F32)
DEFINE_TEST(half, x.type() == DType::F16)
DEFINE_TEST(realfloating, is_floating(x.type()) && !is_complex(x.type()))
DEFINE_TEST(floating, is_floating(x.type()))
DEFINE_TEST(integer, !is_floating(x.type()) && x.type() != DType::B8)
DEFINE_TEST(bool, x.type() == DType::B8)
