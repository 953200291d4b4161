#include "ops/random/random.hpp"

#include "api/c/boundary.hpp"

#include <af/random.h>

using namespace flashover;
using namespace flashover::api;

namespace {

// One stream for all threads, so that they do not all draw the same numbers.
constinit ops::RandomEngine engine;

}  // namespace

af_err af_randu(af_array* out, unsigned rank, const dim_t* dims, af_dtype type) {
    return give(__func__, out, [&] {
        return engine.uniform(active_device(), to_type(type), to_shape(rank, dims));
    });
}

af_err af_randn(af_array* out, unsigned rank, const dim_t* dims, af_dtype type) {
    return give(__func__, out, [&] {
        return engine.normal(active_device(), to_type(type), to_shape(rank, dims));
    });
}

af_err af_set_seed(unsigned long long seed) {
    return guard(__func__, [&] { engine.set_seed(seed); });
}

af_err af_get_seed(unsigned long long* seed) {
    return give(__func__, seed, [&] { return engine.seed(); });
}
