// Union-find on runs of pixels rather than on pixels. Each column is packed into words of 32 bits,
// and a node is one run of ones within a word. A node's number follows its first pixel, and the
// least node of a region is its root, so the labels do not depend on the order of the work.
#include "ops/image/regions.hpp"

#include "base/error.hpp"
#include "ir/builder.hpp"
#include "ops/elementwise/elementwise.hpp"
#include "ops/reduce/reduce.hpp"

#include "ops/scan/scan.hpp"
#include "ops/shape/shape.hpp"
#include "plan/collective.hpp"
#include "plan/evaluate.hpp"
#include "plan/host.hpp"

namespace flashover::ops {
namespace {

using ir::Element;
using ir::Scalar;
using ir::Value;
using ir::Variable;

/// A word holds at most 2^4 runs.
constexpr int run_bits = 4, most_runs = 1 << run_bits;

enum Setting { Usual, Diagonal };

Value run_starts(Value bits) { return bits & ((bits << 1) ^ -1); }

/// The last run that starts at or before `bit`, or -1.
Value run_at(Value bits, Value bit) {
    return bitcast(count_bits(run_starts(bits) << (31 - bit)), Scalar::S32) - 1;
}

/// What a task sees from its word. The domain is the words [word, column, image], and the parents
/// are the first output, [word of the image, run, image].
class Forest {
public:
    explicit Forest(const ir::Task& task)
        : task_(task), words_(task.input(0)), parents_(task.output(0)) {}

    /// The word `up` and `left` of this one, or zero outside the image.
    Value bits(int up = 0, int left = 0) const {
        const Value row = task_.index(0) - up, column = task_.index(1) - left;
        const Value word = words_({maximum(row, 0), maximum(column, 0), task_.index(2)}).real;
        return select((row >= 0) & (column >= 0), word, 0);
    }

    Value place(int up = 0, int left = 0) const {
        return task_.index(0) - up + (task_.index(1) - left) * words_.extent(0);
    }

    Value node(Value run, int up = 0, int left = 0) const {
        const Scalar scalar = ir::stored_scalar(parents_.type());
        return (convert(place(up, left), scalar) << run_bits) + convert(run, scalar);
    }

    /// The run that holds `bit` of the word `left` of this one, or else the pixel above it.
    Value node_at(Value bit, int left) const {
        const Value run = run_at(bits(0, left), bit);
        return select(run < 0, node(count_bits(run_starts(bits(1, left))) - 1, 1, left),
                      node(run, 0, left));
    }

    /// The first few are visited whether they exist or not, which is quicker than a branch that
    /// cannot be foreseen.
    void for_each_run(const std::function<void(Value run)>& visit) const {
        for (int run = 0; run < task_.setting(Usual); ++run) visit(task_.as_index(run));
        task_.loop(task_.setting(Usual), count_bits(run_starts(bits())), visit);
    }

    Value parent(Value node) const { return parents_(at(node)).real; }
    void set_parent(Value node, Value to) const { parents_.set(at(node), {parents_.type(), to}); }

    /// Shortens the path as it goes. Racing with other tasks, it can only miss a short cut.
    Value root(Value node) const {
        // Most paths are short, and the first steps take no branch.
        const Value second = parent(parent(node));
        const Variable here(second), above(parent(second));
        task_.loop_while([&] { return differ(here.value(), above.value()); },
                         [&] {
                             const Value next = parent(above.value());
                             task_.when(differ(next, above.value()),
                                        [&] { set_parent(here.value(), next); });
                             here.set(above.value());
                             above.set(next);
                         });
        task_.when(differ(here.value(), node), [&] { set_parent(node, here.value()); });
        return here.value();
    }

    void unite(Value first, Value second) const {
        const Variable a(root(first)), b(root(second));
        task_.loop_while(
            [&] { return differ(a.value(), b.value()); },
            [&] {
                const Value low = minimum(a.value(), b.value()),
                            high = maximum(a.value(), b.value());
                // If another task gave `high` a parent first, that parent must now be joined
                // instead.
                const Value before =
                    parents_.update(at(high), ir::Update::Least, {parents_.type(), low}).real;
                a.set(low);
                b.set(low);
                task_.when(differ(before, high), [&] {
                    a.set(root(low));
                    b.set(root(before));
                });
            });
    }

private:
    ir::Indices at(Value node) const {
        return {node >> run_bits, node & (most_runs - 1), task_.index(2)};
    }

