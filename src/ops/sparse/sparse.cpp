#include "ops/sparse/sparse.hpp"

#include "base/error.hpp"
#include "ops/elementwise/elementwise.hpp"
#include "ops/reduce/reduce.hpp"
#include "ops/shape/shape.hpp"
#include "plan/exposure.hpp"
#include "plan/matrix_library.hpp"
#include "plan/views.hpp"

namespace flashover::ops {
namespace {

using namespace sparse;

void check_values(const Array& values) {
    if (!is_floating(values.type()))
        fail(Cause::Type, "a sparse array holds floats, not {}", name(values.type()));
}

void check_sides(int64_t rows, int64_t columns) {
    if (std::min(rows, columns) < 0 || std::max(rows, columns) >= INT32_MAX)
        fail(Cause::Size, "the sides {} and {} are not both from 0 to {}", rows, columns,
             INT32_MAX - 1);
    check_shape({rows, columns});
}

Array flattened(const Array& x) {
    plan::evaluate(x);
    // What the user can reach could change after it has been checked.
    Array flat = reshape(plan::is_exposed(x) ? plan::copy(x) : x, {x.elements()});
    plan::evaluate(flat);
    return flat;
}

struct Side {
    const char* name;
    int64_t length;
    const Array& indices;
    bool is_compressed;
};

void check_form(const Side& side, const Array& values) {
    plan::require_same_device(values, side.indices);
    if (side.indices.type() != DType::S32)
        fail(Cause::Argument, "the {} indices are {}, not s32", side.name,
             name(side.indices.type()));
    const int64_t expected = side.is_compressed ? side.length + 1 : values.elements();
    if (side.indices.elements() != expected)
        fail(Cause::Size, "this format needs {} {} indices for {} {}s and {} values, not {}",
             expected, side.name, side.length, side.name, values.elements(),
             side.indices.elements());
}

void check_starts(const Side& side, int64_t count) {
    const int64_t first = read_integer(side.indices),
                  last = read_integer(part(side.indices, side.length, 1));
    if (first != 0 || last != count)
        fail(Cause::Argument, "the {} starts run from {} to {}, not from 0 to the {} values",
             side.name, first, last, count);
    const Array falls =
        less(part(side.indices, 1, side.length), part(side.indices, 0, side.length));
    if (side.length > 0 && read_integer(any(falls, {0})) != 0)
        fail(Cause::Argument, "the start of {} {} is past that of the next", side.name,
             read_integer(find_extreme(falls, {0}, Extreme::FirstGreatest).second));
}

void check_indices(const Side& side) {
    if (side.indices.is_empty()) return;
    // Without a sign, the negative ones are the greatest of all.
    const int64_t worst = read_integer(greatest(cast(side.indices, DType::U32), {0}));
    if (worst >= side.length)
        fail(Cause::Argument, "the {} index {} is outside the {} {}s", side.name,
             static_cast<int32_t>(worst), side.length, side.name);
}

}  // namespace

Sparse::Sparse(Format format, int64_t rows, int64_t columns, const Array& values,
               const Array& row_indices, const Array& column_indices)
    : format_(format), rows_(rows), columns_(columns), values_(flattened(values)),
      row_indices_(flattened(row_indices)), column_indices_(flattened(column_indices)),
      may_repeat_(true) {
    check_sides(rows, columns);
    check_values(values);
    check_count(values.elements());
    const std::array sides{Side{"row", rows, row_indices_, format == Format::Csr},
                           Side{"column", columns, column_indices_, format == Format::Csc}};
    for (const Side& side : sides) check_form(side, values);
    for (const Side& side : sides)
        side.is_compressed ? check_starts(side, values.elements()) : check_indices(side);
}

Sparse::Sparse(const Compressed& by_rows)
    : format_(Format::Csr), rows_(by_rows.rows), columns_(by_rows.columns), values_(by_rows.values),
      row_indices_(by_rows.starts), column_indices_(by_rows.indices), may_repeat_(false) {
    by_rows_.get([&] { return by_rows; });
}

Array Sparse::entry_rows() const {
    return format_ == Format::Csr ? rows_of(row_indices_, values_.elements()) : row_indices_;
}

const Compressed& Sparse::by_rows() const {
    return by_rows_.get([&] {
        if (format_ == Format::Csc || by_columns_.find() != nullptr)
            return transpose(transposed().by_rows());
        if (format_ == Format::Csr && is_ordered(row_indices_, column_indices_))
            return Compressed{rows_, columns_, row_indices_, column_indices_, values_};
        return compress(rows_, columns_, entry_rows(), column_indices_, values_);
    });
}

Sparse Sparse::transposed() const {
    Sparse turned = *this;
    if (format_ != Format::Coo) turned.format_ = format_ == Format::Csr ? Format::Csc : Format::Csr;
    std::swap(turned.rows_, turned.columns_);
    std::swap(turned.row_indices_, turned.column_indices_);
    std::swap(turned.by_rows_, turned.by_columns_);
    return turned;
}

Sparse Sparse::converted(Format format) const {
    if (format == format_) return *this;
    if (format == Format::Csr) return Sparse(by_rows());
    Sparse result = Sparse(transposed().by_rows()).transposed();
    if (format == Format::Coo) {
        result.column_indices_ = result.entry_columns();
        result.format_ = Format::Coo;
    }
    return result;
}

Sparse Sparse::with_values(const Array& values) const {
    check_values(values);
    if (values.node() == values_.node()) return *this;
    Sparse result = *this;
    result.values_ = flattened(values);
    result.by_rows_ = {};
    result.by_columns_ = {};
    // Where the entries were in order as they stood, they still are.
    for (auto memo : {&Sparse::by_rows_, &Sparse::by_columns_}) {
        const Compressed* known = (this->*memo).find();
        if (known == nullptr || known->values.node() != values_.node()) continue;
        (result.*memo).get([&] {
            return Compressed{known->rows, known->columns, known->starts, known->indices,
                              result.values_};
        });
    }
    return result;
}

Sparse Sparse::copy() const {
    Sparse result = *this;
    for (Array* own : {&result.values_, &result.row_indices_, &result.column_indices_})
        *own = flattened(plan::copy(*own));
    return result;
}

Sparse to_sparse(const Array& dense, Format format) {
    check_values(dense);
    check_sides(dense.extent(0), dense.extent(1));
    if (plan::batch_count(dense) != 1)
        fail(Cause::Size, "the shape {} is not that of one matrix", to_string(dense.shape()));
    plan::evaluate(dense);
    const Array matrix = reshape(dense, {dense.extent(0), dense.extent(1)});
    if (format == Format::Csr) return Sparse(compress(matrix));
    return Sparse(compress(ops::transpose(matrix))).transposed().converted(format);
}

}  // namespace flashover::ops
