#include "schedule/access.hpp"

#include <bit>
#include <map>

namespace flashover::schedule {
namespace {

using ir::Access;
using ir::Index;
using ir::Value;

template <typename Pick>
Value shuffled(Value first, Value second, int lanes, Pick pick) {
    std::vector<int> pattern(lanes);
    for (int lane = 0; lane < lanes; ++lane) pattern[lane] = pick(lane);
    return ir::shuffle(first, second, pattern);
}

Value reversed(Value vector) {
    const int lanes = vector.lanes();
    return shuffled(vector, vector, lanes, [&](int lane) { return lanes - 1 - lane; });
}

/// Up to this many vectors whose lanes alternate in memory move as one: three complex numbers.
constexpr int most_woven = 6;

/// The first lane of each vector, then the second of each, and so on.
Value woven(std::vector<Value> vectors) {
    const int count = count_of(vectors), lanes = vectors[0].lanes();
    while (vectors.size() > 2) {
        std::vector<Value> joined;
        for (size_t i = 0; i < vectors.size(); i += 2)
            joined.push_back(shuffled(vectors[i], vectors[std::min(i + 1, vectors.size() - 1)],
                                      2 * vectors[i].lanes(), std::identity()));
        vectors = joined;
    }
    return shuffled(vectors[0], vectors[1], count * lanes,
                    [&](int lane) { return lane / count + lane % count * lanes; });
}

/// Addresses that differ only by a constant. Complex elements count as two scalars each.
struct Run {
    Index base;
    std::map<int64_t, std::vector<size_t>> members;  // by constant: who asked for it

    bool covers(int64_t first, int64_t count) const {
        return std::distance(members.lower_bound(first), members.lower_bound(first + count)) ==
               count;
    }
};

std::vector<Run> find_runs(const std::vector<Index>& addresses, int parts) {
    std::vector<Run> runs;
    std::map<std::vector<int64_t>, size_t> places;
    for (size_t i = 0; i < addresses.size(); ++i) {
        const Index address = addresses[i] * parts, base = address - address.constant();
        std::vector<int64_t> key;
        base.describe(key);
        const auto [place, is_new] = places.try_emplace(key, runs.size());
        if (is_new) runs.push_back({base, {}});
        for (int part = 0; part < parts; ++part)
            runs[place->second].members[address.constant() + part].push_back(i * parts + part);
    }
    return runs;
}

/// How many of a run's elements to turn at once.
int side_for(const Run& run, int lanes) {
    return std::min({lanes, 8, static_cast<int>(std::bit_floor(run.members.size()))});
}

/// Transposes each square of `side` lanes in the first `side` rows.
void turn(std::vector<Value>& rows, int side) {
    const int lanes = rows[0].lanes();
    for (int bit = 1; bit < side; bit *= 2) {
        for (int row = 0; row < side; ++row) {
            if ((row & bit) != 0) continue;
            const Value a = rows[row], b = rows[row + bit];
            auto low = [&](int lane) { return (lane & bit) != 0 ? lanes + lane - bit : lane; };
            rows[row] = shuffled(a, b, lanes, low);
            rows[row + bit] = shuffled(a, b, lanes, [&](int lane) { return low(lane) + bit; });
        }
    }
}

class Accessor {
public:
    Accessor(ir::Builder& builder, const Place& place)
        : builder_(builder), place_(place),
          quad_(std::min(4, 16 / size_of(ir::stored_scalar(place.type)))) {}

    Value load(const Run& run, int64_t constant) {
        const Index address = run.base + constant;
        if (const auto first = quad_start(run, constant, place_.is_padded)) {
            const Value quad =
                builder_.load(place_.memory, run.base + *first, quad_, Access::Aligned);
            return extract(quad, static_cast<int>(constant - *first));
        }
        const int lanes = address.lanes();
        const std::optional<int64_t> step = address.lane_step(builder_);
        if (step == 0) return read(address.lane(0), 1);
        if (step == 1) return read(address.lane(0), lanes);
        if (step == -1) return reversed(read(address.lane(lanes - 1), lanes));
        if (const int period = std::abs(step.value_or(0)); period > 1 && period <= most_woven) {
            const int part = (constant - run.members.begin()->first) % period;
            if (run.covers(constant - part, period)) {
                const Value all =
                    read(address.lane(*step > 0 ? 0 : lanes - 1) - part, period * lanes);
                return shuffled(all, all, lanes, [&](int lane) {
                    return (*step > 0 ? lane : lanes - 1 - lane) * period + part;
                });
            }
        }
        if (step && *step > 1 && *step <= 4) return strided(address, static_cast<int>(*step));

        const int side = side_for(run, lanes);
        const int64_t first = constant - (constant - run.members.begin()->first) % side;
        if (side >= 4 && address.is_even(builder_) && run.covers(first, side))
            return transposed(run.base + first, side)[constant - first];
        return read(address, lanes);
    }

