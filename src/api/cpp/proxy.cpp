// Parts of arrays: index, array_proxy and the members that make them.
#include "api/cpp/wrap.hpp"

#include <af/arith.h>
#include <af/index.h>
#include <flashover/indexing.h>
#include <algorithm>
#include <array>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

namespace af {

using namespace wrapping;
using Proxy = array::array_proxy;
using Indices = std::array<af_index_t, 4>;

namespace {

af_index_t over(const af_seq& range) { return {.idx{.seq = range}, .isSeq = true}; }

Indices whole_but(unsigned axis, const af_index_t& chosen) {
    Indices indices;
    indices.fill(over(af_span));
    indices[axis] = chosen;
    return indices;
}

Proxy indexed(const array& whole, Indices indices, bool is_linear = false) {
    return {const_cast<array&>(whole), indices.data(), is_linear};
}

af_array retained(af_array handle) {
    check(af_retain_array(&handle, handle));
    return handle;
}

std::vector<af_array> handles_of(std::initializer_list<array> arrays) {
    std::vector<af_array> handles;
    for (const array& one : arrays) handles.push_back(one.get());
    return handles;
}

array swapped_with_last(const array& x, int axis) {
    std::array<unsigned, 4> order{0, 1, 2, 3};
    std::swap(order[axis], order[3]);
    return reorder(x, order[0], order[1], order[2], order[3]);
}

}  // namespace

index::index() : index(af_span) {}
index::index(int position) : index(af_make_seq(position, position, 1)) {}
index::index(const af_seq& range) : choice_(over(range)) {}
index::index(const seq& range) : index(range.s) { choice_.isBatch = range.m_gfor; }
index::index(const array& indices) : choice_{.idx{.arr = retained(indices.get())}} {}
index::index(index&& other) noexcept : choice_(std::exchange(other.choice_, over(af_span))) {}

index::index(const index& other) : choice_(other.choice_) {
    if (!choice_.isSeq) choice_.idx.arr = retained(choice_.idx.arr);
}

index::~index() {
    if (!choice_.isSeq) af_release_array(choice_.idx.arr);
}

index& index::operator=(const index& other) { return *this = index(other); }
index& index::operator=(index&& other) noexcept { return std::swap(choice_, other.choice_), *this; }
bool index::isspan() const { return choice_.isSeq && isSpan(choice_.idx.seq); }
const af_index_t& index::get() const { return choice_; }

/// It is a part of an array, or of another part.
struct Proxy::state {
    array* whole = nullptr;
    std::shared_ptr<const Proxy> outer;
    Indices indices{};
    std::array<std::shared_ptr<const array>, 4> arrays;  // those that the indices name
    dim_t count = 4;
    std::optional<array> lent;  // what get() last gave out

    /// The axis of a gfor's range, which trades places with axis 3; or 4.
    int batch_axis() const {
        return static_cast<int>(std::ranges::find(indices, true, &af_index_t::isBatch) -
                                indices.begin());
    }

    array read_in_place() const {
        auto take = [&](const array& from) {
            return call(af_index_gen, from, count, indices.data());
        };
        return outer ? take(*outer) : take(*whole);
    }

    array read() const {
        return batch_axis() < 3 ? swapped_with_last(read_in_place(), batch_axis())
                                : read_in_place();
    }

    /// Whether values were computed for each round of a gfor, and not once outside it.
    bool is_batched(const array& values) const {
        const int axis = batch_axis();
        if (axis >= 3 || values.elements() <= 1) return false;
        dim4 region = read_in_place().dims();
        if (values.dims(axis) == 1) region[axis] = 1;
        return values.dims() != region;
    }

    void write_in_place(array& target, const array& values) const {
        af_array handle = target.get();
        if (!std::ranges::all_of(indices, &af_index_t::isSeq))
            return check(af_assign_gen(&handle, handle, count, indices.data(), values.get()));
        std::array<af_seq, 4> ranges{};
        for (size_t axis = 0; axis < 4; ++axis) ranges[axis] = indices[axis].idx.seq;
        check(af_assign_seq(&handle, handle, count, ranges.data(), values.get()));
    }

    void write(const array& values) const {
        std::optional<array> part;
        if (outer) part = *outer;
        array& target = outer ? *part : *whole;
        if (is_batched(values))
            write_in_place(target, swapped_with_last(values, batch_axis()));
        else
            write_in_place(target, values);
        if (outer) outer->state_->write(target);
    }

    /// The mask, if it is the only index and has an element for each of the array's.
    const array* lone_mask() const {
        const array* mask = nullptr;
        for (unsigned axis = 0; axis < 4; ++axis) {
            if (indices[axis].isSeq && isSpan(indices[axis].idx.seq)) continue;
            if (outer || mask != nullptr || !arrays[axis] || !arrays[axis]->isbool())
                return nullptr;
            mask = arrays[axis].get();
            if (count > 1 && whole->dims(axis) != mask->elements()) return nullptr;
        }
        return mask != nullptr && mask->elements() == whole->elements() ? mask : nullptr;
    }

