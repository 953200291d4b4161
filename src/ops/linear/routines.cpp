// Each procedure takes the operands of its routine, with their batches on axis 2.
#include "ops/linear/routines.hpp"

#include "ops/elementwise/scalar.hpp"
#include "plan/collective.hpp"
#include "plan/views.hpp"

namespace flashover::ops {
namespace {

using ir::Element;
using ir::Value;
using runtime::Routine;

enum Setting { IsUpper, IsUnit };

/// The task's own matrix of an operand.
struct Matrix {
    const ir::Source& source;
    Value item;
    bool is_turned = false;

    ir::Indices at(Value row, Value column) const {
        return is_turned ? ir::Indices{column, row, item} : ir::Indices{row, column, item};
    }
    Element operator()(Value row, Value column) const { return source(at(row, column)); }
};

/// Every routine changes its first output in place.
struct Changed : Matrix {
    explicit Changed(const ir::Task& task, bool turned = false)
        : Matrix{task.output(0), task.index(1), turned}, sink(task.output(0)) {}

    void set(Value row, Value column, const Element& value) const {
        sink.set(at(row, column), value);
    }
    void deduct(Value row, Value column, const Element& a, const Element& b) const {
        set(row, column, scalar::multiply_add(a.each(std::negate()), b, (*this)(row, column)));
    }
    void swap_rows(Value row, Value other, Value column) const {
        const Element first = (*this)(row, column), second = (*this)(other, column);
        set(row, column, second);
        set(other, column, first);
    }

    const ir::Sink& sink;
};

Element integer(Value value) { return {DType::S32, convert(value, ir::Scalar::S32)}; }

/// What LAPACK chooses pivots by.
Value size_of_pivot(const Element& x) {
    return is_complex(x.type) ? absolute(x.real) + absolute(x.imaginary) : absolute(x.real);
}

void note_failure(const ir::Variable& status, Value has_failed, Value step) {
    status.set(select(has_failed & equal(status.value(), 0), step + 1, status.value()));
}

void factorise_lu(const ir::Task& task) {
    const Changed a(task);
    const Value rows = a.sink.extent(0), columns = a.sink.extent(1);
    const ir::Variable status(task.as_index(0));
    task.loop(0, minimum(rows, columns), [&](Value step) {
        const ir::Variable best(step), largest(size_of_pivot(a(step, step)));
        task.loop(step + 1, rows, [&](Value row) {
            const Value size = size_of_pivot(a(row, step)), wins = size > largest.value();
            best.set(select(wins, row, best.value()));
            largest.set(select(wins, size, largest.value()));
        });
        task.output(1).set({step, 0, a.item}, integer(best.value() + 1));
        task.loop(0, columns, [&](Value column) { a.swap_rows(step, best.value(), column); });
        const Element pivot = a(step, step);
        note_failure(status, !is_true(pivot), step);
        task.loop(step + 1, select(is_true(pivot), rows, step + 1), [&](Value row) {
            const Element factor = scalar::divide(a(row, step), pivot);
            a.set(row, step, factor);
            task.loop(step + 1, columns,
                      [&](Value column) { a.deduct(row, column, factor, a(step, column)); });
        });
    });
    task.output(2).set({0, 0, a.item}, integer(status.value()));
}

/// The upper factor is the transpose of the lower factor of the transpose.
void factorise_cholesky(const ir::Task& task) {
    const Changed a(task, task.setting(IsUpper) != 0);
    const Value size = a.sink.extent(0);
    const ir::Variable status(task.as_index(0));
    task.loop(0, size, [&](Value step) {
        const Value square = a(step, step).real, root = ir::call(ir::Maths::Sqrt, square);
        note_failure(status, !(square > 0), step);
        a.set(step, step, cast(Element{real_type(a.sink.type()), root}, a.sink.type()));
        task.loop(step + 1, size, [&](Value row) {
            const Element factor = a(row, step).each([&](Value part) { return part / root; });
            a.set(row, step, factor);
            task.loop(step + 1, row + 1, [&](Value column) {
                Element other = a(column, step);
                if (is_complex(other.type)) other.imaginary = -other.imaginary;
                a.deduct(row, column, factor, other);
            });
        });
    });
    task.output(1).set({0, 0, a.item}, integer(status.value()));
}

/// In this and the next two, a task takes one right side.
void substitute(const ir::Task& task, bool is_upper, bool is_unit) {
    const Changed b(task);
    const Matrix a{task.input(0), b.item};
    const Value size = b.sink.extent(0), side = task.index(0);
    auto turned = [&](Value step) { return is_upper ? size - 1 - step : step; };
    task.loop(0, size, [&](Value step) {
        const Value row = turned(step);
        const Element known = is_unit ? b(row, side) : scalar::divide(b(row, side), a(row, row));
        b.set(row, side, known);
        task.loop(step + 1, size, [&](Value later) {
            b.deduct(turned(later), side, known, a(turned(later), row));
        });
    });
}

void solve_triangle(const ir::Task& task) {
    substitute(task, task.setting(IsUpper) != 0, task.setting(IsUnit) != 0);
}

void solve_lu(const ir::Task& task) {
    const Changed b(task);
    task.loop(0, b.sink.extent(0), [&](Value row) {
        b.swap_rows(row, task.as_index(task.input(1)({row, 0, b.item}).real) - 1, task.index(0));
    });
    substitute(task, false, true);
    substitute(task, true, false);
}

const ir::Procedure* procedure_for(Routine routine) {
    static constexpr ir::Procedure lu{"lu", 100, factorise_lu},
        cholesky{"cholesky", 100, factorise_cholesky}, by_lu{"solve_lu", 50, solve_lu},
        by_triangle{"solve_triangle", 50, solve_triangle};
    switch (routine) {
    case Routine::Lu: return &lu;
    case Routine::Cholesky: return &cholesky;
    case Routine::SolveLu: return &by_lu;
    case Routine::SolveTriangle: return &by_triangle;
    default: return nullptr;
    }
}

}  // namespace

std::vector<Array> run_routine(const runtime::Factoring& job, const Array& changed,
                               const plan::Operands& inputs,
                               const SmallVector<plan::Blank>& blanks) {
    runtime::Device& device = changed.device();
    const ir::Procedure* procedure = procedure_for(job.routine);
    const int64_t batch = plan::batch_count(changed),
                  sides = inputs.empty() ? 1 : changed.extent(1);
    const int64_t size = std::max(changed.extent(0), inputs.empty() ? changed.extent(1) : 0);
    if (procedure == nullptr || changed.is_empty() || batch < 16 ||
        size > (device.target.has_thread_groups ? 32 : 12))
        return plan::factorise(job, changed, inputs, blanks);

    auto stacked = [&](const Array& x) {
        return plan::reshape(x, {x.extent(0), x.extent(1), batch});
    };
    std::vector<Array> sources, results{stacked(changed)};
    for (const Array& input : inputs) sources.push_back(stacked(input));
    for (const auto& [type, rows, columns] : blanks)
        results.push_back(plan::allocate(device, type, {rows, columns, batch}));
    results.push_back(plan::allocate(device, DType::S32, {1, 1, batch}));
    plan::run(*procedure, {sides, batch}, {sources.begin(), sources.end()},
              {results.begin(), results.end()}, {job.is_upper ? 1 : 0, job.is_unit ? 1 : 0});
    for (Array& result : results)
        result = plan::reshape(result, plan::batched(changed, result.extent(0), result.extent(1)));
    return results;
}

}  // namespace flashover::ops
