#include "schedule/ports.hpp"

#include <utility>

namespace flashover::schedule {

PortTracer::PortTracer(const Body& of, const std::vector<Slot>& slots, const Target& target,
                       int threads)
    : Tracer(of, slots, target, threads), threads_(threads) {}

Index PortTracer::length(int port, int axis) {
    const int64_t length = flashover::extent(shape(port), axis);
    return length > 1 ? extent(body.ports[port].axes[axis]) : length;
}

Point PortTracer::point(int port, const Position& position) const {
    const Axes& axes = body.ports[port].axes;
    Point point = origin();
    for (size_t axis = 0; axis < std::min(axes.size(), position.size()); ++axis)
        if (axes[axis] >= 0) point[axes[axis]] = position[axis];
    return point;
}

Place PortTracer::place(int port) {
    return {memory(body.terms[body.ports[port].term].slot, ir::Memory::Kind::Output), type(port)};
}

std::vector<Index> PortTracer::addresses(int port, const std::vector<Position>& positions) {
    const Term& term = body.terms[body.ports[port].term];
    std::vector<Index> all;
    for (const Position& position : positions)
        all.push_back(address(term.slot, term.position, point(port, position)));
    return all;
}

std::pair<int, Index> PortTracer::locate(int port, const Position& position) {
    return {place(port).memory, addresses(port, {position})[0] * ir::part_count(type(port))};
}

Values PortTracer::read(int port, const std::vector<Position>& positions) {
    // An output changes, so what was read from it is not remembered.
    if (port >= body.routine.inputs) return load(builder, place(port), addresses(port, positions));
    Block block;
    for (const Position& position : positions) block.push_back(point(port, position));
    return evaluate(body.ports[port].term, block);
}

void PortTracer::write(int port, const std::vector<Position>& positions, const Values& values,
                       ir::Access access) {
    store(builder, place(port), addresses(port, positions), values, access);
}

ir::Element PortTracer::update(int port, const Position& position, ir::Update how,
                               const ir::Element& value) {
    const std::pair<int, Index> where = locate(port, position);
    int part = 0;
    return value.each(
        [&](Value item) { return builder.atomic(where.first, where.second + part++, how, item); });
}

void PortTracer::prefetch(int port, const Position& position) {
    const Axes terms = body.reachable({body.ports[port].term});
    if (body.of_kind(terms, Term::Kind::Gather).empty())
        Tracer::prefetch(body.of_kind(terms, Term::Kind::Load), point(port, position));
}

bool PortTracer::can_stream(int port, int axis) const {
    const Term& term = body.terms[body.ports[port].term];
    const int64_t size = size_of(term.type), least = builder.target().streaming_bytes;
    bool can = least > 0 && elements(shape(port)) * size >= least && term.position.offset == 0;
    for (int own = 0; own < count_of(shape(port)); ++own) {
        if (const int moved = body.ports[port].axes[own]; moved >= 0) {
            const int64_t step = term.position.step(moved);
            can = can && (own == axis ? step == 1 : step * size % 64 == 0);
        }
    }
    return can;
}

int64_t PortTracer::for_each_point(const Shape& domain, int64_t each,
                                   const std::function<void(const Position&)>& visit) {
    const Index total = number(elements(domain));
    if (builder.target().has_thread_groups) {
        const Index item = builder.group() * threads_ + builder.thread();
        builder.when(builder.less(item, total), [&] { visit(digits(item, domain)); });
        return divide_up(elements(domain), threads_);
    }

    // A share is cut into rows, so that only a row costs divisions.
    const auto axis =
        std::ranges::find_if(domain, [](int64_t length) { return length > 1; }) - domain.begin();
    if (axis == count_of(domain)) return visit(Position(domain.size())), 1;
    Shape rows = domain;
    const int64_t width = std::exchange(rows[axis], 1);
    const Index share = number(each), length = number(width);
    const Index first = multiply(builder, builder.group(), share),
                end = builder.least(first + share, total);
    auto row_of = [&](const Index& item) {
        return elements(rows) == 1 ? 0 : digits(item, {width, elements(rows)})[1];
    };
    const Index first_row = row_of(first);
    builder.loop(first_row, row_of(end - 1) + 1, [&](const Index& row) {
        Position position = digits(row, rows);
        const Index start = multiply(builder, row, length), begin = builder.most(first - start, 0);
        builder.loop(begin, builder.least(end - start, length), [&](const Index& x) {
            position[axis] = x;
            visit(position);
        });
    });
    return divide_up(elements(domain), each);
}

Launch PortTracer::finish(const char* pattern, int64_t groups, int64_t work) {
    Launch launch = Frame::finish(pattern, groups);
    launch.work = work;
    return launch;
}

}  // namespace flashover::schedule
