// What the scan schedules of every target share.
//
// A long line is cut into chunks. One launch finds their totals, a smaller scan turns those into
// carries, and a last launch starts each chunk from its carry. No accumulator takes more than
// `longest_run` steps, so rounding error grows with the logarithm of the length.
#pragma once

#include "schedule/ports.hpp"
#include "schedule/tiling.hpp"

namespace flashover::schedule {

/// A scan's ports are its operands, then perhaps each part of the carries, then the outputs. Its
/// domain is the shape that the operands broadcast to.
struct Scan {
    enum class Yield { Inclusive, Exclusive, Totals };

    int axis = 0;
    int operands = 1;
    Yield yield = Yield::Inclusive;
    int result = 0;  // the part of the state that goes to the first output
    int64_t chunk = 0;

    /// Each chunk finds its own carry, from totals that earlier groups post on a board. That is
    /// one more output, of this many zeros for each line.
    int64_t board = 0;

    Shape settings() const {
        return {axis, operands, static_cast<int>(yield), result, chunk, board};
    }
    static Scan from(const Shape& settings);
};

/// A state that loops and branches can change.
class StateVariable {
public:
    StateVariable(const ir::State& first, int lanes);

    ir::State get() const;
    void set(const ir::State& state) const;

private:
    std::vector<Variable> parts_;
};

/// Applies `change` to each value of a state.
ir::State each_value(ir::State state, const std::function<Value(Value)>& change);
ir::State select(Value condition, ir::State then, const ir::State& otherwise);

class ScanTracer : public PortTracer {
public:
    ScanTracer(const Body& body, const std::vector<Slot>& slots, const Target& target, int threads);

    const Scan scan;

    /// The domain, with the scanned axis counting chunks.
    Shape chunks() const;
    Range chunk_range(const Index& chunk);

    ir::State identity();
    ir::State merged(const ir::State& earlier, const ir::State& later) const;

    /// The state of each element alone.
    std::vector<ir::State> states_at(const std::vector<Position>& positions);

    /// What comes before a chunk.
    ir::State carry(const Position& chunk);
    void emit(const std::vector<Position>& positions, const std::vector<ir::State>& states,
              ir::Access access = ir::Access::Plain);

    Launch finish(int64_t groups);
};

namespace cpu {
void choose_chunk(Scan& scan, const Shape& shape);
Launch scan(const Body& body, const std::vector<Slot>& slots, const Target& target);
}  // namespace cpu

namespace gpu {
void choose_chunk(Scan& scan, const Shape& shape, std::span<const DType> state,
                  const Target& target);
Launch scan(const Body& body, const std::vector<Slot>& slots, const Target& target);
}  // namespace gpu

}  // namespace flashover::schedule