    /// Through a mask this stays lazy, where reading the part would have to count it.
    void update(array (*combine)(const array&, const array&), const array& scalar) const {
        if (const array* mask = lone_mask())
            (*whole)(span, span) =
                select(moddims(*mask, whole->dims()), combine(*whole, scalar), *whole);
        else
            write(combine(read(), scalar));
    }
};

Proxy::array_proxy(array& whole, af_index_t* indices, bool is_linear) {
    auto own = std::make_unique<state>(state{.whole = &whole, .count = is_linear ? 1 : 4});
    for (size_t axis = 0; axis < 4; ++axis) {
        af_index_t& index = own->indices[axis] = indices[axis];
        if (index.isSeq) continue;
        own->arrays[axis] = std::make_shared<const array>(retained(index.idx.arr));
        index.idx.arr = own->arrays[axis]->get();
    }
    state_ = own.release();
}

Proxy::array_proxy(const Proxy& other) : state_(new state(*other.state_)) {}
Proxy::array_proxy(Proxy&& other) noexcept : state_(std::exchange(other.state_, nullptr)) {}
Proxy::~array_proxy() { delete state_; }

Proxy::operator array() { return state_->read(); }
Proxy::operator array() const { return state_->read(); }
af_array Proxy::get() { return std::as_const(*this).get(); }
af_array Proxy::get() const { return state_->lent.emplace(state_->read()).get(); }
dtype Proxy::type() const { return state_->whole->type(); }

Proxy& Proxy::operator=(const array& value) { return state_->write(value), *this; }
// NOLINTNEXTLINE(bugprone-unhandled-self-assignment): the values are read first
Proxy& Proxy::operator=(const Proxy& value) { return *this = array(value); }
Proxy& Proxy::operator=(Proxy&& value) { return *this = array(value); }

const Proxy array::operator()(const index& i0) const {
    const bool keeps_direction = isvector();
    return indexed(*this, whole_but(keeps_direction ? numdims() - 1 : 0, i0.get()),
                   !keeps_direction);
}

const Proxy array::operator()(const index& i0, const index& i1, const index& i2,
                              const index& i3) const {
    return indexed(*this, {i0.get(), i1.get(), i2.get(), i3.get()});
}

Proxy array::operator()(const index& i0) { return std::as_const(*this)(i0); }
Proxy array::operator()(const index& i0, const index& i1, const index& i2, const index& i3) {
    return indexed(*this, {i0.get(), i1.get(), i2.get(), i3.get()});
}

Proxy array::part(unsigned axis, int first, int last) const {
    return indexed(*this, whole_but(axis, over(af_make_seq(first, last, 1))));
}

Proxy Proxy::part(unsigned axis, int first, int last) const {
    Proxy inner = state_->whole->part(axis, first, last);
    inner.state_->outer = std::make_shared<const Proxy>(*this);
    return inner;
}

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are operators and types
#define DEFINE_PARTS_OF(Class, one, several, axis)                                        \
    Proxy Class::one(int position) { return part(axis, position, position); }             \
    const Proxy Class::one(int position) const { return part(axis, position, position); } \
    Proxy Class::several(int first, int last) { return part(axis, first, last); }         \
    const Proxy Class::several(int first, int last) const { return part(axis, first, last); }
#define DEFINE_PARTS(...) DEFINE_PARTS_OF(array, __VA_ARGS__) DEFINE_PARTS_OF(Proxy, __VA_ARGS__)

#define DEFINE_FILL(unused, Scalar)                                  \
    Proxy& Proxy::operator=(const Scalar& value) {                   \
        return *this = scalar_beside(*state_->whole, value, type()); \
    }

#define DEFINE_UPDATE_WITH(op, Scalar)                                                 \
    Proxy& Proxy::operator op##=(const Scalar& value) {                                \
        state_->update(af::operator op, scalar_beside(*state_->whole, value, type())); \
        return *this;                                                                  \
    }
#define DEFINE_UPDATE(op)                                                                      \
    AF_FOR_EACH_SCALAR(DEFINE_UPDATE_WITH, op)                                                 \
    Proxy& Proxy::operator op##=(const array& value) { return *this = array(*this) op value; } \
    Proxy& Proxy::operator op##=(const Proxy& value) {                                         \
        return *this = array(*this) op array(value);                                           \
    }
// NOLINTEND(bugprone-macro-parentheses)

DEFINE_PARTS(row, rows, 0)
DEFINE_PARTS(col, cols, 1)
DEFINE_PARTS(slice, slices, 2)

AF_FOR_EACH_SCALAR(DEFINE_FILL, =)
DEFINE_UPDATE(+)
DEFINE_UPDATE(-)
DEFINE_UPDATE(*)
DEFINE_UPDATE(/)

void copy(array& target, const array& values, const index& i0, const index& i1, const index& i2,
          const index& i3) {
    target(i0, i1, i2, i3) = values;
}

array gather(const array& x, std::initializer_list<array> indices) {
    return call(flashover_gather, x, static_cast<unsigned>(indices.size()),
                handles_of(indices).data());
}

void scatter(array& target, std::initializer_list<array> indices, const array& values) {
    check(
        flashover_scatter(target.get(), indices.size(), handles_of(indices).data(), values.get()));
}

void scatterAdd(array& target, std::initializer_list<array> indices, const array& values) {
    check(flashover_scatter_add(target.get(), indices.size(), handles_of(indices).data(),
                                values.get()));
}

}  // namespace af
