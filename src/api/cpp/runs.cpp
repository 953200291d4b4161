#include "api/cpp/wrap.hpp"

#include <af/algorithm.h>

namespace af {

using namespace wrapping;

#define DEFINE_BY_KEY(name, function)                                                         \
    void name(array& run_keys, array& results, const array& keys, const array& x, int axis) { \
        call_for_two(function, run_keys, results, keys, x, axis_or_default(x, axis));         \
    }

DEFINE_BY_KEY(sumByKey, af_sum_by_key)
DEFINE_BY_KEY(productByKey, af_product_by_key)
DEFINE_BY_KEY(minByKey, af_min_by_key)
DEFINE_BY_KEY(maxByKey, af_max_by_key)
DEFINE_BY_KEY(allTrueByKey, af_all_true_by_key)
DEFINE_BY_KEY(anyTrueByKey, af_any_true_by_key)
DEFINE_BY_KEY(countByKey, af_count_by_key)

void sumByKey(array& run_keys, array& results, const array& keys, const array& x, int axis,
              double replacement) {
    call_for_two(af_sum_by_key_nan, run_keys, results, keys, x, axis_or_default(x, axis),
                 replacement);
}
void productByKey(array& run_keys, array& results, const array& keys, const array& x, int axis,
                  double replacement) {
    call_for_two(af_product_by_key_nan, run_keys, results, keys, x, axis_or_default(x, axis),
                 replacement);
}

void max(array& values, array& places, const array& x, const array& lengths, int axis) {
    call_for_two(af_max_ragged, values, places, x, lengths, axis);
}

array setUnique(const array& x, bool is_sorted) { return call(af_set_unique, x, is_sorted); }
array setUnion(const array& first, const array& second, bool are_unique) {
    return call(af_set_union, first, second, are_unique);
}
array setIntersect(const array& first, const array& second, bool are_unique) {
    return call(af_set_intersect, first, second, are_unique);
}

}  // namespace af
