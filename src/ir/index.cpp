#include "ir/index.hpp"

#include "ir/builder.hpp"

#include <algorithm>
#include <bit>

namespace flashover::ir {

Index::Index(Value value) {
    if (const auto known = value.known()) {
        constant_ = static_cast<int64_t>(*known);
    } else {
        terms_.push_back({value.id(), false, 1});
        lanes_ = value.lanes();
    }
}

Index Index::lane_numbers(int lanes) {
    Index index;
    if (lanes > 1) index.terms_.push_back({none, true, 1});
    index.lanes_ = lanes;
    return index;
}

void Index::add(Term term) {
    if (term.value == none && !term.per_lane) {
        constant_ += term.factor;
        return;
    }
    auto key = [](const Term& item) { return std::pair(item.per_lane, item.value); };
    const auto place = std::ranges::lower_bound(terms_, key(term), {}, key);
    if (place == terms_.end() || key(*place) != key(term)) {
        if (term.factor != 0) terms_.insert(place, term);
    } else {
        place->factor += term.factor;
        if (place->factor == 0) terms_.erase(place);
    }
}

Index operator+(const Index& a, const Index& b) {
    Index sum = a;
    sum.constant_ += b.constant_;
    for (const Index::Term& term : b.terms_) sum.add(term);
    sum.lanes_ = std::max(a.lanes_, b.lanes_);
    return sum;
}

Index operator*(const Index& a, int64_t factor) {
    if (factor == 0) return 0;
    Index product = a;
    product.constant_ *= factor;
    for (Index::Term& term : product.terms_) term.factor *= factor;
    return product;
}

Index multiply(Builder& builder, const Index& a, const Index& b) {
    if (a.is_constant()) return b * a.constant_;
    Index product = a * b.constant_;
    product.lanes_ = a.lanes_;
    for (const Index::Term& right : b.terms_) {
        product.add({right.value, false, right.factor * a.constant_});
        for (const Index::Term& left : a.terms_) {
            Value value(&builder, right.value);
            if (left.value != none) value = Value(&builder, left.value) * value;
            product.add({value.id(), left.per_lane, left.factor * right.factor});
        }
    }
    return product;
}

bool Index::is_multiple_of(int64_t factor) const {
    return constant_ % factor == 0 &&
           std::ranges::all_of(terms_, [&](const Term& term) { return term.factor % factor == 0; });
}

bool Index::is_even(const Builder& builder) const {
    return std::ranges::all_of(terms_, [&](const Term& term) {
        return term.value == none || builder.instruction(term.value).lanes == 1;
    });
}

Index Index::lane(int number) const {
    Index result(constant_);
    for (const Term& term : terms_)
        result.add({term.value, false, term.per_lane ? term.factor * number : term.factor});
    return result;
}

std::optional<int64_t> Index::lane_step(const Builder& builder) const {
    if (!is_even(builder)) return std::nullopt;
    const Index step = lane(1) - lane(0);
    return step.is_constant() ? std::optional(step.constant_) : std::nullopt;
}

Value Index::value(Builder& builder) const { return value(builder, builder.index_scalar()); }

Value Index::value(Builder& builder, Scalar scalar) const {
    Value sum = builder.integer(scalar, 0), across = sum;
    for (const Term& term : terms_) {
        Value part = builder.integer(scalar, term.factor);
        if (term.value != none) part = convert(Value(&builder, term.value), scalar) * part;
        Value& total = term.per_lane ? across : sum;
        total = total + part;
    }
    sum = sum + constant_;
    return across.known() == 0U ? sum : sum + builder.ramp(scalar, lanes_) * across;
}

std::pair<Index, Index> Index::divide(Builder& builder, int64_t divisor, bool is_small) const {
    Index quotient(constant_ / divisor), remainder(constant_ % divisor);
    bool bounded = remainder.constant_ >= 0;
    int64_t highest = remainder.constant_;
    for (const Term& term : terms_) {
        const bool divides = term.factor % divisor == 0;
        Index& part = divides ? quotient : remainder;
        part.add({term.value, term.per_lane, divides ? term.factor / divisor : term.factor});
        const bool varies = term.per_lane || builder.instruction(term.value).lanes > 1;
        if (varies) part.lanes_ = lanes_;
        if (divides) continue;
        const std::optional<int64_t> most = term.value == none ? 1 : builder.highest(term.value);
        bounded = bounded && most && term.factor > 0;
        highest += most.value_or(0) * term.factor * (term.per_lane ? lanes_ - 1 : 1);
    }
    if (bounded && highest < divisor) return {quotient, remainder};

    const Scalar scalar = is_small ? Scalar::S32 : builder.index_scalar();
    const Value whole = value(builder, unsigned_of(scalar));
    const Value times = bitcast(whole / divisor, scalar), rest = bitcast(whole % divisor, scalar);
    builder.bound(rest, divisor - 1);
    return {Index(times), Index(rest)};
}

void Index::describe(std::vector<int64_t>& words) const {
    words.insert(words.end(), {constant_, count_of(terms_)});
    for (const Term& term : terms_)
        words.insert(words.end(), {term.value, term.per_lane ? lanes_ : 0, term.factor});
}

}  // namespace flashover::ir
