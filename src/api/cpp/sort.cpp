#include "api/cpp/wrap.hpp"

#include <af/algorithm.h>
#include <af/statistics.h>

namespace af {

using namespace wrapping;

array sort(const array& x, unsigned axis, bool ascending) {
    return call(af_sort, x, axis, ascending);
}
void sort(array& sorted, array& places, const array& x, unsigned axis, bool ascending) {
    call_for_two(af_sort_index, sorted, places, x, axis, ascending);
}
void sort(array& sorted_keys, array& sorted_values, const array& keys, const array& values,
          unsigned axis, bool ascending) {
    call_for_two(af_sort_by_key, sorted_keys, sorted_values, keys, values, axis, ascending);
}

void topk(array& values, array& places, const array& x, int k, int axis, topkFunction order) {
    call_for_two(af_topk, values, places, x, k, axis, order);
}

array diff1(const array& x, int axis) { return call(af_diff1, x, axis); }
array diff2(const array& x, int axis) { return call(af_diff2, x, axis); }

}  // namespace af
