// Visits entries from the last to the first, so that all of an entry's readers are known when its
// home is chosen. A reader is promised a term at once, and the term is written on that visit.
#include "plan/fusion.hpp"

#include "base/error.hpp"
#include "plan/rules.hpp"

#include <algorithm>

namespace flashover::plan {
namespace {

using Kind = graph::Operation::Kind;
using schedule::Bound;

using schedule::set_of;
using schedule::Term;

Affine dot(const Map& map, const Shape& steps, int64_t offset = 0) {
    Affine sum{offset, {}};
    for (size_t axis = 0; axis < std::min(map.size(), steps.size()); ++axis)
        sum.add(map[axis], steps[axis]);
    return sum;
}

class Fuser {
public:
    Fuser(const Program& program, const Limits& limits)
        : program_(program), rules_(program, limits, kernels_), reads_(program.entries.size()),
          is_pinned_(program.entries.size()) {
        for (size_t id = 0; id < program.entries.size(); ++id) {
            const Entry& entry = program.entries[id];
            is_pinned_[id] =
                entry.operation.kind == Kind::View &&
                rules_.is_worth_keeping(static_cast<int>(id)) &&
                elements(entry.shape) <= elements(program.entries[entry.operands[0]].shape);
        }
        result_.slots = program.slots;
        result_.results.assign(program.entries.size(), -1);
    }

    Fusion run() {
        if (program_.source >= 0) {
            const Entry& destination = program_.entries.back();
            const int kernel = open_kernel(destination.shape, 0);
            add_output(program_.source, kernel, destination.slot, destination.operation.steps,
                       destination.offset);
        }
        if (!program_.ports.empty()) open_routine();
        for (int entry = count_of(program_.entries) - 1; entry >= 0; --entry) place(entry);
        std::ranges::stable_sort(kernels_, std::greater(), &Draft::level);
        for (Draft& kernel : kernels_) result_.bodies.push_back(std::move(kernel.body));
        return std::move(result_);
    }

private:
    int open_kernel(const Shape& shape, int level) {
        Draft& kernel = kernels_.emplace_back(Draft{.shape = shape, .level = level});
        for (int64_t length : shape)
            if (length > 1) kernel.body.domain.push_back(kernel.body.add_axis(length));
        if (kernel.body.domain.empty()) kernel.body.domain.push_back(kernel.body.add_axis(1));
        return count_of(kernels_) - 1;
    }

    void open_routine() {
        const int kernel = open_kernel(program_.routine.domain, 0);
        Body& body = kernels_[kernel].body;
        body.routine = program_.routine;
        // To the rules, reading an element again is one more loop around it.
        const int again = body.add_axis(8);
        for (const Program::Port& wanted : program_.ports) {
            schedule::Port port{.shape = wanted.shape};
            Context context{.loops = wanted.is_reread ? schedule::only(again) : 0,
                            .can_tile = false,
                            .can_loop = false};
            Map map;
            for (int64_t length : wanted.shape) {
                port.axes.push_back(length > 1 ? body.add_axis(length) : -1);
                map.push_back(length > 1 ? Affine::along(port.axes.back()) : Affine{});
            }
            context.loops |= axes_of(map);
            port.term = request(wanted.entry, kernel, map, context);
            body.ports.push_back(port);
        }
    }

    void add_output(int entry, int kernel, int slot, const Shape& strides, int64_t offset) {
        const Map identity = kernels_[kernel].identity();
        const int term = request(entry, kernel, identity, kernels_[kernel].top());
        kernels_[kernel].body.outputs.push_back({term, slot, dot(identity, strides, offset)});
    }

    /// Promises a term for `entry` at `map`. Views have no terms: they only change the map.
    int request(int id, int kernel, Map map, Context context) {
        const Entry& entry = program_.entries[id];
        const graph::Operation& operation = entry.operation;
        map.resize(entry.shape.size());
        for (size_t axis = 0; axis < map.size(); ++axis)
            if (entry.shape[axis] == 1) map[axis] = {};
        if (operation.kind == Kind::View && !is_pinned_[id])
            return request_through(entry, kernel, map, context);

        int term = -1;
        for (Read& read : reads_[id]) {
            if (read.kernel != kernel || read.map != map) continue;
            term = read.term;
            Context& known = read.context;
            if (known.loops != context.loops || known.depth != context.depth) continue;
            for (size_t place = 0; place < known.reach.size(); ++place)
                known.reach[place] = hull(known.reach[place], context.reach[place]);
            known.can_tile = known.can_tile && context.can_tile;
            known.can_loop = known.can_loop && context.can_loop;
            known.is_padded = known.is_padded || context.is_padded;
            known.pad_stage = std::max(known.pad_stage, context.pad_stage);
            return term;
        }
        if (term < 0) term = kernels_[kernel].body.add({.type = entry.type});
        reads_[id].push_back({kernel, term, std::move(map), context});
        return term;
    }

