// The lazy graph. A node's value never changes, but evaluating it turns it into a stored node.
#pragma once

#include "base/border.hpp"
#include "base/number.hpp"
#include "ir/element.hpp"
#include "runtime/device.hpp"

#include <boost/intrusive/list.hpp>

#include <atomic>

namespace flashover::runtime {
class Claim;
}

namespace flashover::graph {

/// How a node's elements follow from its operands. An operand is stretched along any axis where
/// its extent is 1.
struct Operation {
    enum class Kind : uint8_t {
        Stored,  // `steps` are its strides
        Constant,
        Coordinate,  // the sum of each index times its step, / divisor % modulus
        Apply,       // `function` of the operands
        View,        // axis i moves the operand's `axes[i]` by `steps[i]`, from `offsets`
        Pad,         // the operand placed at `offsets`, within a `border`
        Overlay,     // the first operand, with the second placed over it at `offsets`
        Gather,      // the first operand, indexed along `axes` by the others
        Fold,        // `reducer` over the operands' `axes`, whose extents are `steps`
        Window,      // a fold over taps, in a fixed order
    };

    Kind kind = Kind::Stored;
    Border border = Border::Zero;
    bool is_linear = false;  // a view that runs past the end of an axis, on into the next
    uint8_t result = 0;      // which part of a fold's state
    const ir::Function* function = nullptr;
    const ir::Reducer* reducer = nullptr;
    int64_t divisor = 1;
    int64_t modulus = 0;  // 0 for none
    Axes axes;            // in a view, -1 moves nothing
    Shape steps;
    Shape offsets;

    /// How many simple nodes it counts as. A costly function is also long to compile.
    int weight() const { return 1 + (function != nullptr ? function->cost / 3 : 0); }
};

struct Storage;

struct Node : std::enable_shared_from_this<Node>, boost::intrusive::list_base_hook<> {
    Node(runtime::Device& on, DType of, const Shape& with) : device(on), type(of), shape(with) {}
    Node(const Node&) = delete;
    Node& operator=(const Node&) = delete;
    ~Node() { detach(); }

    runtime::Device& device;
    const DType type;
    const Shape shape;

    /// Upper bounds on the lazy nodes beneath it, and on the stored bytes that those read.
    std::atomic<int64_t> pending_nodes{0}, pending_bytes{0};

    /// Whether its storage is exposed, and whether it has ever been an operand.
    std::atomic<bool> is_exposed{false}, was_read{false};

    // mutex() guards the rest.
    Operation operation;
    SmallVector<std::shared_ptr<Node>, 2> operands;
    std::shared_ptr<Storage> storage;  // null if the node is lazy or empty
    int64_t offset = 0;
    Number number;
    bool was_computed = false;  // inside another's kernel, and not kept

    /// Where the latest walk met it.
    uint64_t walk = 0;
    int place = 0;

    bool is_stored() const { return operation.kind == Operation::Kind::Stored; }
    Layout layout() const { return {shape, operation.steps, offset}; }

    /// Makes a node without operands a view of `memory`.
    void attach(std::shared_ptr<Storage> memory, const Shape& strides, int64_t first);
    std::shared_ptr<Storage> detach();
};

struct Storage {
    explicit Storage(runtime::Buffer memory) : buffer(std::move(memory)) {}

    runtime::Buffer buffer;

    /// The contents of a tiny array that came from the host, so that operations can look at them.
    std::vector<std::byte> host_copy;

    /// Owns the buffer, once the user has had its address. That lies `lead_bytes` into it.
    std::shared_ptr<runtime::Claim> claim;
    int64_t lead_bytes = 0;
    bool is_exposed = false;  // the user may write it at any time

    /// A write must spare every node that views the buffer.
    std::mutex viewers_mutex;
    boost::intrusive::list<Node> viewers;
};

/// Held only to read or change nodes, never while planning, compiling or computing.
std::mutex& mutex();

/// The nodes beneath some roots, each after its operands. The caller holds mutex().
class Walk {
public:
    Walk();

    /// Returns the root's place.
    int add(Node& root);

    SmallVector<Node*, 16> nodes;

    /// Whether a handle, or a node outside the walk, refers to it.
    bool is_held(int place) const {
        return nodes[place]->weak_from_this().use_count() > uses_[place];
    }

private:
    SmallVector<int, 16> uses_;
    uint64_t number_;
};

}  // namespace flashover::graph
