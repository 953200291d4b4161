// The functions in which each result depends on those before it.
#include "api/cpp/wrap.hpp"

#include <af/algorithm.h>
#include <af/image.h>
#include <af/signal.h>

namespace af {

using namespace wrapping;

array accum(const array& x, int axis) { return call(af_accum, x, axis_or_default(x, axis)); }

array scan(const array& x, int axis, binaryOp operation, bool is_inclusive) {
    return call(af_scan, x, axis, operation, is_inclusive);
}

array scanByKey(const array& keys, const array& x, int axis, binaryOp operation,
                bool is_inclusive) {
    return call(af_scan_by_key, keys, x, axis, operation, is_inclusive);
}

array fir(const array& b, const array& x) { return call(af_fir, b, x); }

array iir(const array& b, const array& a, const array& x) { return call(af_iir, b, a, x); }

array regions(const array& mask, connectivity kind, dtype type) {
    return call(af_regions, mask, kind, type);
}

array where(const array& x) { return call(af_where, x); }

array histogram(const array& x, unsigned bins, double low, double high) {
    return call(af_histogram, x, bins, low, high);
}

array histogram(const array& x, unsigned bins) {
    return x.isempty() ? histogram(x, bins, 0, 0)
                       : histogram(x, bins, min<double>(x), max<double>(x));
}

}  // namespace af
