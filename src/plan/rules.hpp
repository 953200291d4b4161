// The fusion rules: where the values of an entry live. No rule knows any operation by name.
#pragma once

#include "plan/fusion.hpp"
#include "plan/reads.hpp"

namespace flashover::plan {

enum class Home {
    Inline,      // computed where it is read
    Unrolled,    // likewise, and a fold that is written out
    Stage,       // computed a tile at a time, into cache or local memory
    SharedFold,  // one of the kernel's outermost folds
    RowFold,     // likewise, along an axis that its readers also run along
    Memory,
};

struct Choice {
    Home home = Home::Inline;
    const char* reason = "";
};

class Rules {
public:
    Rules(const Program& program, const Limits& limits, const std::vector<Draft>& kernels);

    /// Why the entry must go to memory however its families are served, or null.
    const char* needs_memory(int entry, const std::vector<Family>& families) const;

    Choice choose(int entry, const Family& family) const;

    bool has_room(const Draft& kernel) const;
    /// Whether an entry that is evaluated a second time should now be stored.
    bool is_worth_keeping(int entry) const;

    /// Whether an entry can be read past the end of an axis, on into the next.
    bool is_flat(int entry) const { return facts_[entry].is_flat; }

private:
    struct Facts {
        int64_t cost = 0;  // of the element-wise work above the nearest loads, folds and windows
        int64_t total_cost = 0;  // of everything beneath it
        int64_t footprint = 1;   // the elements of the largest thing that it is made from
        int fold = -1;  // the latest fold of its own size that it follows from element by element
        bool has_stencil = false;
        bool is_flat = false;
    };

    bool is_large_broadcast(int entry) const;
    bool can_unroll(const Entry& fold, int copies) const;
    bool can_bound(const Entry& entry, const Read& read) const;
    bool is_row_fold(const Entry& fold, const Family& family) const;
    Choice choose_fold(int entry, const Family& family) const;

    const Program& program_;
    Limits limits_;
    const std::vector<Draft>& kernels_;
    std::vector<Facts> facts_;
};

/// The extents that a fold runs over, without those of 1.
Shape folded_extents(const graph::Operation& fold);

/// The operand that a pad or an overlay places, which has the bounds.
const Entry& placed_operand(const Program& program, const Entry& entry);

}  // namespace flashover::plan
