#include "api/c/boundary.hpp"
#include "ops/elementwise/elementwise.hpp"
#include "ops/linear/matmul.hpp"
#include "ops/shape/shape.hpp"

#include <af/blas.h>

using namespace flashover;
using namespace flashover::api;

namespace {

Array used_as(const Array& x, af_mat_prop use) {
    switch (use) {
    case AF_MAT_NONE: return x;
    case AF_MAT_TRANS: return ops::transpose(x);
    case AF_MAT_CTRANS: return ops::transpose(ops::conjugate(x));
    case AF_MAT_CONJ: return ops::conjugate(x);
    default: break;
    }
    fail(Cause::Argument, "{} is not a way to read a matrix", static_cast<int>(use));
}

}  // namespace

af_err af_matmul(af_array* out, af_array left, af_array right, af_mat_prop left_use,
                 af_mat_prop right_use) {
    return give(__func__, out, [&] {
        const DType first = get(left).type(), second = get(right).type();
        if (first != second)
            fail(Cause::MixedTypes, "the types {} and {} differ", name(first), name(second));
        return ops::matmul(used_as(get(left), left_use), used_as(get(right), right_use));
    });
}

af_err af_transpose(af_array* out, af_array x, bool conjugate) {
    return give(__func__, out,
                [&] { return used_as(get(x), conjugate ? AF_MAT_CTRANS : AF_MAT_TRANS); });
}
