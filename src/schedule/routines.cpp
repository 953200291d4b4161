#include "schedule/routines.hpp"

#include "base/error.hpp"
#include "schedule/scanning.hpp"
#include "schedule/sorting.hpp"

namespace flashover::schedule {

Launch lower_routine(const Body& body, const std::vector<Slot>& slots, const Target& target) {
    using Kind = Routine::Kind;
    switch (body.routine.kind) {
    case Kind::Procedure: return run_tasks(body, slots, target);
    case Kind::Scan: return (target.has_thread_groups ? gpu::scan : cpu::scan)(body, slots, target);
    case Kind::Pack: return pack_bits(body, slots, target);
    case Kind::Expand: return expand_bits(body, slots, target);
    case Kind::Bin: return count_bins(body, slots, target);
    case Kind::Recurrence: return run_recurrence(body, slots, target);
    case Kind::Sort: return sort_tiles(body, slots, target);
    case Kind::Products: return fold_products(body, slots, target);
    case Kind::None: break;
    }
    fail(Cause::Internal, "a body has ports but no routine");
}

}  // namespace flashover::schedule
