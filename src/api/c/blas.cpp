#include "api/c/matrices.hpp"
#include "api/c/output.hpp"
#include "api/c/reductions.hpp"
#include "api/c/sparse.hpp"
#include "ops/elementwise/elementwise.hpp"
#include "ops/linear/matmul.hpp"
#include "ops/linear/matrices.hpp"
#include "ops/shape/shape.hpp"
#include "ops/sparse/sparse.hpp"
#include "plan/exposure.hpp"
#include "plan/views.hpp"

#include <af/blas.h>

using namespace flashover;
using namespace flashover::api;

Array api::used_as(const Array& x, af_mat_prop use) {
    switch (use) {
    case AF_MAT_NONE: return x;
    case AF_MAT_TRANS: return ops::transpose(x);
    case AF_MAT_CTRANS: return ops::adjoint(x);
    case AF_MAT_CONJ: return ops::conjugate(x);
    default: break;
    }
    fail(Cause::Argument, "{} is not a way to read a matrix", static_cast<int>(use));
}

void api::overwrite(af_array handle, const Array& value) {
    Array& target = get(handle);
    if (target.shape() == value.shape()) return ops::assign(target, {}, value);
    target = plan::is_exposed(value) ? plan::copy(value) : value;
}

namespace {

Array multiply(af_array left, af_array right, af_mat_prop left_use, af_mat_prop right_use) {
    ops::require_same_type(get(left), get(right));
    // ArrayFire defines the product of s8 matrices, alone among integers, and as f32.
    auto operand = [](const Array& x, af_mat_prop use) {
        return used_as(x.type() == DType::S8 ? floating(x) : x, use);
    };
    return ops::matmul(operand(get(left), left_use), operand(get(right), right_use));
}

Array dot(const Array& left, const Array& right, af_mat_prop left_use, af_mat_prop right_use) {
    ops::require_same_type(left, right);
    auto column = [](const Array& x, af_mat_prop use) {
        if (x.elements() > 1 && !is_vector(x))
            fail(Cause::Batch, "the shape {} is not that of a vector", to_string(x.shape()));
        return as_column(used_as(x, use));
    };
    const Array first = column(left, left_use), second = column(right, right_use);
    if (left.elements() != right.elements())
        fail(Cause::Size, "the lengths {} and {} differ", left.elements(), right.elements());
    return ops::dot(first, second, 0);
}

Number read_factor(const void* factor, DType type) {
    return Number::read(type, &required(static_cast<const char*>(factor), "alpha or beta"));
}

Array scaled(const Array& x, const Number& factor) {
    return factor.value() == 1.0 ? x : ops::multiply(x, plan::constant(x.device(), factor));
}

}  // namespace

af_err af_matmul(af_array* out, af_array left, af_array right, af_mat_prop left_use,
                 af_mat_prop right_use) {
    return give(__func__, out, [&] {
        if (has_sparse(left, right)) return multiply_sparse(left, right, left_use, right_use);
        return make_handle(multiply(left, right, left_use, right_use));
    });
}

af_err af_gemm(af_array* c, af_mat_prop left_use, af_mat_prop right_use, const void* alpha,
               af_array left, af_array right, const void* beta) {
    return guard(__func__, [&] {
        const Array product = multiply(left, right, left_use, right_use);
        Array result = scaled(product, read_factor(alpha, product.type()));
        const Number kept = read_factor(beta, product.type());
        if (required(c) == nullptr) {
            *c = make_handle(result);
            return;
        }
        const Array& target = get(*c);
        ops::require_same_type(target, product);
        plan::require_same_device(target, product);
        if (target.shape() != product.shape())
            fail(Cause::Size, "a product of shape {} does not fit an output of shape {}",
                 to_string(product.shape()), to_string(target.shape()));
        // No temporary may share the output's memory while that is written.
        if (kept.value() != 0.0) result = ops::add(result, scaled(target, kept));
        write_output(*c, result);
    });
}

af_err af_dot(af_array* out, af_array left, af_array right, af_mat_prop left_use,
              af_mat_prop right_use) {
    return give(__func__, out, [&] {
        const Array sum = dot(get(left), get(right), left_use, right_use);
        return get(left).is_empty() ? get(left) : sum;
    });
}

af_err af_dot_all(double* real, double* imag, af_array left, af_array right, af_mat_prop left_use,
                  af_mat_prop right_use) {
    return give_number(__func__, real, imag,
                       [&] { return dot(get(left), get(right), left_use, right_use); });
}

af_err af_transpose(af_array* out, af_array x, bool conjugate) {
    return give(__func__, out, [&] {
        if (find_sparse(x) != nullptr) return make_handle(transpose_sparse(x, conjugate));
        return make_handle(
            plan::settled(used_as(get(x), conjugate ? AF_MAT_CTRANS : AF_MAT_TRANS)));
    });
}

af_err af_transpose_inplace(af_array x, bool conjugate) {
    return guard(__func__, [&] {
        if (find_sparse(x) != nullptr) return replace(x, transpose_sparse(x, conjugate));
        overwrite(x, used_as(get(x), conjugate ? AF_MAT_CTRANS : AF_MAT_TRANS));
    });
}
