#pragma once

#include <memory>
#include <mutex>

namespace flashover::ops {

/// Something that is worked out on first use, and shared by every copy of its owner.
template <typename Item>
class Memo {
public:
    /// Null until it has been made.
    const Item* find() const {
        const std::lock_guard lock(state_->mutex);
        return state_->item.get();
    }

    /// Two threads may both make it, since no lock is held while computing. One result is kept.
    template <typename Make>
    const Item& get(Make make) const {
        if (const Item* known = find()) return *known;
        auto made = std::make_shared<const Item>(make());
        const std::lock_guard lock(state_->mutex);
        if (!state_->item) state_->item = std::move(made);
        return *state_->item;
    }

private:
    struct State {
        std::mutex mutex;
        std::shared_ptr<const Item> item;
    };

    std::shared_ptr<State> state_ = std::make_shared<State>();
};

}  // namespace flashover::ops
