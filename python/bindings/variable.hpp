// What an array is in Python: a value that a write replaces, or changes in place.
#pragma once

#include "gil.hpp"
#include "graph/array.hpp"
#include "ops/memory/sharing.hpp"

namespace flashover::python {

/// A write is in place only if nothing else holds the array, so it cannot work on a copy of the
/// handle. Since it runs without the GIL, other threads queue for their turn, and none can starve.
/// Call each member with the GIL held.
class Variable {
public:
    explicit Variable(Array array) : array_(std::move(array)) {}

    /// A handle of the caller's own, which later writes leave alone unless memory is exposed.
    Array read() {
        if (is_idle()) return ops::second_handle(array_);
        return in_turn([](const Array& array) { return ops::second_handle(array); });
    }

    /// Calls `change` on the array itself. It touches no Python object.
    template <typename Change>
    std::invoke_result_t<Change, Array&> in_turn(Change change) {
        const uint32_t ticket = issued_++;
        const WithoutGil release;
        for (uint32_t now = served_; now != ticket; now = served_) served_.wait(now);
        const std::unique_ptr<Variable, EndTurn> turn(this);
        return change(array_);
    }

    /// Writes over every element. `value` has the array's shape and type.
    void overwrite(Array value);

private:
    struct EndTurn {
        void operator()(Variable* variable) const {
            ++variable->served_;
            variable->served_.notify_all();
        }
    };

    bool is_idle() const { return served_ == issued_; }

    Array array_;
    uint32_t issued_ = 0;  // the GIL guards it
    std::atomic<uint32_t> served_ = 0;
};

}  // namespace flashover::python