    int request_through(const Entry& view, int kernel, const Map& map, Context context) {
        const graph::Operation& operation = view.operation;
        Map moved;
        for (int64_t offset : operation.offsets) moved.push_back({offset, {}});
        for (size_t axis = 0; axis < map.size(); ++axis)
            if (operation.axes[axis] >= 0)
                moved[operation.axes[axis]].add(map[axis], operation.steps[axis]);
        if (operation.is_linear) {
            context.can_tile = false;
            if (!rules_.is_flat(view.operands[0])) is_pinned_[view.operands[0]] = true;
        }
        context.pad_stage = -1;
        return request(view.operands[0], kernel, std::move(moved), context);
    }

    void place(int id) {
        const Entry& entry = program_.entries[id];
        if (entry.operands.empty() && !is_pinned_[id]) {
            // Reading a leaf is no dearer than reading its copy.
            std::vector<Read> reads = std::exchange(reads_[id], {});
            if (entry.is_wanted) store(id, "it was asked for");
            for (const Read& read : reads) write(id, read);
            return;
        }
        if (entry.is_wanted) return store(id, "it was asked for");
        if (reads_[id].empty()) return;
        if (is_pinned_[id])
            return store(id, entry.is_repeated ? "it is evaluated a second time"
                                               : "a reshape cannot follow its layout");

        if (rules_.is_worth_keeping(id)) return store(id, "it is evaluated a second time");

        const std::vector<Family> families = find_families(reads_[id], kernels_);
        if (const char* reason = rules_.needs_memory(id, families)) return store(id, reason);

        std::vector<Choice> choices;
        for (const Family& family : families) {
            const Choice& choice = choices.emplace_back(rules_.choose(id, family));
            if (choice.home == Home::Memory) return store(id, choice.reason);
        }
        for (size_t i = 0; i < families.size(); ++i) serve(id, families[i], choices[i]);
    }

    void explain(int id, const char* home, const char* reason) {
        const Entry& entry = program_.entries[id];
        result_.reasons += fmt::format("  node {} {} {}: {}, because {}\n", id, name(entry.type),
                                       to_string(entry.shape), home, reason);
    }

    /// A kernel of the same shape that runs before every other reader, and can compute the entry.
    int find_host(int id) const {
        const Entry& entry = program_.entries[id];
        for (int host = 0; host < count_of(kernels_) && program_.source < 0; ++host) {
            const Draft& kernel = kernels_[host];
            if (kernel.shape != entry.shape || !kernel.body.ports.empty() ||
                !rules_.has_room(kernel))
                continue;
            // Its readers in the host get it there, inline or from a stage.
            std::vector<Read> reads{{host, -1, kernel.identity(), kernel.top()}};
            bool is_early = true;
            for (const Read& read : reads_[id]) {
                if (read.kernel != host) {
                    is_early = is_early && kernels_[read.kernel].level < kernel.level;
                    continue;
                }
                if (read.map == reads[0].map) reads[0].term = read.term;
                reads.push_back(read);
            }
            const std::vector<Family> families = find_families(reads, kernels_);
            if (!is_early || families.size() > 1 || rules_.needs_memory(id, families) != nullptr)
                continue;
            const bool is_plain = std::ranges::all_of(reads, [&](const Read& read) {
                return read.context.loops == reads[0].context.loops && read.context.can_loop &&
                       read.context.can_tile;
            });
            const Home home = rules_.choose(id, families[0]).home;
            if (home == Home::Stage ||
                (home != Home::Memory && is_plain && families[0].evaluations() == 1))
                return host;
        }
        return -1;
    }

    void store(int id, const char* reason) {
        const Entry& entry = program_.entries[id];
        explain(id, "memory", reason);
        const int slot = result_.results[id] = count_of(result_.slots);
        result_.slots.push_back(schedule::Slot::temporary(entry.type, elements(entry.shape)));
        const Shape strides = dense_strides(entry.shape);

        // A reshape lies in memory as its source does, so a kernel over the source can write it.
        const int source = entry.operation.is_linear && !rules_.is_flat(entry.operands[0])
                               ? entry.operands[0]
                               : id;
        int host = is_pinned_[id] || source != id ? -1 : find_host(id), level = 0;
        std::vector<Read> own;
        for (const Read& read : std::exchange(reads_[id], {})) {
            if (read.kernel == host) {
                own.push_back(read);
                continue;
            }
            level = std::max(level, kernels_[read.kernel].level + 1);
            kernels_[read.kernel].body.terms[read.term] = {
                .type = entry.type, .slot = slot, .position = dot(read.map, strides)};
        }
        reads_[id] = own;
        is_pinned_[id] = false;
        const Shape& shape = program_.entries[source].shape;
        if (host < 0) host = open_kernel(shape, level);
        add_output(source, host, slot, dense_strides(shape), 0);
        if (reads_[id].empty()) return;  // a view passed the request on
        const Family family = find_families(reads_[id], kernels_).front();
        const Choice choice = rules_.choose(id, family);
        ensure(choice.home != Home::Memory, "a kernel that can compute its own output");
        serve(id, family, {choice.home, ""});
    }

