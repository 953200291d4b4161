#include "ops/signal/recursive.hpp"

#include "api/c/boundary.hpp"

#include <af/signal.h>

using namespace flashover;
using namespace flashover::api;

af_err af_fir(af_array* out, af_array b, af_array x) {
    return give(__func__, out, [&] { return ops::fir(get(b), get(x)); });
}

af_err af_iir(af_array* out, af_array b, af_array a, af_array x) {
    return give(__func__, out, [&] { return ops::iir(get(b), get(a), get(x)); });
}
