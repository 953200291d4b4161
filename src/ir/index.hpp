// Positions as affine expressions, so that a load can see which of its neighbours are adjacent.
#pragma once

#include "base/layout.hpp"
#include "ir/value.hpp"

namespace flashover::ir {

/// A constant plus multiples of values, where any term may also be multiplied by the lane number.
class Index {
public:
    Index(int64_t constant = 0) : constant_(constant) {}
    explicit Index(Value value);

    /// 0, 1, 2 and so on across `lanes` lanes.
    static Index lane_numbers(int lanes);

    int lanes() const { return lanes_; }
    int64_t constant() const { return constant_; }
    bool is_constant() const { return terms_.empty(); }
    bool is_multiple_of(int64_t factor) const;

    /// Whether the lanes are evenly spaced, so that lane() can name each.
    bool is_even(const Builder& builder) const;
    Index lane(int number) const;

    /// The distance between lanes, if it is known while tracing.
    std::optional<int64_t> lane_step(const Builder& builder) const;

    Value value(Builder& builder) const;
    Value value(Builder& builder, Scalar scalar) const;

    /// Quotient and remainder of an index that is not negative. Both stay affine when the known
    /// bounds of its terms allow; otherwise `is_small` lets them take 32 bits.
    std::pair<Index, Index> divide(Builder& builder, int64_t divisor, bool is_small = false) const;

    /// Appends words that are equal for equal indices.
    void describe(std::vector<int64_t>& words) const;

    friend Index operator+(const Index& a, const Index& b);
    friend Index operator*(const Index& a, int64_t factor);
    friend Index operator-(const Index& a, const Index& b) { return a + b * -1; }
    friend Index multiply(Builder& builder, const Index& a, const Index& b);
    Index& operator+=(const Index& other) { return *this = *this + other; }

private:
    struct Term {
        int32_t value;  // none stands for 1
        bool per_lane;
        int64_t factor;
    };

    void add(Term term);

    SmallVector<Term> terms_;  // in order of definition
    int64_t constant_ = 0;
    int lanes_ = 1;
};

}  // namespace flashover::ir
