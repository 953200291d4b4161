#include "runtime/fourier.hpp"

namespace flashover::runtime {

void Fourier::keep_plans(size_t count) {
    std::unique_lock lock(mutex_);
    capacity_ = count;
    keep_latest(count, std::move(lock));
}

void Fourier::forget_plans() { keep_latest(0, std::unique_lock(mutex_)); }

void Fourier::keep_latest(size_t count, std::unique_lock<std::mutex> lock) {
    Plans rest;
    while (plans_.size() > count) rest.splice(rest.end(), plans_, std::prev(plans_.end()));
    lock.unlock();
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
    keep_latest(capacity_, std::move(lock));
    return plan;
}

}  // namespace flashover::runtime
