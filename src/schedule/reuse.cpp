// The steps of a loop give bodies that differ only in which buffers and constants they name.
// Numbered afresh they are equal, so only the first needs tracing.
#include "schedule/schedule.hpp"

#include <algorithm>
#include <deque>
#include <memory>
#include <mutex>

namespace flashover::schedule {
namespace {

struct Request {
    Body body;
    std::vector<Slot> slots;
    Target target;

    bool operator==(const Request&) const = default;
};

struct Lowered {
    Request request;
    std::vector<Slot> slots;  // with those that the schedule added
    std::vector<Launch> launches;
};

std::shared_ptr<const Lowered> find_or_lower(Request request) {
    constexpr size_t remembered = 32;
    static std::mutex mutex;
    static auto* const recent = new std::deque<std::shared_ptr<const Lowered>>;
    std::unique_lock lock(mutex);
    for (const auto& known : *recent)
        if (known->request == request) return known;
    lock.unlock();

    auto fresh = std::make_shared<Lowered>(Lowered{request, request.slots});
    fresh->launches = lower(std::move(request.body), fresh->slots, request.target);
    lock.lock();
    if (recent->size() == remembered) recent->pop_back();
    return recent->emplace_front(std::move(fresh));
}

/// Replaces `number` with its place in `seen`, adding it there if it is new.
void renumber(int& number, std::vector<int>& seen) {
    const auto place = std::ranges::find(seen, number) - seen.begin();
    if (place == count_of(seen)) seen.push_back(number);
    number = static_cast<int>(place);
}

}  // namespace

std::vector<Launch> lower_or_reuse(Body body, std::vector<Slot>& slots, const Target& target) {
    std::vector<int> buffers, constants;
    for (Term& term : body.terms) {
        if (term.kind == Term::Kind::Load) renumber(term.slot, buffers);
        if (term.kind == Term::Kind::Constant) renumber(term.slot, constants);
    }
    for (Output& output : body.outputs) renumber(output.slot, buffers);
    Request request{std::move(body), {}, target};
    for (int slot : buffers) request.slots.push_back(slots[slot]);

    const std::shared_ptr<const Lowered> lowered = find_or_lower(std::move(request));
    while (buffers.size() < lowered->slots.size()) {
        slots.push_back(lowered->slots[buffers.size()]);
        buffers.push_back(count_of(slots) - 1);
    }
    std::vector<Launch> launches = lowered->launches;
    for (Launch& launch : launches) {
        for (Binding& word : launch.words) {
            if (word.source != Binding::Source::Number)
                word.slot =
                    (word.source == Binding::Source::Constant ? constants : buffers)[word.slot];
        }
    }
    return launches;
}

}  // namespace flashover::schedule