    void serve(int id, const Family& family, Choice choice) {
        if (*choice.reason != '\0')
            explain(id, choice.home == Home::Stage ? "stage" : "fused fold", choice.reason);
        if (choice.home == Home::Stage) return stage(id, family);
        for (const Read& read : family.reads) {
            write(id, read, choice.home);
            if (choice.home == Home::RowFold) break;  // it is computed once, whoever reads it
        }
    }

    void stage(int id, Family family) {
        const Entry& entry = program_.entries[id];
        const int kernel = family.reads[0].kernel;
        Body& body = kernels_[kernel].body;
        // A zero pad's stage already holds these values.
        const auto padded = std::ranges::find_if(
            family.reads, [](const Read& read) { return read.context.pad_stage >= 0; });
        const bool borrows = padded != family.reads.end() &&
                             std::ranges::count(family.reads, padded->term, &Read::term) == 1;
        if (borrows) family.base = padded->map;

        Read content{kernel, 0, family.base, kernels_[kernel].top()};
        content.context.reach = family.reach(body);
        content.context.can_loop = false;
        for (const Read& read : family.reads)
            content.context.depth =
                std::max(content.context.depth, read.context.depth + (borrows ? 0 : 1));
        int stage = borrows ? padded->context.pad_stage : -1;
        content.term = borrows ? padded->term : body.add({.type = entry.type});
        if (!borrows) {
            Term term{.kind = Term::Kind::Stage, .type = entry.type, .operands = {content.term}};
            for (size_t axis = 0; axis < family.base.size(); ++axis)
                if (entry.shape[axis] > 1)
                    term.bounds.push_back({family.base[axis], entry.shape[axis]});
            stage = body.add(term);
            kernels_[kernel].stages += 1;
            kernels_[kernel].is_tiled = true;
        }
        for (const Read& read : family.reads) {
            if (read.term == content.term) continue;
            Term shift{.kind = Term::Kind::Shift, .type = entry.type, .operands = {stage}};
            const auto moves = family.shifts(read, body);
            for (int place = 0; place < schedule::tile_rank; ++place) {
                if (moves[place] == Affine{}) continue;
                shift.axes.push_back(body.domain[place]);
                shift.shifts.push_back(moves[place]);
            }
            body.terms[read.term] = shift;
        }
        write(id, content, Home::Unrolled, borrows ? -1 : stage);
    }

    /// Writes the term that a read was promised, and requests its operands.
    void write(int id, const Read& read, Home home = Home::Inline, int stage = -1) {
        const Entry& entry = program_.entries[id];
        const graph::Operation& operation = entry.operation;
        Draft& kernel = kernels_[read.kernel];
        Term term{.type = entry.type,
                  .slot = entry.slot,
                  .result = operation.result,
                  .divisor = operation.divisor,
                  .modulus = operation.modulus,
                  .function = operation.function,
                  .reducer = operation.reducer};
        Context context = read.context;
        context.is_padded = operation.kind == Kind::Pad;
        context.pad_stage = -1;
        auto add_operands = [&](size_t first, size_t end, const Map& map) {
            for (size_t i = first; i < end; ++i)
                term.operands.push_back(request(entry.operands[i], read.kernel, map, context));
        };
        switch (operation.kind) {
        case Kind::Stored:
            term = {.type = entry.type,
                    .slot = entry.slot,
                    .position = dot(read.map, operation.steps, entry.offset)};
            break;
        case Kind::Constant: term.kind = Term::Kind::Constant; break;
        case Kind::Coordinate:
            term.kind = Term::Kind::Coordinate;
            term.position = dot(read.map, operation.steps);
            break;
        case Kind::Apply:
            term.kind = Term::Kind::Apply;
            add_operands(0, entry.operands.size(), read.map);
            break;
        case Kind::Gather: {
            term.kind = Term::Kind::Gather;
            context.can_tile = context.can_loop = false;
            const Shape& source = program_.entries[entry.operands[0]].shape;
            add_operands(0, 1, bind_axes(operation, read, source, term));
            add_operands(1, entry.operands.size(), read.map);
            break;
        }
        case Kind::Fold:
        case Kind::Window:
            add_operands(0, entry.operands.size(), open_fold(operation, read, home, term, context));
            break;
        case Kind::Pad:
        case Kind::Overlay: {
            kernel.is_tiled = true;
            context.can_loop = false;
            const Map inner = bound(entry, read, term);
            if (term.kind == Term::Kind::Extend)
                context.can_tile = stays_in_reach(term, context, kernel);
            else if (operation.kind == Kind::Pad)
                context.pad_stage = stage;
            add_operands(entry.operands.size() - 1, entry.operands.size(), inner);
            add_operands(0, entry.operands.size() - 1, read.map);
            break;
        }
        case Kind::View: fail(Cause::Internal, "a view has no term");
        }
        kernel.body.terms[read.term] = term;
    }