    const ir::Task& task_;
    const ir::Source& words_;
    const ir::Sink& parents_;
};

/// A run that goes on from the word above starts under that word's last run.
constexpr ir::Procedure plant{
    "plant", 20, [](const ir::Task& task) {
        const Forest forest(task);
        const Value goes_on = differ(forest.bits() & (forest.bits(1) >> 31), 0);
        const Value above = forest.node(count_bits(run_starts(forest.bits(1))) - 1, 1);
        forest.for_each_run([&](Value run) {
            forest.set_parent(forest.node(run),
                              select(goes_on & equal(run, 0), above, forest.node(run)));
        });
    }};

constexpr ir::Procedure join_columns{
    "join", 100, [](const ir::Task& task) {
        const Forest forest(task);
        auto from_above = [&](int left) {
            return (forest.bits(0, left) << 1) | (forest.bits(1, left) >> 31);
        };
        const Value here = forest.bits(), left = forest.bits(0, 1), above = from_above(0),
                    corner = from_above(1);
        // Two runs are joined only at the first place where they touch.
        Value meetings = here & left & ((above & corner) ^ -1);
        if (task.setting(Diagonal) != 0)
            meetings =
                meetings | (((here & corner) ^ (above & left)) & (here ^ left) & (above ^ corner));
        const Variable rest(meetings);
        task.loop_while([&] { return differ(rest.value(), 0); },
                        [&] {
                            const Value bit = trailing_zeros(rest.value()),
                                        own = forest.node_at(bit, 0);
                            forest.unite(own, forest.node_at(bit, 1));
                            rest.set(rest.value() & (rest.value() - 1));
                        });
    }};

/// A bit for each run that is a root.
constexpr ir::Procedure mark_roots{
    "mark_roots", 20, [](const ir::Task& task) {
        const Forest forest(task);
        const Variable roots(task.builder().integer(Scalar::U32, 0));
        forest.for_each_run([&](Value run) {
            const Value is_root =
                convert(equal(forest.parent(forest.node(run)), forest.node(run)), Scalar::U32);
            roots.set(roots.value() | (is_root << convert(run, Scalar::U32)));
        });
        const Value exists = (1 << count_bits(run_starts(forest.bits()))) - 1;
        task.output(1).set({forest.place(), task.index(2)}, {DType::U32, roots.value() & exists});
    }};

constexpr ir::Procedure number_runs{
    "number_runs", 60, [](const ir::Task& task) {
        const Forest forest(task);
        const ir::Source &roots = task.input(1), &running_count = task.input(2);
        forest.for_each_run([&](Value run) {
            const Value root = forest.root(forest.node(run));
            const ir::Indices word{root >> run_bits, task.index(2)};
            const Value later =
                count_bits((roots(word).real >> 1) >> convert(root & (most_runs - 1), Scalar::U32));
            const Value count = running_count(word).real;
            const Element label{running_count.type(), count - convert(later, count.scalar())};
            task.output(1).set({task.index(0), task.index(1), task.index(2), run},
                               cast(label, task.output(1).type()));
        });
    }};

/// Gives each pixel the label of its run. `labels` is [run, word, column, image].
Array paint(const Array& words, const Array& labels, int64_t rows) {
    static constexpr ir::Function find_run{
        "find_run", 3, [](ir::Elements x, DType type) {
            return Element{type, maximum(run_at(x[0].real, bitcast(x[1].real, Scalar::U32)), 0)};
        }};
    static constexpr ir::Function keep_set{
        "keep_set", 2, [](ir::Elements x, DType type) {
            const Value is_set = differ((x[0].real >> bitcast(x[1].real, Scalar::U32)) & 1, 0);
            return select(is_set, x[2], Element::constant(is_set.builder(), type, 0));
        }};
    Shape shape = labels.shape();
    shape[0] = 1;
    const Array word = reshape(words, shape),
                bit = index_along(words.device(), {std::min<int64_t>(rows, 32)}, 0);
    shape[0] = bit.elements();
    const Array runs = combine(find_run, DType::S32, {word, bit}),
                found = plan::gather(labels, {0}, {runs}, shape);
    const Array pixels = combine(keep_set, labels.type(), {word, bit, found});
    plan::evaluate(pixels);
    return slice(reshape(pixels, {shape[0] * shape[1], shape[2], shape[3]}), {{0, rows}});
}

/// The greatest whole number up to which a real type holds them all.
double most_labels(DType type) {
    const int digits = type == DType::F16   ? 11
                       : type == DType::F32 ? 24
                       : type == DType::F64 ? 53
                                            : 8 * size_of(type) - (is_signed_integer(type) ? 1 : 0);
    return std::ldexp(1.0, digits) - (is_floating(type) ? 0 : 1);
}

}  // namespace

Array label_regions(const Array& mask, bool diagonal, DType type) {
    if (mask.type() != DType::B8)
        fail(Cause::Type, "it needs a b8 image, not {}", name(mask.type()));
    if (is_complex(type) || type == DType::B8) fail(Cause::Type, "labels cannot be {}", name(type));
    if (mask.is_empty()) return cast(mask, type);
    runtime::Device& device = mask.device();
    const int64_t rows = mask.extent(0), columns = mask.extent(1),
                  images = mask.elements() / rows / columns;
    const Shape domain{divide_up(rows, 32), columns, images};
    const Array words = reshape(plan::pack_bits(mask), domain);
    const int64_t count = domain[0] * columns,
                  runs = std::min<int64_t>(divide_up(rows, 2), most_runs);
    const DType node_type = count <= INT32_MAX / most_runs ? DType::S32 : DType::S64;

    Array parents = plan::allocate(device, node_type, {count, runs, images}),
          roots = plan::allocate(device, DType::U32, {count, images});
    const Shape settings{std::min<int64_t>(runs, device.target.has_thread_groups ? 0 : 3),
                         diagonal ? 1 : 0};
    plan::run(plant, domain, {words}, {parents}, settings);
    plan::run(join_columns, domain, {words}, {parents}, settings);
    plan::run(mark_roots, domain, {words}, {parents, roots}, settings);

    const Array running_count = count_bits_so_far(roots, node_type);
    if (static_cast<double>(divide_up(rows * columns, 2)) > most_labels(type)) {
        const double found =
            plan::first_element(greatest(slice(running_count, {{count - 1, 1}}), {1}))
                .value()
                .real();
        if (found > most_labels(type))
            fail(Cause::Type, "{} regions are too many for labels of {}", found, name(type));
    }
    Array labels = plan::allocate(device, type, {domain[0], columns, images, runs});
    plan::run(number_runs, domain, {words, roots, running_count}, {parents, labels}, settings);
    return reshape(paint(words, permute(labels, {3, 0, 1, 2}), rows), mask.shape());
}

}  // namespace flashover::ops
