#include "api/c/handles.hpp"

#include "api/c/handle_table.hpp"
#include "api/c/output.hpp"
#include "ops/elementwise/elementwise.hpp"
#include "ops/sparse/sparse.hpp"

namespace flashover::api {
namespace {

struct Held {
    Array array;
    std::shared_ptr<const ops::Sparse> sparse;
    std::shared_ptr<const Origin> origin;
};

constinit HandleTable<Held, HandleKind::Array> arrays;

Held hold(const ops::Sparse& matrix) {
    const Array& values = matrix.values();
    return {ops::zeros(values.device(), values.type(), {matrix.rows(), matrix.columns(), 1, 1}),
            std::make_shared<const ops::Sparse>(matrix)};
}

}  // namespace

af_array make_handle(Array array) { return arrays.add({std::move(array)}); }
af_array make_handle(const ops::Sparse& matrix) { return arrays.add(hold(matrix)); }
af_array retain(af_array handle) { return arrays.add(arrays[handle]); }
void release(af_array handle) { arrays.release(handle); }

Array& get(af_array handle) {
    Held& held = arrays[handle];
    if (held.sparse)
        fail(Cause::Argument,
             "it needs a dense array, but that of shape {} is sparse; convert it with dense()",
             to_string(held.array.shape()));
    return held.array;
}

const Array& outline(af_array handle) { return arrays[handle].array; }
std::shared_ptr<const Origin>& origin_of(af_array handle) { return arrays[handle].origin; }
const ops::Sparse* find_sparse(af_array handle) { return arrays[handle].sparse.get(); }
void replace(af_array handle, const ops::Sparse& matrix) { arrays[handle] = hold(matrix); }

}  // namespace flashover::api
