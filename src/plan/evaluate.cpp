#include "plan/evaluate.hpp"

#include "base/bounded_cache.hpp"
#include "plan/collective.hpp"
#include "plan/placement.hpp"
#include "plan/plan.hpp"

#include <algorithm>
#include <bit>

namespace flashover::plan {
namespace {

using graph::Node;
using Kind = graph::Operation::Kind;

/// Everything in a Program, and its device.
using Key = SmallVector<int64_t, 128>;

/// No word's product waits for another's.
struct KeyHash {
    size_t operator()(const Key& key) const {
        uint64_t sum = 0, factor = 1;
        for (const int64_t word : key) {
            factor += 0x9e3779b97f4a7c16;
            sum += std::rotl(static_cast<uint64_t>(word) * factor, 29);
        }
        return sum;
    }
};

/// graph::mutex() guards it.
auto& plans() {
    static auto* const cache = new BoundedCache<Key, std::shared_ptr<const Plan>, KeyHash>(1024);
    return *cache;
}

bool is_wide(const Node& node) {
    return node.storage->buffer.bytes() >= int64_t{size_of(real_type(node.type))} << 30;
}

/// Takes what a plan needs from the graph while that is locked, and puts the results back.
class Evaluation {
public:
    void want(Node& node) { wanted_.push_back(walk_.add(node)); }
    bool has_work() const { return !wanted_.empty(); }

    /// Planning takes longer than linear time, so very many arrays are evaluated in batches.
    bool is_full() const { return walk_.nodes.size() >= 2048; }

    void send(Node& value, Node& destination) {
        source_ = walk_.add(value);
        walk_.add(destination);
    }

    void end_with(const schedule::Routine& routine, bool is_first_pass) {
        routine_ = &routine;
        is_first_pass_ = is_first_pass;
    }
    void add_port(Node& node, const Shape& shape, bool is_reread) {
        ports_.push_back({walk_.add(node), shape, is_reread});
    }

    void run(std::unique_lock<std::mutex>& lock) {
        runtime::Device& device = walk_.nodes[0]->device;
        gather(device);
        std::shared_ptr<const Plan> plan = plans().find(key_);
        const std::optional<Program> program = plan ? std::nullopt : std::optional(copy_program());
        for (const Held& held : held_) held.node->was_computed |= !is_first_pass_;
        lock.unlock();

        if (program) {
            plan = std::make_shared<const Plan>(*program, device);
            const std::lock_guard guard(graph::mutex());
            plans().insert(key_, plan);
        }
        Axes kept;
        for (const Held& held : held_)
            if (const int slot = plan->slot_of(held.place); slot >= 0) kept.push_back(slot);
        auto buffers = plan->run({inputs_.data(), inputs_.size()},
                                 {constants_.data(), constants_.size()}, kept);
        for (const Held& held : held_) {
            if (const int slot = plan->slot_of(held.place); slot >= 0)
                publish(held, std::make_shared<graph::Storage>(std::move(buffers[slot])));
        }
    }

private:
    struct Held {
        int place;
        bool was_stored;
        std::shared_ptr<Node> node;
    };

    bool is_wanted(int place) const { return std::ranges::find(wanted_, place) != wanted_.end(); }

    template <typename List>
    void add_list(const List& list) {
        key_.push_back(count_of(list));
        for (int64_t word : list) key_.push_back(word);
    }

    /// Whether a node starts within a few columns of one of the first `earlier` inputs.
    bool is_shadow(const Node& node, int earlier) const {
        const int64_t near = 64 + 4 * std::abs(node.shape.size() > 1 ? node.operation.steps[1] : 0);
        return std::any_of(inputs_.begin(), inputs_.begin() + earlier, [&](const Input& input) {
            return input.storage == node.storage && std::abs(input.offset - node.offset) <= near;
        });
    }

    // Boost's small vectors are not inlined otherwise, which a small call would feel.
    [[gnu::flatten]] void gather(runtime::Device& device) {
        key_.push_back(reinterpret_cast<intptr_t>(&device));
        key_.push_back(source_);
        SmallVector<bool, 16> passes_on;
        for (int place = 0; place < count_of(walk_.nodes); ++place) {
            Node& node = *walk_.nodes[place];
            const graph::Operation& operation = node.operation;
            const bool wanted = is_wanted(place),
                       is_held = wanted || (!node.operands.empty() && walk_.is_held(place));
            // A held node that stays lazy would repeat the folds beneath it, so small ones are
            // kept.
            const bool is_summary = operation.kind == Kind::Fold && elements(node.shape) <= 1024;
            if (is_held || is_summary)
                held_.push_back({place, node.is_stored(), node.shared_from_this()});
            // Work that an earlier plan did too is stored at the first node above it that is held.
            bool repeats = node.was_computed && !node.is_stored();
            for (const auto& operand : node.operands)
                repeats = repeats || passes_on[operand->place];
            if (is_held && repeats) repeated_.push_back(place);
            passes_on.push_back(repeats && !is_held);
            // Most nodes have the shape of the one before and are dense, so short keys say just
            // that.
            const bool is_alike = place > 0 && node.shape == walk_.nodes[place - 1]->shape;
            key_.push_back(static_cast<int>(operation.kind) | static_cast<int>(node.type) << 8 |
                           (wanted ? 1 << 16 : 0) | (is_alike ? 1 << 17 : 0) |
                           count_of(node.operands) << 18);
            if (!is_alike) add_list(node.shape);
            for (const auto& operand : node.operands) key_.push_back(operand->place);

            if (operation.kind == Kind::Stored) {
                const bool is_dense = flashover::is_dense(node.shape, operation.steps);

                key_.push_back(node.offset % 4 | (is_wide(node) ? 4 : 0) |
                               (node.offset >= 4 ? 8 : 0) | (is_dense ? 16 : 0) |
                               (is_shadow(node, count_of(inputs_)) ? 32 : 0));
                if (!is_dense) add_list(operation.steps);
                inputs_.push_back({node.storage, node.offset - node.offset % 4});
            } else if (operation.kind == Kind::Constant) {
                constants_.push_back(node.number);
            } else if (operation.kind == Kind::Apply) {
                key_.push_back(reinterpret_cast<intptr_t>(operation.function));
            } else {
                key_.insert(key_.end(),
                            {static_cast<int>(operation.border), operation.is_linear ? 1 : 0,
                             operation.result, reinterpret_cast<intptr_t>(operation.reducer),
                             operation.divisor, operation.modulus});
                add_list(operation.axes);
                add_list(operation.steps);
                add_list(operation.offsets);
            }
        }
        add_list(repeated_);
        if (routine_ != nullptr) describe_routine();
    }

