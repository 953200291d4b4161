#include "schedule/routines.hpp"

namespace flashover::schedule {

Launch lower_routine(const Body& body, const std::vector<Slot>& slots, const Target& target) {
    return run_tasks(body, slots, target);
}

}  // namespace flashover::schedule
