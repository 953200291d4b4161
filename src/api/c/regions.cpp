#include "ops/image/regions.hpp"

#include "api/c/boundary.hpp"

#include <af/image.h>

using namespace flashover;
using namespace flashover::api;

af_err af_regions(af_array* out, af_array mask, af_connectivity connectivity, af_dtype type) {
    return give(__func__, out, [&] {
        if (connectivity != AF_CONNECTIVITY_4 && connectivity != AF_CONNECTIVITY_8)
            fail(Cause::Argument, "the connectivity {} is neither 4 nor 8",
                 static_cast<int>(connectivity));
        return ops::label_regions(get(mask), connectivity == AF_CONNECTIVITY_8, to_type(type));
    });
}