    void describe_routine() {
        key_.insert(key_.end(), {static_cast<int>(routine_->kind), routine_->inputs,
                                 reinterpret_cast<intptr_t>(routine_->procedure),
                                 reinterpret_cast<intptr_t>(routine_->reducer),
                                 reinterpret_cast<intptr_t>(routine_->recurrence)});
        add_list(routine_->domain);
        add_list(routine_->settings);
        for (const Program::Port& port : ports_) {
            key_.push_back(2 * port.entry + (port.is_reread ? 1 : 0));
            add_list(port.shape);
        }
    }

    Program copy_program() const {
        Program program{.source = source_, .ports = ports_};
        if (routine_ != nullptr) program.routine = *routine_;
        int constants = 0;
        for (const Node* node : walk_.nodes) {
            Entry& entry =
                program.entries.emplace_back(Entry{node->operation, node->type, node->shape});
            for (const auto& operand : node->operands) entry.operands.push_back(operand->place);
            if (node->operation.kind == Kind::Constant) entry.slot = constants++;
            if (!node->is_stored()) continue;
            entry.operation = {.steps = node->operation.steps};
            entry.slot = count_of(program.slots);
            entry.offset = node->offset % 4;
            program.slots.push_back({node->type, elements(node->shape), is_wide(*node),
                                     node->offset >= 4, is_shadow(*node, entry.slot)});
        }
        for (int place : wanted_) program.entries[place].is_wanted = true;
        for (int place : repeated_) program.entries[place].is_repeated = true;
        return program;
    }

    static void publish(const Held& held, std::shared_ptr<graph::Storage> storage) {
        Node& node = *held.node;
        // Declared first, so that what the node lets go of is freed outside the lock.
        decltype(node.operands) operands;
        std::shared_ptr<graph::Storage> before;
        const std::lock_guard lock(graph::mutex());
        // Another thread was quicker, and may have given the user the address of its result.
        if (node.is_stored() && !held.was_stored) return;
        operands = std::move(node.operands);
        node.operands.clear();
        before = node.detach();
        node.attach(std::move(storage), dense_strides(node.shape), 0);
    }

    graph::Walk walk_;
    Axes wanted_, repeated_;
    int source_ = -1;
    const schedule::Routine* routine_ = nullptr;
    bool is_first_pass_ = false;
    std::vector<Program::Port> ports_;
    Key key_;
    SmallVector<Input, 8> inputs_;
    SmallVector<Number, 8> constants_;
    SmallVector<Held> held_;
};

void store(std::span<const Array> arrays, bool even_if_stored) {
    SmallVector<const runtime::Device*, 2> done;
    for (auto first = arrays.begin(); first != arrays.end(); ++first) {
        const runtime::Device* const device = &first->device();
        if (std::ranges::find(done, device) != done.end()) continue;
        done.push_back(device);
        for (auto next = first; next != arrays.end();) {
            std::unique_lock lock(graph::mutex());
            Evaluation evaluation;
            for (; next != arrays.end() && !evaluation.is_full(); ++next) {
                Node& node = *next->node();
                if (&node.device == device && !next->is_empty() &&
                    (even_if_stored || !node.is_stored() ||
                     !(is_plain(node) || owns_exposed_memory(node))))
                    evaluation.want(node);
            }
            if (evaluation.has_work()) evaluation.run(lock);
        }
    }
}

}  // namespace

void evaluate(std::span<const Array> arrays) { store(arrays, false); }
void relocate(const Array& array) { store({&array, 1}, true); }

void evaluate_routine(schedule::Routine routine, std::vector<RoutinePort> inputs,
                      const std::vector<Array>& outputs, bool is_first_pass) {
    if (elements(routine.domain) == 0) return;
    routine.inputs = count_of(inputs);
    for (const Array& output : outputs) inputs.push_back({output});
    std::vector<Shape> shapes;
    for (RoutinePort& port : inputs) {
        require_same_device(inputs[0].array, port.array);
        shapes.push_back(port.array.shape());
        // An empty array has no buffer, but the code that would touch it is still compiled.
        if (port.array.is_empty())
            port.array = allocate(port.array.device(), port.array.type(), {});
    }
    std::unique_lock lock(graph::mutex());
    Evaluation evaluation;
    evaluation.end_with(routine, is_first_pass);
    for (size_t i = 0; i < inputs.size(); ++i)
        evaluation.add_port(*inputs[i].array.node(), shapes[i], inputs[i].is_reread);
    evaluation.run(lock);
}

void evaluate_into(const Array& destination, const Array& value) {
    std::unique_lock lock(graph::mutex());
    Evaluation evaluation;
    evaluation.send(*value.node(), *destination.node());
    evaluation.run(lock);
}

}  // namespace flashover::plan
