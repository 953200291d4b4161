// Sparse matrices of floats. An entry that is not stored is a zero that no NaN or infinity spoils,
// and entries that repeat are summed.
#pragma once

#include "ops/sparse/compressed.hpp"

namespace flashover::ops {

/// Compressed by rows or by columns, or with both coordinates of every entry.
enum class Format { Csr, Csc, Coo };

/// A value, like an Array. Its parts stay in the order in which they were given.
class Sparse {
public:
    /// Checks every index, and so waits for the device. The parts may have any shape.
    Sparse(Format format, int64_t rows, int64_t columns, const Array& values,
           const Array& row_indices, const Array& column_indices);

    /// CSR.
    explicit Sparse(const sparse::Compressed& by_rows);

    Format format() const { return format_; }
    int64_t rows() const { return rows_; }
    int64_t columns() const { return columns_; }

    /// Each has one axis. A compressed axis has the starts of its lines instead of indices.
    const Array& values() const { return values_; }
    const Array& row_indices() const { return row_indices_; }
    const Array& column_indices() const { return column_indices_; }

    /// One for each value, whatever the format.
    Array entry_rows() const;
    Array entry_columns() const { return transposed().entry_rows(); }

    /// Made on first use, and kept.
    const sparse::Compressed& by_rows() const;

    /// It copies nothing: CSR becomes CSC.
    Sparse transposed() const;

    /// The entries of a new format are in order and do not repeat. COO goes column by column.
    Sparse converted(Format format) const;

    /// The same entries, with other values.
    Sparse with_values(const Array& values) const;

    /// With buffers of its own.
    Sparse copy() const;

    /// It has two axes.
    Array to_dense() const;

private:
    Format format_;
    int64_t rows_, columns_;
    Array values_, row_indices_, column_indices_;
    bool may_repeat_;
    Memo<sparse::Compressed> by_rows_, by_columns_;
};

/// The elements of one matrix that are not zero.
Sparse to_sparse(const Array& dense, Format format);

// arithmetic.cpp. Operands have one type, and a result has the format of the first.

using Operator = Array (*)(const Array&, const Array&);

/// Over the entries that either has.
Sparse combine_either(Operator apply, const Sparse& a, const Sparse& b);

/// Over the entries that both have.
Sparse combine_both(Operator apply, const Sparse& a, const Sparse& b);

/// The elements of `dense`, which broadcasts to the matrix, at each of its entries.
Array at_entries(const Sparse& matrix, const Array& dense);

// product.cpp and sparse_product.cpp

/// Later axes of `right` are batches.
Array matmul(const Sparse& left, const Array& right);

/// CSR.
Sparse matmul(const Sparse& left, const Sparse& right);

}  // namespace flashover::ops
