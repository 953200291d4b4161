// The one form that sparse algorithms work on, and the steps that they are made of. Every array
// here has one axis, and every index is s32 and in range.
#pragma once

#include "graph/array.hpp"
#include "ops/sparse/memo.hpp"

namespace flashover::ops::sparse {

struct Multiplier;

/// Row r has the entries from `starts[r]` up to `starts[r + 1]`, whose columns strictly ascend.
struct Compressed {
    int64_t rows = 0, columns = 0;
    Array starts, indices, values;
    Memo<Multiplier> multiplier;

    int64_t count() const { return values.elements(); }
};

/// Entries in any order. Repeats are summed, the same way on every run.
Compressed compress(int64_t rows, int64_t columns, const Array& entry_rows,
                    const Array& entry_columns, const Array& values);

/// The elements that are not zero, of a matrix with two axes.
Compressed compress(const Array& dense);

Compressed transpose(const Compressed& x);

/// For each row and column, the number of its entry, or else the complement of the number that the
/// entry would take.
Array search(const Compressed& x, const Array& rows, const Array& columns);

/// Whether the indices strictly ascend within each row. It waits for the device.
bool is_ordered(const Array& starts, const Array& indices);

/// For each number below `length`, the value of the last key that is no greater, or 0 if there is
/// none. Neither keys nor values fall, and every key is below `length`.
Array values_up_to(const Array& keys, const Array& values, int64_t length);

/// The row of each of `count` entries.
Array rows_of(const Array& starts, int64_t count);

/// The starts of rows that have these lengths, and the reverse.
Array starts_of(const Array& lengths);
Array lengths_of(const Array& starts);

/// Writes `values` at `places`, which do not repeat. A negative place is skipped.
void place(Array& target, const Array& places, const Array& values);

Array pick(const Array& x, const Array& places);
Array part(const Array& x, int64_t first, int64_t count);

/// 0, 1, 2 and so on.
Array numbers(runtime::Device& device, int64_t count);

/// The first element of an array of integers. It waits for the device.
int64_t read_integer(const Array& x);

/// Refuses more entries than s32 can number.
void check_count(int64_t count);

}  // namespace flashover::ops::sparse
