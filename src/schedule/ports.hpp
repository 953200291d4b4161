// Traces a routine, whose schedule names places in whole arrays rather than points of a domain.
#pragma once

#include "schedule/tracer.hpp"

namespace flashover::schedule {

/// An index for each leading axis of a port. An axis of extent 1 ignores its own.
using Position = std::vector<Index>;

class PortTracer : public Tracer {
public:
    PortTracer(const Body& body, const std::vector<Slot>& slots, const Target& target, int threads);

    int output(int number) const { return body.routine.inputs + number; }
    DType type(int port) const { return body.terms[body.ports[port].term].type; }
    const Shape& shape(int port) const { return body.ports[port].shape; }
    Index length(int port, int axis);

    Values read(int port, const std::vector<Position>& positions);
    void write(int port, const std::vector<Position>& positions, const Values& values,
               ir::Access access = ir::Access::Plain);
    ir::Element update(int port, const Position& position, ir::Update how,
                       const ir::Element& value);
    void prefetch(int port, const Position& position);

    /// The memory of an output, and a position's place in it.
    std::pair<int, Index> locate(int port, const Position& position);

    /// Whether an output is large, and its rows along `axis` start on cache lines.
    bool can_stream(int port, int axis) const;

    /// Visits this thread's share of the points of `domain`, and returns the number of groups. A
    /// group takes `each` points if it is one thread, and otherwise one for each thread.
    int64_t for_each_point(const Shape& domain, int64_t each,
                           const std::function<void(const Position&)>& visit);

    Launch finish(const char* pattern, int64_t groups, int64_t work);

private:
    Point point(int port, const Position& position) const;
    std::vector<Index> addresses(int port, const std::vector<Position>& positions);
    Place place(int port);

    int threads_;
};

}  // namespace flashover::schedule