    /// `value` gives what goes at each constant. Returns how many constants were written.
    template <typename Lookup>
    int store(const Run& run, int64_t constant, Lookup value, Access access) {
        const Index address = run.base + constant;
        if (quad_start(run, constant, false) == constant) {
            Value quad = splat(value(constant), quad_);
            for (int lane = 1; lane < quad_; ++lane)
                quad = insert(quad, value(constant + lane), lane);
            builder_.store(place_.memory, address, quad, Access::Aligned);
            return quad_;
        }
        const int lanes = address.lanes();
        const Value vector = splat(value(constant), lanes);
        const std::optional<int64_t> step = address.lane_step(builder_);
        if (step > 1 && step <= most_woven && run.covers(constant, *step)) {
            std::vector<Value> parts;
            for (int part = 0; part < *step; ++part)
                parts.push_back(splat(value(constant + part), lanes));
            builder_.store(place_.memory, address.lane(0), woven(parts), access);
            return count_of(parts);
        }
        if (const int side = side_for(run, lanes); std::abs(step.value_or(side)) >= side &&
                                                   side >= 4 && address.is_even(builder_) &&
                                                   run.covers(constant, side)) {
            std::vector<Value> rows;
            for (int row = 0; row < side; ++row)
                rows.push_back(splat(value(constant + row), lanes));
            turn(rows, side);
            for (int lane = 0; lane < lanes; ++lane) {
                const Value row = rows[lane % side];
                builder_.store(
                    place_.memory, address.lane(lane),
                    shuffled(row, row, side, [&](int i) { return lane - lane % side + i; }));
            }
            return side;
        }
        if (step == 1)
            builder_.store(place_.memory, address.lane(0), vector, access);
        else if (step == -1)
            builder_.store(place_.memory, address.lane(lanes - 1), reversed(vector));
        else
            builder_.store(place_.memory, address, vector);
        return 1;
    }

private:
    Value read(const Index& address, int lanes) {
        return builder_.load(place_.memory, address, lanes);
    }

    /// The aligned vector around `constant`, if a thread may touch all of it.
    std::optional<int64_t> quad_start(const Run& run, int64_t constant, bool is_padded) const {
        if (!builder_.target().has_thread_groups || !run.base.is_multiple_of(quad_))
            return std::nullopt;
        const int64_t first = constant & ~int64_t{quad_ - 1};
        return is_padded || run.covers(first, quad_) ? std::optional(first) : std::nullopt;
    }

    /// Whole vectors, the last moved back so that it ends on the last element wanted.
    Value strided(const Index& address, int step) {
        const int lanes = address.lanes(), span = (lanes - 1) * step + 1;
        Value result = read(address.lane(0), lanes);
        for (int start = lanes; start < span; start += lanes) {
            const int first = std::min(start, span - lanes);
            result = shuffled(result, read(address.lane(0) + first, lanes), lanes, [&](int lane) {
                const int wanted = lane * step;
                if (wanted >= start) return lanes + std::min(wanted - first, lanes - 1);
                return start == lanes ? wanted : lane;
            });
        }
        return result;
    }

    /// Reads `side` consecutive elements for each lane, and turns them into `side` vectors.
    std::vector<Value> transposed(const Index& first, int side) {
        const int lanes = first.lanes();
        std::vector<Value> rows(lanes);
        for (int lane = 0; lane < lanes; ++lane) rows[lane] = read(first.lane(lane), side);
        for (int width = side; width < lanes; width *= 2) {
            for (int row = 0; row < lanes; ++row) {
                if (row % (2 * width) < side)
                    rows[row] = shuffled(rows[row], rows[row + width], 2 * width, std::identity());
            }
        }
        turn(rows, side);
        return rows;
    }

    ir::Builder& builder_;
    const Place& place_;
    int quad_;
};

}  // namespace

Values load(ir::Builder& builder, const Place& place, const std::vector<Index>& addresses) {
    const int parts = ir::part_count(place.type);
    Accessor accessor(builder, place);
    std::vector<Value> scalars(addresses.size() * parts);
    for (const Run& run : find_runs(addresses, parts)) {
        for (const auto& [constant, askers] : run.members) {
            const Value value = accessor.load(run, constant);
            for (size_t asker : askers) scalars[asker] = value;
        }
    }
    Values values;
    for (size_t i = 0; i < scalars.size(); i += parts)
        values.push_back(
            ir::Element::from_stored(place.type, scalars[i], parts > 1 ? scalars[i + 1] : Value()));
    return values;
}

void store(ir::Builder& builder, const Place& place, const std::vector<Index>& addresses,
           const Values& values, Access access) {
    const int parts = ir::part_count(place.type);
    Accessor accessor(builder, place);
    for (const Run& run : find_runs(addresses, parts)) {
        auto value = [&](int64_t constant) {
            const size_t asker = run.members.at(constant).back();
            return values[asker / parts].stored_part(static_cast<int>(asker % parts));
        };
        for (auto member = run.members.begin(); member != run.members.end();)
            std::advance(member, accessor.store(run, member->first, value, access));
    }
}

}  // namespace flashover::schedule
