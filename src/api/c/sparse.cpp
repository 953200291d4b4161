#include "api/c/sparse.hpp"

#include "api/c/matrices.hpp"
#include "ops/elementwise/elementwise.hpp"
#include "ops/linear/matrices.hpp"
#include "ops/shape/shape.hpp"
#include "ops/sparse/sparse.hpp"
#include "plan/exposure.hpp"
#include "plan/host.hpp"

#include <af/sparse.h>

using namespace flashover;
using namespace flashover::api;
using ops::Format;
using ops::Sparse;

namespace {

const Sparse& get_sparse(af_array handle) {
    const Sparse* found = find_sparse(handle);
    if (found == nullptr)
        fail(Cause::Argument, "it needs a sparse array, but that of shape {} is dense",
             to_string(get(handle).shape()));
    return *found;
}

// Format numbers them from 0, where ArrayFire starts with its dense storage.
Format to_format(af_storage format) {
    if (format < AF_STORAGE_CSR || format > AF_STORAGE_COO)
        fail(Cause::Argument, "{} is not a sparse format", static_cast<int>(format));
    return static_cast<Format>(format - AF_STORAGE_CSR);
}
af_storage storage_of(const Sparse& x) {
    return static_cast<af_storage>(static_cast<int>(x.format()) + AF_STORAGE_CSR);
}

Sparse cast(const Sparse& x, DType type) { return x.with_values(ops::cast(x.values(), type)); }
Sparse conjugate(const Sparse& x) { return x.with_values(ops::conjugate(x.values())); }

/// Conjugating the dense operand and the result instead keeps what the matrix has learnt of itself.
Array multiply(const Sparse& matrix, const Array& dense, bool conjugates) {
    return conjugates ? ops::conjugate(matmul(matrix, ops::conjugate(dense)))
                      : matmul(matrix, dense);
}

}  // namespace

Array api::as_dense(af_array x) {
    const Sparse* matrix = find_sparse(x);
    return matrix != nullptr ? with_four_axes(matrix->to_dense()) : get(x);
}

af_array api::combine_sparse(Arithmetic how, af_array first, af_array second) {
    const ops::Operator apply =
        std::array{ops::add, ops::subtract, ops::multiply, ops::divide}[static_cast<int>(how)];
    const Sparse *a = find_sparse(first), *b = find_sparse(second);
    const DType type = promote(outline(first).type(), outline(second).type());
    const bool is_sum = how == Arithmetic::Add || how == Arithmetic::Subtract;
    if (how == Arithmetic::Divide && b != nullptr)
        fail(Cause::Unsupported,
             "a sparse divisor is mostly zero; convert it with dense() if that is meant");
    if (a != nullptr && b != nullptr)
        return make_handle((is_sum ? ops::combine_either : ops::combine_both)(apply, cast(*a, type),
                                                                              cast(*b, type)));
    if (is_sum)
        return make_handle(
            apply(ops::cast(as_dense(first), type), ops::cast(as_dense(second), type)));
    const Sparse& matrix = a != nullptr ? *a : *b;
    const Array factors = at_entries(matrix, get(a != nullptr ? second : first));
    return make_handle(
        matrix.with_values(apply(ops::cast(matrix.values(), type), ops::cast(factors, type))));
}

af_array api::multiply_sparse(af_array left, af_array right, af_mat_prop left_use,
                              af_mat_prop right_use) {
    ops::require_same_type(outline(left), outline(right));
    const Shape first = used_as(outline(left), left_use).shape(),
                second = used_as(outline(right), right_use).shape();
    if (first[1] != second[0])
        fail(Cause::Size, "the shapes {} and {} do not share an inner length", to_string(first),
             to_string(second));
    auto conjugates = [](af_mat_prop use) { return use == AF_MAT_CTRANS || use == AF_MAT_CONJ; };
    auto turned = [](af_array x, af_mat_prop use) {
        return use == AF_MAT_TRANS || use == AF_MAT_CTRANS ? get_sparse(x).transposed()
                                                           : get_sparse(x);
    };
    if (find_sparse(right) == nullptr)
        return make_handle(
            multiply(turned(left, left_use), used_as(get(right), right_use), conjugates(left_use)));
    if (find_sparse(left) == nullptr)
        return make_handle(ops::transpose(multiply(turned(right, right_use).transposed(),
                                                   ops::transpose(used_as(get(left), left_use)),
                                                   conjugates(right_use))));
    auto used = [&](af_array x, af_mat_prop use) {
        return conjugates(use) ? conjugate(turned(x, use)) : turned(x, use);
    };
    return make_handle(matmul(used(left, left_use), used(right, right_use)));
}

