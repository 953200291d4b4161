// ArrayFire's ranges and indices, turned into choices.
#include "api/c/matrices.hpp"
#include "api/c/output.hpp"
#include "ops/elementwise/elementwise.hpp"
#include "ops/shape/indexing.hpp"
#include "plan/evaluate.hpp"

#include <af/index.h>
#include <flashover/indexing.h>
#include <algorithm>
#include <cmath>
#include <mutex>

using namespace flashover;
using namespace flashover::api;

namespace {

ops::Slice to_slice(const af_seq& range, int64_t length, int axis) {
    if (range.step == 0 && range.begin == 1 && range.end == 1) return {0, length};
    auto resolve = [&](double position) {
        return std::trunc(position < 0 ? position + static_cast<double>(length) : position);
    };
    const double first = resolve(range.begin), last = resolve(range.end),
                 step = first == last ? 1 : range.step;
    const double count = std::floor((last - first) / step) + 1,
                 reached = first + (count - 1) * step;
    auto is_inside = [&](double position) {
        return position >= 0 && position < static_cast<double>(length);
    };
    if (step != std::trunc(step) || !(count >= 1) || !std::isfinite(count))
        fail(Cause::Argument, "whole steps of {} do not lead from {} to {} on axis {}", range.step,
             range.begin, range.end, axis);
    if (!is_inside(first) || !is_inside(reached))
        fail(Cause::Size, "the range from {} to {} is outside axis {}, which has length {}",
             range.begin, range.end, axis, length);
    return {static_cast<int64_t>(first), static_cast<int64_t>(count),
            count > 1 ? static_cast<int64_t>(step) : 1};
}

af_index_t to_index(const af_index_t& index) { return index; }
af_index_t to_index(const af_seq& range, bool is_batch = false) {
    return {.idx{.seq = range}, .isSeq = true, .isBatch = is_batch};
}

/// An index for every axis.
class Request {
public:
    template <typename Index>
    Request(const Array& x, dim_t count, const Index* given)
        : is_linear_(count == 1), shape_(is_linear_ ? Shape{x.elements(), 1, 1, 1} : x.shape()) {
        if (count < 1 || count > rank)
            fail(Cause::Argument, "{} indices are not from 1 to 4", count);
        indices_.fill(to_index(af_span));
        for (int axis = 0; axis < count; ++axis)
            indices_[axis] = to_index((&required(given, "the indices"))[axis]);
    }

    Array read(const Array& x) const { return ops::take(ops::reshape(x, shape_), choices()); }

    void write(Array& target, Array values) const {
        if (values.is_empty()) return;
        require_no_loss(values, target.type());
        if (values.elements() == 1 && fill_through_masks(target, values)) return;
        const ops::Choices chosen = choices();
        const Shape region = ops::chosen_shape(chosen);
        const bool is_line = std::ranges::count(region, 1) >= rank - 1;
        if (is_line && values.elements() == elements(region) && (is_linear_ || is_vector(values)))
            values = ops::reshape(values, region);
        ops::put(target, shape_, chosen, values);
    }

private:
    ops::Choices choices() const {
        ops::Choices all;
        for (int axis = 0; axis < rank; ++axis) {
            const af_index_t& index = indices_[axis];
            if (index.isSeq)
                all.push_back({.slice = to_slice(index.idx.seq, shape_[axis], axis)});
            else if (const Array& given = get(index.idx.arr); given.type() == DType::B8)
                all.push_back(ops::Choice::of_mask(given, shape_[axis]));
            else
                all.push_back(ops::Choice::of_indices(given, shape_[axis]));
        }
        return all;
    }

    /// Masks that fit their axes make a select, which stays lazy and need not count their trues.
    bool fill_through_masks(Array& target, const Array& value) const {
        std::optional<Array> is_chosen;
        ops::Slices slices;
        for (int axis = 0; axis < rank; ++axis) {
            const af_index_t& index = indices_[axis];
            slices.push_back(to_slice(index.isSeq ? index.idx.seq : af_span,
                                      index.isSeq ? shape_[axis] : target.extent(axis), axis));
            if (index.isSeq) continue;
            const Array& mask = get(index.idx.arr);
            if (mask.type() != DType::B8 || mask.elements() != shape_[axis]) return false;
            Shape line(rank, 1);
            line[axis] = shape_[axis];
            const Array along = ops::reshape(mask, is_linear_ ? target.shape() : line);
            is_chosen = is_chosen ? ops::logical_and(*is_chosen, along) : along;
        }
        if (!is_chosen) return false;
        if (is_linear_) slices.clear();
        const Array filled =
            ops::select(*is_chosen, ops::cast(value, target.type()), ops::slice(target, slices));
        ops::assign(target, slices, filled);
        return true;
    }

