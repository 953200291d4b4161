#include "plan/assign.hpp"

#include "plan/collective.hpp"
#include "plan/exposure.hpp"
#include "plan/host.hpp"
#include "plan/patterns.hpp"
#include "schedule/body.hpp"

namespace flashover::plan {
namespace {

/// Whether the region is a box that leaves out only a thin rim, on the axes that tiles can bound.
bool is_most_of(const Shape& whole, const View& region) {
    int long_axes = 0;
    for (int axis = 0; axis < count_of(whole); ++axis) {
        if (region.shape[axis] > 1 && region.steps[axis] != 1) return false;
        if (whole[axis] > 1 && ++long_axes > schedule::tile_rank &&
            region.shape[axis] != whole[axis])
            return false;
    }
    return elements(region.shape) >= elements(whole) - elements(whole) / 8;
}

/// The other arrays that a write to `region` would change, unless the target must be copied anyway.
std::optional<std::vector<Array>> find_bystanders(const Array& target, const View& region) {
    std::vector<Array> bystanders;
    const std::lock_guard lock(graph::mutex());
    graph::Node& node = *target.node();
    if (!node.is_stored() || target.node().use_count() > 1) return std::nullopt;
    Layout written{region.shape, region.steps, node.offset};
    for (size_t axis = 0; axis < node.shape.size(); ++axis) {
        if (node.shape[axis] > 1 && node.operation.steps[axis] == 0) return std::nullopt;
        written.strides[axis] *= node.operation.steps[axis];
        written.offset += region.offsets[axis] * node.operation.steps[axis];
    }
    graph::Storage& storage = *node.storage;
    const std::lock_guard viewers_lock(storage.viewers_mutex);
    // Any further reference is a kernel of another thread, which may be reading.
    if (static_cast<size_t>(node.storage.use_count()) > storage.viewers.size()) return std::nullopt;
    int64_t total = 0;
    std::vector<graph::Node*> overlapping;
    for (graph::Node& viewer : storage.viewers) {
        if (&viewer == &node) continue;
        // Past a few, it is cheaper to move them all out once than to check them at every write.
        const bool is_apart = storage.viewers.size() <= 64 &&
                              intersection(viewer.layout().span(), written.span()).width() < 0;
        if (is_apart) continue;
        // Exposed memory stays with the whole array, so a part of that must become a copy.
        if (storage.is_exposed && viewer.layout().span().width() > node.layout().span().width())
            return std::nullopt;
        overlapping.push_back(&viewer);
        total += elements(viewer.shape);
    }
    if (total >= target.elements() && !storage.is_exposed) return std::nullopt;
    for (graph::Node* viewer : overlapping)
        if (auto alive = viewer->weak_from_this().lock()) bystanders.emplace_back(std::move(alive));
    storage.host_copy.clear();
    return bystanders;
}

/// The target, once nothing else reads its region, or else a copy of it.
Array make_writable(const Array& target, const View& region,
                    std::optional<std::vector<Array>> bystanders) {
    if (bystanders && !bystanders->empty()) {
        for (const Array& bystander : *bystanders) relocate(bystander);
        bystanders = find_bystanders(target, region);
    }
    if (bystanders && bystanders->empty()) return target;
    Array own = copy(target);
    evaluate(own);
    return own;
}

}  // namespace

void assign(Array& target, const View& region, const Array& value) {
    if (value.is_empty()) return;
    // The user expects to find the values at the address that they have.
    const bool is_most = is_most_of(target.shape(), region) && !is_exposed(target);
    if (is_most && value.elements() == target.elements()) {
        target = reshape(is_exposed(value) ? copy(value) : value, target.shape());
        return;
    }
    std::optional<std::vector<Array>> bystanders = find_bystanders(target, region);
    if (is_most && (!bystanders || !bystanders->empty())) {
        // A copy would move as many bytes, and this can fuse with the steps around it.
        target = make_lazy({.kind = graph::Operation::Kind::Overlay, .offsets = region.offsets},
                           target.type(), target.shape(), {target, value});
        return;
    }
    const Array own = make_writable(target, region, std::move(bystanders));
    evaluate_into(view(own, region), value);
    target = own;
}

void make_exclusive(Array& target) {
    if (target.is_empty()) return;
    const View whole = View::whole(target.shape());
    target = make_writable(target, whole, find_bystanders(target, whole));
}

void assign_from_host(Array& target, const View& region, const void* data, const Shape& strides) {
    if (elements(region.shape) == 0) return;
    std::optional<std::vector<Array>> bystanders = find_bystanders(target, region);
    const bool is_whole =
        elements(region.shape) == target.elements() && is_most_of(target.shape(), region);
    const Array own = is_whole && !bystanders
                          ? allocate(target.device(), target.type(), target.shape())
                          : make_writable(target, region, std::move(bystanders));
    overwrite(own, region, data, strides);
    target = own;
}

}  // namespace flashover::plan
