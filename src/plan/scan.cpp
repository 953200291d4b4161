// Scans, and the compaction and counting that go with them.
#include "plan/collective.hpp"
#include "plan/evaluate.hpp"
#include "plan/host.hpp"
#include "plan/views.hpp"
#include "schedule/routines.hpp"
#include "schedule/scanning.hpp"

namespace flashover::plan {
namespace {

using schedule::Scan;
using Arrays = std::vector<Array>;
using Kind = schedule::Routine::Kind;

Array cleared(runtime::Device& device, DType type, const Shape& shape) {
    return stored(constant(device, Number(type, 0), shape));
}

/// Gives `count` parts of the state, from `scan.result` on.
Arrays scan_parts(const ir::Reducer& reducer, const Shape& shape, Scan scan, const Arrays& operands,
                  int count) {
    runtime::Device& device = operands[0].device();
    std::vector<DType> state;
    for (int part = 0; part < reducer.states; ++part) state.push_back(operands[part].type());
    scan.operands = count_of(operands);
    if (device.target.has_thread_groups)
        schedule::gpu::choose_chunk(scan, shape, state, device.target);
    else
        schedule::cpu::choose_chunk(scan, shape);

    std::vector<RoutinePort> inputs;
    for (const Array& operand : operands) inputs.push_back({operand, operand.shape() != shape});
    auto launch = [&](const Scan& how, const Shape& of, int parts) {
        Arrays outputs;
        for (int part = 0; part < parts; ++part)
            outputs.push_back(allocate(device, state[how.result + part], of));
        if (how.board > 0)
            outputs.push_back(
                cleared(device, DType::U64, {how.board, elements(shape) / shape[how.axis]}));
        evaluate_routine(
            {.kind = Kind::Scan, .domain = shape, .settings = how.settings(), .reducer = &reducer},
            inputs, outputs, how.yield == Scan::Yield::Totals);
        return outputs;
    };
    if (scan.chunk < shape[scan.axis] && scan.board == 0) {
        Shape chunks = shape;
        chunks[scan.axis] = divide_up(shape[scan.axis], scan.chunk);
        const Arrays totals = launch({scan.axis, scan.operands, Scan::Yield::Totals, 0, scan.chunk},
                                     chunks, reducer.states);
        const Arrays carries = scan_parts(reducer.merger(), chunks,
                                          {.axis = scan.axis, .yield = Scan::Yield::Exclusive},
                                          totals, reducer.states);
        for (int part = 0; part < reducer.states; ++part) inputs.push_back({carries[part]});
    }
    return launch(scan, shape, count);
}

}  // namespace

Array scan(const ir::Reducer& reducer, const Shape& shape, int axis, const Operands& operands,
           Prefix prefix, int result) {
    const Array& like = operands[result];
    if (elements(shape) == 0) return allocate(like.device(), like.type(), shape);
    const auto yield =
        prefix == Prefix::Inclusive ? Scan::Yield::Inclusive : Scan::Yield::Exclusive;
    return scan_parts(reducer, shape, {.axis = axis, .yield = yield, .result = result},
                      {operands.begin(), operands.end()}, 1)[0];
}

Array pack_bits(const Array& mask) {
    Shape shape = mask.shape();
    shape[0] = divide_up(shape[0], 32);
    Array words = allocate(mask.device(), DType::U32, shape);
    evaluate_routine({Kind::Pack, shape}, {{mask}}, {words});
    return words;
}

Array expand_bits(const Array& words, const Array& ends, int64_t total, DType type) {
    Array places = allocate(words.device(), type, {total});
    if (total > 0) evaluate_routine({Kind::Expand, words.shape()}, {{words}, {ends}}, {places});
    return places;
}

Array bin(const Array& bins, int rank, int64_t count) {
    static constexpr ir::Procedure tally{
        "bin", 20, [](const ir::Task& task) {
            const ir::Value bin = task.input(0)({task.index(0), task.index(1)}).real;
            task.output(0).update({bin, task.index(1)}, ir::Update::Add,
                                  ir::Element::constant(task.builder(), DType::U32, 1));
        }};
    Shape shape = bins.shape(), flat{1, 1};
    for (int axis = 0; axis < bins.rank(); ++axis) flat[axis < rank ? 0 : 1] *= shape[axis];
    std::fill_n(shape.begin(), std::min(rank, bins.rank()), 1);
    shape[0] = count;
    const Array lines = reshape(bins, flat);
    Array counts = cleared(bins.device(), DType::U32, {count, flat[1]});
    if (schedule::suits_private_bins(flat[0], count, bins.device().target))
        evaluate_routine({Kind::Bin, flat}, {{lines}}, {counts});
    else
        run(tally, flat, {lines}, {counts});
    return reshape(counts, shape);
}

}  // namespace flashover::plan