    bool is_linear_;
    Shape shape_;
    std::array<af_index_t, rank> indices_{};
};

template <typename Index>
void assign(af_array& out, af_array target, dim_t count, const Index* indices, af_array values) {
    const Request request(get(target), count, indices);
    if (out == target) {
        request.write(get(target), get(values));
        return origin_of(target).reset();
    }
    Array changed = get(target);
    request.write(changed, get(values));
    out = make_handle(changed);
}

af_index_t& indexer(af_index_t* indexers, dim_t axis) {
    if (axis < 0 || axis >= rank) fail(Cause::Argument, "the axis {} is not from 0 to 3", axis);
    return (&required(indexers, "the indexers"))[axis];
}

plan::Operands arrays(unsigned count, const af_array* handles) {
    plan::Operands all;
    for (unsigned i = 0; i < count; ++i)
        all.emplace_back(get((&required(handles, "the indices"))[i]));
    return all;
}

/// ArrayFire copies any other part, so programs expect no write to reach the whole through it.
bool is_shared_part(std::span<const af_seq> ranges) {
    return ranges[0].step <= 1 &&
           std::ranges::all_of(ranges, [](const af_seq& range) { return range.step >= 0; });
}

/// Null once the whole has been released, or has become another kind of array.
Array* find_whole(const Origin& origin, const Array& part) try {
    Array& whole = get(origin.whole);
    return whole.shape() == origin.shape && whole.type() == part.type() ? &whole : nullptr;
} catch (const Error&) {
    return nullptr;
}

void write_back(af_array part) {
    const std::shared_ptr<const Origin> origin = origin_of(part);
    Array* const whole = origin ? find_whole(*origin, get(part)) : nullptr;
    if (whole == nullptr) return;
    // Evaluated first, or else the part and the whole would each compute it.
    plan::evaluate(get(part));
    Request(*whole, std::ssize(origin->ranges), origin->ranges.data()).write(*whole, get(part));
    write_back(origin->whole);
}

}  // namespace

void api::write_output(af_array handle, const Array& value) {
    if (!origin_of(handle)) return overwrite(handle, value);
    static std::mutex mutex;  // threads may fill different parts of one whole
    const std::lock_guard lock(mutex);
    get(handle) = plan::settled(value);
    write_back(handle);
}

af_seq af_make_seq(double begin, double end, double step) { return {begin, end, step}; }

af_err af_index(af_array* out, af_array x, unsigned count, const af_seq* ranges) {
    return guard(__func__, [&] {
        af_array& part = required(out);
        part = make_handle(plan::settled(Request(get(x), count, ranges).read(get(x))));
        if (is_shared_part({ranges, count}))
            origin_of(part) =
                std::make_shared<const Origin>(Origin{x, get(x).shape(), {ranges, ranges + count}});
    });
}

af_err af_index_gen(af_array* out, af_array x, dim_t count, const af_index_t* indices) {
    return give(__func__, out, [&] {
        const Request request(get(x), count, indices);
        return get(x).is_empty() ? tidy_empty(get(x)) : request.read(get(x));
    });
}

af_err af_assign_seq(af_array* out, af_array target, unsigned count, const af_seq* ranges,
                     af_array values) {
    return guard(__func__, [&] { assign(required(out), target, count, ranges, values); });
}

af_err af_assign_gen(af_array* out, af_array target, dim_t count, const af_index_t* indices,
                     af_array values) {
    return guard(__func__, [&] { assign(required(out), target, count, indices, values); });
}

af_err af_lookup(af_array* out, af_array x, af_array indices, unsigned axis) {
    return give(__func__, out,
                [&] { return ops::lookup(get(x), get(indices), static_cast<int>(axis)); });
}

af_err af_create_indexers(af_index_t** indexers) {
    return give(__func__, indexers, [] {
        auto* whole = new af_index_t[rank];
        std::fill_n(whole, rank, to_index(af_span));
        return whole;
    });
}

af_err af_release_indexers(af_index_t* indexers) {
    delete[] indexers;
    return AF_SUCCESS;
}

af_err af_set_array_indexer(af_index_t* indexers, af_array indices, dim_t axis) {
    return guard(__func__, [&] {
        get(indices);
        indexer(indexers, axis) = {.idx{.arr = indices}};
    });
}

af_err af_set_seq_indexer(af_index_t* indexers, const af_seq* range, dim_t axis, bool is_batch) {
    return guard(__func__, [&] {
        indexer(indexers, axis) = to_index(required(range, "the range"), is_batch);
    });
}

af_err af_set_seq_param_indexer(af_index_t* indexers, double begin, double end, double step,
                                dim_t axis, bool is_batch) {
    return guard(__func__, [&] {
        indexer(indexers, axis) = to_index(af_seq{begin, end, step}, is_batch);
    });
}

af_err flashover_gather(af_array* out, af_array x, unsigned count, const af_array* indices) {
    return give(__func__, out, [&] { return ops::gather(get(x), arrays(count, indices)); });
}

af_err flashover_scatter(af_array target, unsigned count, const af_array* indices,
                         af_array values) {
    return guard(__func__, [&] {
        require_no_loss(get(values), get(target).type());
        ops::scatter(get(target), arrays(count, indices), get(values));
    });
}

af_err flashover_scatter_add(af_array target, unsigned count, const af_array* indices,
                             af_array values) {
    return guard(__func__, [&] {
        require_no_loss(get(values), get(target).type());
        ops::scatter_add(get(target), arrays(count, indices), get(values));
    });
}
