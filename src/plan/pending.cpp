#include "plan/pending.hpp"

#include "plan/evaluate.hpp"

#include <algorithm>
#include <map>

namespace flashover::plan {
namespace {

using graph::Node;

constexpr auto relaxed = std::memory_order_relaxed;

/// Larger graphs are slow to plan, and deep to free.
constexpr int widest_node_limit = 512;
constinit std::atomic<int> node_limit = widest_node_limit;

int64_t most_nodes() { return std::min(node_limit.load(relaxed), widest_node_limit); }

/// Buffers that only the graph keeps alive may come to twice the largest of them, or to sixteen
/// times that, within these limits. Fusing more would save little, and outgrow the cache.
constexpr int64_t least_spare_bytes = int64_t{8} << 20, spare_bytes = int64_t{64} << 20;

/// Keeping a smaller buffer alive, or copying it, costs too little to track its readers.
constexpr int64_t summarised_bytes = 1 << 18;

struct Weight {
    int64_t nodes = 0;
    int64_t bytes = 0;   // of all the buffers read
    int64_t pinned = 0;  // of those that nobody else holds
    int64_t largest = 0;

    bool is_too_heavy() const {
        const int64_t spare = std::clamp(16 * largest, least_spare_bytes, spare_bytes);
        return nodes > most_nodes() || pinned > std::max(spare, 2 * largest);
    }
};

Weight weigh(const graph::Walk& walk) {
    Weight weight;
    std::map<graph::Storage*, long> holders;  // outside the graph
    for (int place = 0; place < count_of(walk.nodes); ++place) {
        const Node& node = *walk.nodes[place];
        if (!node.is_stored()) weight.nodes += node.operation.weight();
        if (!node.storage) continue;
        long& outside =
            holders.try_emplace(node.storage.get(), node.storage.use_count()).first->second;
        if (!walk.is_held(place)) --outside;
    }
    for (const auto& [storage, outside] : holders) {
        const int64_t bytes = storage->buffer.bytes();
        weight.bytes += bytes;
        weight.pinned += outside == 0 ? bytes : 0;
        weight.largest = std::max(weight.largest, bytes);
    }
    return weight;
}

/// The graph that was weighed last, and what has since been built on it. The mutex guards it.
struct Weighed {
    uint64_t walk = UINT64_MAX;
    int64_t nodes = 0, bytes = 0;

    /// Takes in the nodes beneath `node`, and says whether it needs no weighing afresh: there are
    /// still few, and they bring no more buffers.
    bool absorbs(Node& node) {
        if (node.walk == walk) return true;
        nodes += node.operation.weight();
        if (node.storage || nodes > most_nodes() ||
            !std::ranges::all_of(node.operands, [&](const auto& next) { return absorbs(*next); }))
            return false;
        node.walk = walk;
        return true;
    }
};

/// The oldest held nodes that have most of the graph beneath them. In a loop those are its
/// variables, whichever step of the loop's body tipped the balance, so every cut is the same.
std::vector<Array> choose_cut(const graph::Walk& walk) {
    std::vector<int> depths(walk.nodes.size());
    std::vector<int64_t> footprints(walk.nodes.size());
    auto measure = [&](int place) {
        const Node& node = *walk.nodes[place];
        depths[place] = 0;
        footprints[place] = node.operands.empty() ? elements(node.shape) : 1;
        for (const auto& operand : node.operands) {
            depths[place] = std::max(depths[place], depths[operand->place] + 1);
            footprints[place] = std::max(footprints[place], footprints[operand->place]);
        }
    };
    const int root = count_of(walk.nodes) - 1;
    for (int place = 0; place <= root; ++place) measure(place);
    const int deep = depths[root] / 2;

    std::vector<Array> cut;
    for (int place = 0; place <= root; ++place) {
        measure(place);
        // A broadcast can be far larger than anything that the program means to store.
        const int64_t size = elements(walk.nodes[place]->shape);
        if (depths[place] <= deep || !walk.is_held(place) ||
            size > std::max<int64_t>(4 * footprints[place], 1 << 16))
            continue;
        cut.emplace_back(walk.nodes[place]->shared_from_this());
        depths[place] = 0;
    }
    if (cut.empty() && root > 4 * widest_node_limit)
        cut.emplace_back(walk.nodes[root]->shared_from_this());
    return cut;
}

/// Whether a lazy node is far smaller than the buffers that it reads.
bool is_summary(const Node& node) {
    const int64_t bytes = node.pending_bytes.load(relaxed);
    return bytes >= summarised_bytes && node.pending_nodes.load(relaxed) > 0 &&
           elements(node.shape) * size_of(node.type) <= bytes / 8;
}

/// No one summary keeps much alive, but a program may collect one for every frame that it reads.
class Summaries {
public:
    /// Returns the earlier summaries if it is time to evaluate them.
    std::vector<Array> add(const std::shared_ptr<Node>& node) {
        std::vector<Array> earlier;
        const std::lock_guard lock(graph::mutex());
        unchecked_bytes_ += node->pending_bytes.load(relaxed);
        // A check takes time for each node, so a long list is checked less often.
        if (++unchecked_ * 64 > nodes_.size() && unchecked_bytes_ > spare_bytes / 2) {
            unchecked_ = unchecked_bytes_ = 0;
            prune(earlier);
            graph::Walk walk;
            for (const Array& summary : earlier) walk.add(*summary.node());
            if (weigh(walk).pinned <= spare_bytes) earlier.clear();
        }
        nodes_.push_back(node);
        return earlier;
    }

