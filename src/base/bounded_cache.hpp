#pragma once

#include <cstddef>
#include <unordered_map>

namespace flashover {

/// A map that forgets what has not been used for `capacity` insertions. It does no locking.
template <typename Key, typename Item, typename Hash = std::hash<Key>>
class BoundedCache {
public:
    explicit BoundedCache(size_t capacity) : capacity_(capacity) {}

    /// An empty item if there is none.
    Item find(const Key& key) {
        if (const auto found = recent_.find(key); found != recent_.end()) return found->second;
        auto older = older_.extract(key);
        if (!older) return {};
        insert(key, older.mapped());
        return older.mapped();
    }

    void insert(const Key& key, Item item) {
        if (recent_.size() >= capacity_) {
            older_ = std::move(recent_);
            recent_.clear();
        }
        recent_.insert_or_assign(key, std::move(item));
    }

private:
    size_t capacity_;
    std::unordered_map<Key, Item, Hash> recent_, older_;
};

}  // namespace flashover
