#include "api/c/boundary.hpp"
#include "api/c/handle_table.hpp"

#include <af/event.h>

using namespace flashover;
using namespace flashover::api;

namespace {

struct Event {
    runtime::Device* device = nullptr;
    runtime::Marker wait = [] {};
};

constinit HandleTable<Event, HandleKind::Event> events;

}  // namespace

af_err af_create_event(af_event* out) {
    return give(__func__, out, [] { return events.add({}); });
}

af_err af_delete_event(af_event event) {
    return event == nullptr ? AF_SUCCESS : guard(__func__, [&] { events.release(event); });
}

af_err af_mark_event(af_event event) {
    return guard(__func__, [&] { events[event] = {&active_device(), active_device().mark()}; });
}

af_err af_enqueue_wait_event(af_event event) {
    return guard(__func__, [&] {
        // A device's one queue is in order. Between devices, the host does the waiting.
        if (events[event].device != &active_device()) events[event].wait();
    });
}

af_err af_block_event(af_event event) {
    return guard(__func__, [&] { events[event].wait(); });
}