    /// Those that read much of the buffer of `target`.
    std::vector<Array> readers_of(const std::shared_ptr<Node>& target) {
        std::vector<Array> alive;
        const std::lock_guard lock(graph::mutex());
        const std::shared_ptr<graph::Storage>& storage = target->storage;
        if (storage && (target.use_count() > 1 || storage.use_count() > 1)) prune(alive);
        auto is_much = [&](const Node* node) {
            return node->storage == storage && 2 * elements(node->shape) >= elements(target->shape);
        };
        std::vector<Array> readers;
        for (const Array& summary : alive) {
            graph::Walk walk;
            walk.add(*summary.node());
            if (std::ranges::any_of(walk.nodes, is_much)) readers.push_back(summary);
        }
        return readers;
    }

private:
    /// Forgets those that are gone or stored, and lists the rest.
    void prune(std::vector<Array>& alive) {
        std::erase_if(nodes_, [&](const std::weak_ptr<Node>& weak) {
            std::shared_ptr<Node> node = weak.lock();
            if (!node || node->is_stored()) return true;
            alive.emplace_back(std::move(node));
            return false;
        });
    }

    std::vector<std::weak_ptr<Node>> nodes_;
    size_t unchecked_ = 0;
    int64_t unchecked_bytes_ = 0;
};

Summaries& summaries() {
    static auto* const all = new Summaries;
    return *all;
}

}  // namespace

std::atomic<int>& pending_node_limit() { return node_limit; }

void settle_small_readers(const Array& target, int64_t written) {
    if (2 * written < target.elements() &&
        target.node()->pending_bytes.load(relaxed) >= summarised_bytes)
        evaluate(summaries().readers_of(target.node()));
}

void limit_pending(const Array& array, const Operands& operands) {
    Node& node = *array.node();
    if (is_summary(node) && std::ranges::none_of(operands, [](const Array& operand) {
            return is_summary(*operand.node());
        }))
        for (const Array& summary : summaries().add(array.node())) evaluate(summary);
    if (node.pending_nodes.load(relaxed) <= most_nodes() &&
        node.pending_bytes.load(relaxed) <= least_spare_bytes)
        return;
    // The bounds count shared nodes many times, so find the truth.
    static constinit Weighed latest;
    for (bool has_cut = false;; has_cut = true) {
        std::unique_lock lock(graph::mutex());
        if (!has_cut && latest.absorbs(node)) {
            node.pending_nodes.store(latest.nodes, relaxed);
            node.pending_bytes.store(latest.bytes, relaxed);
            return;
        }
        graph::Walk walk;
        walk.add(node);
        const Weight weight = weigh(walk);
        node.pending_nodes.store(weight.nodes, relaxed);
        node.pending_bytes.store(weight.bytes, relaxed);
        latest = {node.walk, weight.nodes, weight.bytes};
        if (has_cut || !weight.is_too_heavy()) return;
        const std::vector<Array> cut = choose_cut(walk);
        lock.unlock();
        evaluate(cut);
    }
}

}  // namespace flashover::plan
