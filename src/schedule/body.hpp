// What one kernel computes, with every view already folded into the positions that it reads.
// The planner writes a body; a schedule decides which threads and lanes compute which points.
#pragma once

#include "base/border.hpp"
#include "ir/procedure.hpp"

#include <vector>

namespace flashover::schedule {

/// One bit for each of a body's axes.
using AxisSet = uint64_t;

constexpr AxisSet only(int axis) { return AxisSet{1} << axis; }
AxisSet set_of(const Axes& axes);

/// An offset plus a multiple of each of a body's axes.
struct Affine {
    int64_t offset = 0;
    Shape steps;

    static Affine along(int axis);
    int64_t step(int axis) const { return axis < count_of(steps) ? steps[axis] : 0; }
    AxisSet axes() const;
    void add(const Affine& other, int64_t factor = 1);

    /// Its values as the axes in `moving` run over their extents.
    Interval range(const Shape& extents, AxisSet moving = ~AxisSet{0}) const;

    bool operator==(const Affine&) const = default;
};

/// Holds where 0 <= position < extent. A position moves with at most one axis of the domain.
struct Bound {
    Affine position;
    int64_t extent = 0;

    bool operator==(const Bound&) const = default;
};

/// A function from the points of a body to elements.
struct Term {
    enum class Kind : uint8_t {
        Load,        // the element `position` of the buffer `slot`
        Constant,    // the number `slot`
        Coordinate,  // position / divisor % modulus
        Apply,       // `function` of the operands
        Fold,        // `reducer` over `axes`, in any order
        Window,      // likewise, in an order that only the extents and the target decide
        Gather,      // the first operand, with `axes` set to the other operands
        Inside,      // the first operand within `bounds`, else the second or zero
        Extend,      // the operand, with points outside `bounds` moved in by `border`
        Shift,       // the operand, with `axes` moved by `shifts`
        Stage,       // the operand, computed a tile at a time within `bounds`
    };

    Kind kind = Kind::Load;
    DType type = DType::F32;
    Border border = Border::Zero;
    bool is_unrolled = false;  // a fold that is written out, not looped
    Axes operands;
    Axes axes;
    int slot = 0;
    int result = 0;  // which part of a fold's state
    Affine position;
    int64_t divisor = 1;
    int64_t modulus = 0;  // 0 for none
    const ir::Function* function = nullptr;
    const ir::Reducer* reducer = nullptr;
    std::vector<Bound> bounds;
    std::vector<Affine> shifts;

    /// The axes that its value depends on. Set by tidy().
    AxisSet depends = 0;

    bool operator==(const Term&) const = default;
};

struct Output {
    int term = 0;
    int slot = 0;
    Affine position;

    bool operator==(const Output&) const = default;
};

/// A buffer that a plan reads or writes.
struct Slot {
    DType type = DType::F32;
    int64_t length = 0;      // how many elements the plan touches
    bool is_wide = false;    // positions may pass 32 bits
    bool is_offset = false;  // each launch adds a multiple of four to its positions

    /// It views almost the same memory as an earlier slot, so fetching that one fetches it too.
    bool is_shadow = false;

    static Slot temporary(DType type, int64_t length);
    bool operator==(const Slot&) const = default;
};

/// How the work of the shared folds is cut up.
struct Segments {
    int64_t length = 0;    // along the first folded axis
    int64_t per_part = 0;  // how many one part takes
    int part_axis = -1;    // the domain's axis that numbers the parts, if there are several

    bool operator==(const Segments&) const = default;
};

/// An array that a routine reads or writes wherever it likes. An output's term is a load.
struct Port {
    int term = 0;
    Shape shape;
    Axes axes;  // the body's axis for each of its own, or -1 where the extent is under 2

    bool operator==(const Port&) const = default;
};

/// A kernel in which points depend on each other or on the data, and so has a schedule of its own.
/// schedule/routines.hpp says what each takes.
struct Routine {
    enum class Kind : uint8_t {
        None,
        Procedure,
        Scan,
        Pack,
        Expand,
        Bin,
        Recurrence,
        Sort,
        Products
    };

    Kind kind = Kind::None;
    Shape domain;
    Shape settings;
    const ir::Procedure* procedure = nullptr;
    const ir::Reducer* reducer = nullptr;
    const ir::Recurrence* recurrence = nullptr;
    int inputs = 0;  // the later ports are outputs

    bool operator==(const Routine&) const = default;
};

/// Stages, shifts and bounds move only with this many leading axes of the domain.
constexpr int tile_rank = 3;

/// Folds and windows over more points than this always loop.
constexpr int64_t unrolled_fold = 16;

struct Body {
    Shape extents;
    Axes domain;  // each of its points gets every output, fastest axis first
    std::vector<Term> terms;
    std::vector<Output> outputs;

    /// The axes of the outermost looped folds, which threads may share. If the domain starts with
    /// the same axis, the folds are broadcast back along it.
    Axes folded;
    Segments segments;

    /// A routine has ports instead of outputs.
    Routine routine;
    std::vector<Port> ports;

    int add_axis(int64_t extent);
    int add(Term term);
    int64_t points(AxisSet axes) const;
    int64_t points(const Axes& axes) const { return points(set_of(axes)); }
    Axes output_terms() const;
    bool is_shared(const Term& term) const;

    /// The terms that `roots` need, operands first. The search goes no further than a term in
    /// `stops`.
    Axes reachable(const Axes& roots, const Axes& stops = {}) const;
    Axes reachable() const { return reachable(output_terms()); }
    Axes of_kind(const Axes& among, Term::Kind kind) const;

    /// Roughly how many operations `among` take for one point of the axes `given`.
    int64_t work(const Axes& among, AxisSet given) const;

    bool operator==(const Body&) const = default;
};

/// Merges axes that every position treats as one, and works out what each term depends on.
void tidy(Body& body);

std::string to_string(const Body& body);

}  // namespace flashover::schedule
