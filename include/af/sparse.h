/* Sparse matrices of floats. Indices are s32 and count from 0. Entries may come in any order, and
   those that repeat are summed. */
#pragma once

#include <af/array.h>
#include <af/defines.h>

#ifdef __cplusplus
namespace af {

/// For CSR, `row_indices` has where each row starts among the values, and then their number. For
/// CSC, `column_indices` does. Every index is checked.
AFAPI array sparse(dim_t rows, dim_t columns, array values, array row_indices, array column_indices,
                   storage format = AF_STORAGE_CSR);

/// Likewise, from `count` values in memory. The array takes over memory that is on the device.
AFAPI array sparse(dim_t rows, dim_t columns, dim_t count, const void* values,
                   const int* row_indices, const int* column_indices, dtype type = f32,
                   storage format = AF_STORAGE_CSR, source where = afHost);

/// From the elements of a dense matrix that are not zero.
AFAPI array sparse(array dense, storage format = AF_STORAGE_CSR);

/// The matrix with every element stored.
AFAPI array dense(array sparse);

/// Any format from any other, dense included.
AFAPI array sparseConvertTo(array x, storage format);

/// The parts of a sparse array, as sparse() takes them.
AFAPI void sparseGetInfo(array& values, array& row_indices, array& column_indices, storage& format,
                         array x);
AFAPI array sparseGetValues(array x);
AFAPI array sparseGetRowIdx(array x);
AFAPI array sparseGetColIdx(array x);
AFAPI storage sparseGetStorage(array x);

/// How many entries are stored.
AFAPI dim_t sparseGetNNZ(array x);

}  // namespace af
#endif

AF_BEGIN_C

/* As af::sparse(): from arrays, from memory, or from a dense matrix. */
AFAPI af_err af_create_sparse_array(af_array* out, dim_t rows, dim_t columns, af_array values,
                                    af_array row_indices, af_array column_indices,
                                    af_storage format);
AFAPI af_err af_create_sparse_array_from_ptr(af_array* out, dim_t rows, dim_t columns, dim_t count,
                                             const void* values, const int* row_indices,
                                             const int* column_indices, af_dtype type,
                                             af_storage format, af_source where);
AFAPI af_err af_create_sparse_array_from_dense(af_array* out, af_array dense, af_storage format);

/* The matrix with every element stored. */
AFAPI af_err af_sparse_to_dense(af_array* out, af_array sparse);

AFAPI af_err af_sparse_convert_to(af_array* out, af_array x, af_storage format);

/* Any of the four results may be null. */
AFAPI af_err af_sparse_get_info(af_array* values, af_array* row_indices, af_array* column_indices,
                                af_storage* format, af_array x);

AFAPI af_err af_sparse_get_values(af_array* out, af_array x);
AFAPI af_err af_sparse_get_row_idx(af_array* out, af_array x);
AFAPI af_err af_sparse_get_col_idx(af_array* out, af_array x);
AFAPI af_err af_sparse_get_storage(af_storage* out, af_array x);
AFAPI af_err af_sparse_get_nnz(dim_t* out, af_array x);

AF_END_C
