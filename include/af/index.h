/* Reading and writing parts of arrays. A part is a value: writing to it leaves its source alone. */
#pragma once

#include <af/defines.h>
#include <af/seq.h>

/* A range, or an array of indices or a b8 mask. `isBatch` marks the range of a gfor. */
typedef struct af_index_t {
    union {
        af_array arr;
        af_seq seq;
    } idx;
    bool isSeq;
    bool isBatch;
} af_index_t;

#ifdef __cplusplus
namespace af {

/// What to take along one axis.
class AFAPI index {
public:
    index();
    index(int position);
    index(const seq& range);
    index(const af_seq& range);

    /// Indices, or a b8 mask, which stands for the places where it is true.
    index(const array& indices);

    index(const index& other);
    index(index&& other) noexcept;
    index& operator=(const index& other);
    index& operator=(index&& other) noexcept;
    ~index();

    bool isspan() const;
    const af_index_t& get() const;

private:
    af_index_t choice_;
};

/// Takes `indices` along `axis`, by default the first longer than 1. No index is out of range:
/// those beyond an end are reflected back.
AFAPI array lookup(const array& x, const array& indices, int axis = -1);

/// The same as `target(i0, i1, i2, i3) = values`.
AFAPI void copy(array& target, const array& values, const index& i0, const index& i1 = span,
                const index& i2 = span, const index& i3 = span);

}  // namespace af
#endif

AF_BEGIN_C

/* `count` ranges for the first axes; the others are taken whole. One range runs through all
 * elements. */
AFAPI af_err af_index(af_array* out, af_array x, unsigned count, const af_seq* ranges);

/* Gives `target` with that part replaced. If `*out` is `target`, that handle itself changes. */
AFAPI af_err af_assign_seq(af_array* out, af_array target, unsigned count, const af_seq* ranges,
                           af_array values);

AFAPI af_err af_lookup(af_array* out, af_array x, af_array indices, unsigned axis);

/* Like af_index and af_assign_seq. Several arrays choose every combination of their indices, and
 * where an index repeats, the last write wins. */
AFAPI af_err af_index_gen(af_array* out, af_array x, dim_t count, const af_index_t* indices);
AFAPI af_err af_assign_gen(af_array* out, af_array target, dim_t count, const af_index_t* indices,
                           af_array values);

/* Four indices that take whole axes, for bindings that cannot lay out an af_index_t. They borrow
 * the arrays that they are given. */
AFAPI af_err af_create_indexers(af_index_t** indexers);
AFAPI af_err af_release_indexers(af_index_t* indexers);
AFAPI af_err af_set_array_indexer(af_index_t* indexers, af_array indices, dim_t axis);
AFAPI af_err af_set_seq_indexer(af_index_t* indexers, const af_seq* range, dim_t axis,
                                bool is_batch);
AFAPI af_err af_set_seq_param_indexer(af_index_t* indexers, double begin, double end, double step,
                                      dim_t axis, bool is_batch);

AF_END_C
