#include "ops/vision/neighbours.hpp"

#include "base/error.hpp"

#include "ops/shape/shape.hpp"
#include "ops/vision/blocks.hpp"
#include "plan/collective.hpp"

namespace flashover::ops {
namespace {

using namespace neighbours;

Array as_matrix(const Array& x) {
    for (int axis = 2; axis < x.rank(); ++axis)
        if (x.extent(axis) != 1)
            fail(Cause::Size, "the points of shape {} are not a matrix", to_string(x.shape()));
    return reshape(x, {x.extent(0), x.extent(1)});
}

}  // namespace

Placed nearest_neighbours(const Array& queries, const Array& train, int64_t count, Metric metric) {
    if (queries.extent(0) != train.extent(0) || train.extent(0) == 0)
        fail(Cause::Size, "the queries have {} values each and the training points {}",
             queries.extent(0), train.extent(0));
    if (count < 1 || count > train.extent(1) || train.extent(1) > INT32_MAX)
        fail(Cause::Size, "it cannot find {} neighbours among {} points", count, train.extent(1));
    if (queries.type() != train.type())
        fail(Cause::MixedTypes, "the queries are {} but the training points are {}",
             name(queries.type()), name(train.type()));
    plan::require_same_device(queries, train);
    const Search search{stored(as_points(as_matrix(queries), metric)),
                        as_points(as_matrix(train), metric), count, metric};
    if (queries.is_empty()) {
        const DType type = distance(search.queries, search.queries, metric).type();
        return {plan::allocate(train.device(), type, {count, 0}),
                plan::allocate(train.device(), DType::U32, {count, 0})};
    }
    if (metric == Metric::Hamming) return search_by_bits(search);
    const bool suits_products = metric == Metric::Squared && search.depth() >= 16 &&
                                search.depth() <= 1 << 16 &&
                                (train.type() == DType::F32 || train.type() == DType::F64);
    return suits_products ? search_by_products(search) : search_by_differences(search);
}

}  // namespace flashover::ops