af_array api::cast_sparse(af_array x, DType type) { return make_handle(cast(get_sparse(x), type)); }
af_array api::copy_sparse(af_array x) { return make_handle(get_sparse(x).copy()); }

Sparse api::transpose_sparse(af_array x, bool conjugates) {
    const Sparse turned = get_sparse(x).transposed().converted(get_sparse(x).format());
    return conjugates ? conjugate(turned) : turned;
}

af_err af_create_sparse_array(af_array* out, dim_t rows, dim_t columns, af_array values,
                              af_array row_indices, af_array column_indices, af_storage format) {
    return give(__func__, out, [&] {
        return make_handle(Sparse(to_format(format), rows, columns, get(values), get(row_indices),
                                  get(column_indices)));
    });
}

af_err af_create_sparse_array_from_ptr(af_array* out, dim_t rows, dim_t columns, dim_t count,
                                       const void* values, const int* row_indices,
                                       const int* column_indices, af_dtype type, af_storage format,
                                       af_source where) {
    return give(__func__, out, [&] {
        const Format chosen = to_format(format);
        check_shape({rows, columns});
        check_shape({count});
        check_choice(where, afHost, "a place for data");
        auto take = [&](const void* data, DType of, int64_t length) {
            // With no entries, the starts can only be zeros, and need not be given.
            if (count == 0) return ops::zeros(active_device(), of, {length});
            if (where == afDevice)
                return plan::adopt(active_device(), of, {{length}, {1}}, const_cast<void*>(data));
            return plan::from_host(
                active_device(), of, {length},
                &required(static_cast<const char*>(data), "the values or indices"));
        };
        return make_handle(
            Sparse(chosen, rows, columns, take(values, to_type(type), count),
                   take(row_indices, DType::S32, chosen == Format::Csr ? rows + 1 : count),
                   take(column_indices, DType::S32, chosen == Format::Csc ? columns + 1 : count)));
    });
}

af_err af_create_sparse_array_from_dense(af_array* out, af_array dense, af_storage format) {
    return give(__func__, out,
                [&] { return make_handle(ops::to_sparse(get(dense), to_format(format))); });
}

af_err af_sparse_to_dense(af_array* out, af_array sparse) {
    return give(__func__, out, [&] { return with_four_axes(get_sparse(sparse).to_dense()); });
}

af_err af_sparse_convert_to(af_array* out, af_array x, af_storage format) {
    return give(__func__, out, [&] {
        if (format == AF_STORAGE_DENSE) return make_handle(as_dense(x));
        const Sparse* matrix = find_sparse(x);
        return make_handle(matrix != nullptr ? matrix->converted(to_format(format))
                                             : ops::to_sparse(get(x), to_format(format)));
    });
}

af_err af_sparse_get_info(af_array* values, af_array* row_indices, af_array* column_indices,
                          af_storage* format, af_array x) {
    return guard(__func__, [&] {
        const Sparse& matrix = get_sparse(x);
        for (const auto& [out, part] : {std::pair(values, matrix.values()),
                                        {row_indices, matrix.row_indices()},
                                        {column_indices, matrix.column_indices()}})
            if (out != nullptr) *out = make_handle(with_four_axes(part));
        if (format != nullptr) *format = storage_of(matrix);
    });
}

af_err af_sparse_get_values(af_array* out, af_array x) {
    return give(__func__, out, [&] { return with_four_axes(get_sparse(x).values()); });
}

af_err af_sparse_get_row_idx(af_array* out, af_array x) {
    return give(__func__, out, [&] { return with_four_axes(get_sparse(x).row_indices()); });
}

af_err af_sparse_get_col_idx(af_array* out, af_array x) {
    return give(__func__, out, [&] { return with_four_axes(get_sparse(x).column_indices()); });
}

af_err af_sparse_get_storage(af_storage* out, af_array x) {
    return give(__func__, out, [&] { return storage_of(get_sparse(x)); });
}

af_err af_sparse_get_nnz(dim_t* out, af_array x) {
    return give(__func__, out, [&] { return get_sparse(x).values().elements(); });
}
