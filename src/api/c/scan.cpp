#include "ops/scan/scan.hpp"

#include "api/c/boundary.hpp"
#include "api/c/reductions.hpp"
#include "ops/elementwise/elementwise.hpp"
#include "ops/scan/histogram.hpp"
#include "ops/shape/shape.hpp"

#include <af/algorithm.h>
#include <af/image.h>

using namespace flashover;
using namespace flashover::api;

namespace {

ops::Running to_running(af_binary_op operation) {
    check_choice(operation, AF_BINARY_MAX, "an operation to scan with");
    return static_cast<ops::Running>(operation);
}

ops::Prefix to_prefix(bool is_inclusive) {
    return is_inclusive ? ops::Prefix::Inclusive : ops::Prefix::Exclusive;
}

}  // namespace

af_err af_accum(af_array* out, af_array x, int axis) {
    return give(__func__, out, [&] {
        const Array& values = get(x);
        return ops::scan(values.type() == DType::B8 ? truths(values, DType::U32) : widened(values),
                         axis);
    });
}

af_err af_scan(af_array* out, af_array x, int axis, af_binary_op operation, bool is_inclusive) {
    return give(__func__, out, [&] {
        return ops::scan(widened(get(x)), axis, to_running(operation), to_prefix(is_inclusive));
    });
}

af_err af_scan_by_key(af_array* out, af_array keys, af_array x, int axis, af_binary_op operation,
                      bool is_inclusive) {
    return give(__func__, out, [&] {
        return ops::scan_by_key(get(keys), widened(get(x)), axis, to_running(operation),
                                to_prefix(is_inclusive));
    });
}

af_err af_where(af_array* out, af_array x) {
    return give(__func__, out, [&] { return as_column(ops::where(get(x))); });
}

af_err af_histogram(af_array* out, af_array x, unsigned bins, double low, double high) {
    return give(__func__, out, [&] {
        return get(x).is_empty() ? ops::cast(get(x), DType::U32)
                                 : ops::histogram(get(x), 2, bins, low, high);
    });
}
