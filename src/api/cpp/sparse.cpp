#include "api/cpp/wrap.hpp"

#include <af/sparse.h>

// ArrayFire's ABI passes these arrays by value.
// NOLINTBEGIN(performance-unnecessary-value-param)
namespace af {

using wrapping::call;

array sparse(dim_t rows, dim_t columns, array values, array row_indices, array column_indices,
             storage format) {
    return call(af_create_sparse_array, rows, columns, values, row_indices, column_indices, format);
}
array sparse(dim_t rows, dim_t columns, dim_t count, const void* values, const int* row_indices,
             const int* column_indices, dtype type, storage format, source where) {
    return call(af_create_sparse_array_from_ptr, rows, columns, count, values, row_indices,
                column_indices, type, format, where);
}
array sparse(array dense, storage format) {
    return call(af_create_sparse_array_from_dense, dense, format);
}
array dense(array sparse) { return call(af_sparse_to_dense, sparse); }
array sparseConvertTo(array x, storage format) { return call(af_sparse_convert_to, x, format); }

void sparseGetInfo(array& values, array& row_indices, array& column_indices, storage& format,
                   array x) {
    values = sparseGetValues(x);
    row_indices = sparseGetRowIdx(x);
    column_indices = sparseGetColIdx(x);
    format = sparseGetStorage(x);
}
array sparseGetValues(array x) { return call(af_sparse_get_values, x); }
array sparseGetRowIdx(array x) { return call(af_sparse_get_row_idx, x); }
array sparseGetColIdx(array x) { return call(af_sparse_get_col_idx, x); }
storage sparseGetStorage(array x) { return call(af_sparse_get_storage, x); }
dim_t sparseGetNNZ(array x) { return call(af_sparse_get_nnz, x); }

}  // namespace af
// NOLINTEND(performance-unnecessary-value-param)