    /// Gives each gathered axis an axis of the kernel, the same one for every read of the term.
    Map bind_axes(const graph::Operation& gather, const Read& read, const Shape& source,
                  Term& term) {
        Body& body = kernels_[read.kernel].body;
        term.axes = body.terms[read.term].axes;
        Map map = read.map;
        map.resize(std::max(map.size(), source.size()));
        for (size_t i = 0; i < gather.axes.size(); ++i) {
            if (i == term.axes.size()) term.axes.push_back(body.add_axis(source[gather.axes[i]]));
            map[gather.axes[i]] = Affine::along(term.axes[i]);
        }
        return map;
    }

    /// Finds the axes that a fold runs over, and returns the map of its operands.
    Map open_fold(const graph::Operation& fold, const Read& read, Home home, Term& term,
                  Context& context) {
        Draft& kernel = kernels_[read.kernel];
        Body& body = kernel.body;
        const bool is_window = fold.kind == Kind::Window;
        term.kind = is_window ? Term::Kind::Window : Term::Kind::Fold;
        if (home == Home::RowFold && body.folded.empty()) body.folded = {body.domain[0]};
        term.is_unrolled = !is_window && home == Home::Unrolled;
        const Axes known = home == Home::SharedFold || home == Home::RowFold ? body.folded : Axes();
        Map map = read.map;
        for (size_t i = 0; i < fold.axes.size(); ++i) {
            if (fold.steps[i] == 1 && !is_window) continue;
            term.axes.push_back(known.empty() ? body.add_axis(fold.steps[i])
                                              : known[term.axes.size()]);
            map.resize(std::max<size_t>(map.size(), fold.axes[i] + 1));
            map[fold.axes[i]] = Affine::along(term.axes.back());
        }
        if (home == Home::SharedFold) body.folded = term.axes;
        if (home == Home::RowFold) context = kernel.top();
        context.loops |= set_of(term.axes);
        if (is_window) {
            kernel.is_tiled = true;
            context.taps = set_of(term.axes);
            context.can_loop = false;
        } else {
            context.can_tile = false;
            if (term.is_unrolled) context.copies *= static_cast<int>(body.points(term.axes));
        }
        return map;
    }

    /// Sets the bounds of a pad or an overlay, and returns the map of what it places.
    Map bound(const Entry& entry, const Read& read, Term& term) const {
        const Shape& inner = placed_operand(program_, entry).shape;
        term.border = entry.operation.border;
        term.kind = term.border == Border::Zero ? Term::Kind::Inside : Term::Kind::Extend;
        Map map = read.map;
        for (int axis = 0; axis < count_of(map); ++axis) {
            map[axis].offset -= entry.operation.offsets[axis];
            if (extent(inner, axis) != entry.shape[axis])
                term.bounds.push_back({map[axis], extent(inner, axis)});
        }
        return map;
    }

    /// Whether the points that a border moves to lie in the same tile's halo, so that the operand
    /// may itself read stages.
    static bool stays_in_reach(const Term& term, const Context& context, const Draft& kernel) {
        return std::ranges::all_of(term.bounds, [&](const Bound& bound) {
            const int place = kernel.tile_place(bound.position), axis = kernel.body.domain[place];
            const int64_t offset = bound.position.offset, last = bound.extent - 1;
            const Interval first_read = context.reach[place] + Interval{offset, offset};
            const int64_t travel = kernel.body.extents[axis] - 1;
            const Interval last_read = first_read + Interval{travel, travel};
            const int64_t bounce = term.border == Border::Mirror ? 1 : 0;
            return bound.position.step(axis) == 1 &&
                   (first_read.low >= 0 || -first_read.low * bounce <= first_read.high) &&
                   (last_read.high <= last ||
                    last - (last_read.high - last) * bounce >= last_read.low);
        });
    }

    const Program& program_;
    std::vector<Draft> kernels_;
    Rules rules_;
    std::vector<std::vector<Read>> reads_;
    std::vector<bool> is_pinned_;  // it goes to memory, even if it is a view or a leaf
    Fusion result_;
};

}  // namespace

Fusion fuse(const Program& program, const Limits& limits) { return Fuser(program, limits).run(); }

}  // namespace flashover::plan
