#include "ops/signal/carries.hpp"

#include "ops/elementwise/elementwise.hpp"
#include "ops/elementwise/scalar.hpp"
#include "ops/shape/shape.hpp"
#include "plan/collective.hpp"
#include "plan/host.hpp"

namespace flashover::ops {
namespace {

using ir::Element;
using ir::Value;

/// How many rows one task carries a state through.
constexpr int64_t block = 16;

/// Square and column-major. The host works these out, as it must know their size to choose.
template <typename Item>
using Matrix = std::vector<Item>;

/// What `length` zero samples do to the state. Stepping is far more accurate than squaring here.
template <typename Item>
Matrix<Item> transition(std::span<const Item> feedback, int64_t length) {
    const size_t order = feedback.size();
    // Part j of a state reaches the front, unchanged, after j steps.
    std::vector<Item> state(order + 1);
    state[0] = 1;
    Matrix<Item> matrix(order * order);
    for (int64_t left = length; left-- > 0;) {
        const Item front = state[0];
        double size = 0;
        for (size_t i = 0; i < order; ++i)
            size += std::norm(state[i] = state[i + 1] + feedback[i] * front);
        if (size < 0x1p-1000) break;  // subnormals are slow, and change nothing
        if (left < std::ssize(feedback))
            std::copy_n(state.begin(), order, matrix.begin() + left * order);
    }
    return matrix;
}

template <typename Item>
Matrix<Item> squared(const Matrix<Item>& matrix, size_t order) {
    Matrix<Item> product(matrix.size());
    for (size_t cell = 0; cell < matrix.size(); ++cell)
        for (size_t k = 0; k < order; ++k)
            product[cell] += matrix[cell % order + k * order] * matrix[k + cell / order * order];
    return product;
}

/// [order, order, levels, filters]: each level spans `block` times the one before. There is none if
/// an entry passes `most`.
template <typename Item>
std::optional<Array> find_powers(const Array& feedback, const std::optional<Taps>& known,
                                 int64_t length, int64_t levels, double most) {
    const int64_t order = feedback.extent(0), filters = feedback.extent(2);
    std::vector<Item> taps(feedback.elements()), all;
    if constexpr (std::is_same_v<Item, double>) {
        if (known) std::ranges::copy(*known, taps.begin());
    }
    if (!known) plan::to_host(feedback, taps.data());
    for (int64_t filter = 0; filter < filters; ++filter) {
        Matrix<Item> matrix =
            transition(std::span<const Item>(taps).subspan(filter * order, order), length);
        for (int64_t level = 0; level < levels; ++level) {
            if (!std::ranges::all_of(matrix, [&](Item entry) { return std::abs(entry) <= most; }))
                return std::nullopt;
            all.insert(all.end(), matrix.begin(), matrix.end());
            for (int64_t span = 1; span < block; span *= 2) matrix = squared(matrix, order);
        }
    }
    return plan::from_host(feedback.device(), feedback.type(), {order, order, levels, filters},
                           all.data());
}

enum Setting { Order, Twins, HasStarts, KeepsEach };

/// Takes a state through a block of rows, and keeps either the state before each or the last.
constexpr ir::Procedure carry_through{
    "carry", 1000, [](const ir::Task& task) {
        const ir::Source &power = task.input(0), &ends = task.input(1);
        const int64_t order = task.setting(Order);
        const Value part = task.index(0), own = task.index(1), line = task.index(2),
                    first = own * block, count = ends.extent(1);
        std::vector<ir::Variable> state;
        for (int64_t i = 0; i < order; ++i)
            state.emplace_back(task.setting(HasStarts) != 0
                                   ? task.input(2)({i, own, line})
                                   : Element::constant(task.builder(), power.type(), 0));
        auto keep = [&](Value place) {
            const ir::Sink& out = task.output(0);
            Element chosen = state[0].get();
            for (int64_t i = 0; i < order; ++i) {
                chosen = select(equal(part, i), state[i].get(), chosen);
                if (task.setting(Twins) == 1)
                    out.set({i, place, line}, cast(state[i].get(), out.type()));
            }
            if (task.setting(Twins) > 1) out.set({part, place, line}, cast(chosen, out.type()));
        };
        auto take_row = [&](Value row, ir::Elements added) {
            if (task.setting(KeepsEach) != 0) task.when(row <= count, [&] { keep(row); });
            std::vector<Element> next;
            for (int64_t i = 0; i < order; ++i) {
                next.push_back(cast(added[i], power.type()));
                for (int64_t j = 0; j < order; ++j)
                    next[i] = scalar::multiply_add(power({i, j, 0, line}), state[j].get(), next[i]);
            }
            for (int64_t i = 0; i < order; ++i) state[i].set(next[i]);
        };
        // There are few tasks, so each must ask for several rows before it waits for any.
        const int64_t together = !task.target().has_thread_groups || order > 8 ? 1
                                 : order > 4                                   ? 2
                                                                               : 8;
        task.loop(0, block / together, [&](Value round) {
            const Value start = first + round * together;
            std::vector<Element> loaded;
            for (int64_t row = 0; row < together; ++row)
                for (int64_t i = 0; i < order; ++i)
                    loaded.push_back(ends({i, minimum(start + row, count - 1), line}));
            for (int64_t row = 0; row < together; ++row)
                take_row(start + row, std::span(loaded).subspan(row * order, order));
        });
        if (task.setting(KeepsEach) == 0) keep(own);
    }};

/// The state before each row, and after the last, from what each leaves from rest.
Array carry(const Array& ends, const Array& powers, int level) {
    const int64_t order = ends.extent(0), rows = ends.extent(1), lines = ends.extent(2),
                  blocks = rows / block;
    // Threads that repeat a block's work, and each keep one part, touch adjacent elements.
    const int64_t twins = ends.device().target.has_thread_groups && order <= 8 ? order : 1;
    const Array power = slice(powers, {{0, order}, {0, order}, {level, 1}});
    Array upper = plan::allocate(ends.device(), powers.type(), {order, blocks, lines});
    plan::run(carry_through, {twins, blocks, lines}, {power, ends}, {upper}, {order, twins, 0, 0});
    if (blocks > 0) upper = carry(upper, powers, level + 1);
    Array starts = plan::allocate(ends.device(), ends.type(), {order, rows + 1, lines});
    plan::run(carry_through, {twins, blocks + 1, lines}, {power, ends, upper}, {starts},
              {order, twins, blocks > 0 ? 1 : 0, 1});
    return starts;
}

}  // namespace

Rows cut_into_rows(const plan::Filter& filter, const Array& samples,
                   const std::optional<Taps>& known) {
    const Target& target = samples.device().target;
    const int64_t length = samples.extent(0), lines = samples.extent(1),
                  wanted = target.has_thread_groups ? target.busy_threads / 2 : 32;
    if (2 * lines > wanted || filter.coefficients.extent(2) > 64 || !target.has_doubles)
        return {length};

    // A carry in f32 would be a hundred times less accurate than the serial filter, or diverge.
    const bool has_two_parts = is_complex(samples.type());
    const Array feedback = cast(slice(filter.coefficients, {{0, filter.states}}),
                                has_two_parts ? DType::C64 : DType::F64);
    // A large matrix multiplies the rounding errors of the carry, so slow filters take longer rows.
    const double most = is_double(samples.type()) ? 16 : 1 << 20;
    // An odd number of cache lines spreads the rows over the cache's sets.
    for (int64_t row = target.has_thread_groups
                           ? round_up(std::clamp<int64_t>(length * lines / wanted, 128, 1024), 32)
                           : 1040;
         8 * row <= length; row *= 3) {
        int64_t levels = 1;
        for (int64_t rows = length / row; rows >= block; rows /= block) ++levels;
        const std::optional<Array> powers =
            (has_two_parts ? find_powers<std::complex<double>>
                           : find_powers<double>)(feedback, known, row, levels, most);
        if (powers) return {row, carry(plan::final_states(filter, samples, row), *powers, 0)};
    }
    return {length};
}

}  // namespace flashover::ops
