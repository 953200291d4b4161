/* Reading and writing parts of arrays. A part is a value: writing to it leaves its source alone. */
#pragma once

#include <af/defines.h>
#include <af/seq.h>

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

    bool isspan() const;
    const af_index_t& get() const;

private:
    af_index_t choice_;
};

/// Takes `indices` along `axis`, by default the first longer than 1. No index is out of range:
/// those beyond an end are reflected back.
AFAPI array lookup(const array& x, const array& indices, int axis = -1);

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

AF_END_C
