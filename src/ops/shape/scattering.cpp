// An index that repeats makes two tasks meet at one element. Either one task takes that whole axis
// in order, or all but the last of equal indices are struck out first, or the additions are atomic.
#include "ops/shape/scattering.hpp"

#include "ops/elementwise/elementwise.hpp"
#include "ops/elementwise/scalar.hpp"
#include "plan/assign.hpp"
#include "plan/collective.hpp"
#include "plan/pending.hpp"

namespace flashover::ops {
namespace {

using ir::Element;
using ir::Task;
using ir::Value;

/// Looped and Struck have one bit for each axis.
enum Setting { Rank, Looped, Struck, Adds, IsAtomic };

/// Input 0 is the values, and input 1 + i is the vector of places on axis i.
void write_axes(const Task& task, int axis, ir::Indices from, ir::Indices to) {
    if (axis < 0) {
        const ir::Sink& target = task.output(0);
        const Element value = task.input(0)(from);
        if (task.setting(IsAtomic) != 0)
            target.update(to, ir::Update::Add, value);
        else
            target.set(to, task.setting(Adds) != 0 ? scalar::add(target(to), value) : value);
        return;
    }
    auto has = [&](Setting setting) { return (task.setting(setting) >> axis & 1) != 0; };
    const ir::Source& places = task.input(1 + axis);
    auto visit = [&](Value position) {
        const Value place = places({position}).real;
        from[axis] = position;
        to[axis] = place;
        auto go_on = [&] { write_axes(task, axis - 1, from, to); };
        has(Struck) ? task.when(place >= 0, go_on) : go_on();
    };
    has(Looped) ? task.loop(0, places.extent(0), visit) : visit(task.index(axis));
}

void write_task(const Task& task) {
    const ir::Indices origin(task.setting(Rank), 0);
    write_axes(task, count_of(origin) - 1, origin, origin);
}

/// The indices, with -1 for each that comes again later. Only the named elements of the line of
/// `length` are ever touched.
Array strike_out_repeats(const Array& indices, int64_t length) {
    static constexpr ir::Procedure clear{
        "clear_latest", 2, [](const Task& task) {
            const ir::Sink& latest = task.output(0);
            latest.set({task.input(0)({task.index(0)}).real},
                       Element::constant(task.builder(), latest.type(), 0));
        }};
    static constexpr ir::Procedure find{
        "find_latest", 20, [](const Task& task) {
            task.output(0).update({task.input(0)({task.index(0)}).real}, ir::Update::Greatest,
                                  task.input(1)({task.index(0)}));
        }};
    const Shape& line = indices.shape();
    const Array position = index_along(indices.device(), line, 0);
    Array latest = plan::allocate(indices.device(), position.type(), {length});
    plan::run(clear, line, {indices}, {latest});
    plan::run(find, line, {indices, position}, {latest});
    return select(equal(plan::gather(latest, {0}, {indices}, line), position), indices,
                  like(indices, -1));
}

/// Whether striking out costs less than giving up an axis of `count` to a single task.
bool should_strike(int64_t count, int64_t total, const Target& target) {
    return target.has_thread_groups ? count > 16 : total >= 1 << 16 && total >= 16 * count;
}

}  // namespace

void write_chosen(Array& target, const Shape& shape, const Choices& choices, const Array& values,
                  Write how) {
    runtime::Device& device = target.device();
    Shape domain = chosen_shape(choices);
    const int64_t total = elements(domain);
    SmallVector<Array> inputs{cast(values, target.type())};
    plan::require_same_device(target, values);
    for (const Choice& choice : choices)
        if (choice.indices) plan::require_same_device(target, *choice.indices);
    if (total == 0) return;
    plan::settle_small_readers(target, total);

    const bool adds = how == Write::Add, has_many_threads = device.target.has_thread_groups;
    Shape settings{count_of(shape), 0, 0, adds ? 1 : 0, adds && has_many_threads ? 1 : 0};
    for (int axis = 0; axis < count_of(shape); ++axis) {
        const Choice& choice = choices[axis];
        Array& places = inputs.emplace_back(
            choice.indices ? *choice.indices
                           : slice(index_along(device, {shape[axis]}, 0), {choice.slice}));
        const bool order_matters = adds ? !has_many_threads : values.extent(axis) > 1;
        if (!choice.may_repeat || !order_matters) continue;
        const int64_t bit = int64_t{1} << axis;
        if (!adds && should_strike(domain[axis], total, device.target)) {
            places = strike_out_repeats(places, shape[axis]);
            settings[Struck] |= bit;
        } else {
            // A processor's task takes the faster axes too, so that it moves along memory.
            settings[Looped] |= has_many_threads ? bit : 2 * bit - 1;
        }
    }
    for (int axis = 0; axis < count_of(domain); ++axis)
        if ((settings[Looped] >> axis & 1) != 0) domain[axis] = 1;

    static constexpr ir::Procedure light{"scatter", 4, write_task},
        heavy{"scatter", 1024, write_task};
    plan::make_exclusive(target);
    while_reshaped(target, shape, [&] {
        plan::run(total / elements(domain) < 64 ? light : heavy, domain,
                  {inputs.begin(), inputs.end()}, {target}, settings);
    });
}

}  // namespace flashover::ops
