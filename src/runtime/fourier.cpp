#include "runtime/fourier.hpp"

namespace flashover::runtime {

void Fourier::keep_plans(size_t count) {
    const std::lock_guard lock(mutex_);
    capacity_ = count;
    plans_.resize(std::min(plans_.size(), capacity_));
}

Fourier::Plan Fourier::plan_for(const Transform& transform, const std::function<Plan()>& make) {
    std::unique_lock lock(mutex_);
    const auto found = std::ranges::find(plans_, transform, &std::pair<Transform, Plan>::first);
    if (found != plans_.end()) {
        plans_.splice(plans_.begin(), plans_, found);
        return found->second;
    }
    lock.unlock();
    Plan plan = make();
    lock.lock();
    plans_.emplace_front(transform, plan);
    if (plans_.size() > capacity_) plans_.pop_back();
    return plan;
}

}  // namespace flashover::runtime
