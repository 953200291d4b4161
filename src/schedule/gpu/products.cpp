// A subgroup takes a block of rows through some runs of columns, and folds each product as it
// leaves the matrix unit. Short rows stay in registers throughout.
#include "schedule/ports.hpp"
#include "schedule/routines.hpp"

#include <utility>

namespace flashover::schedule {
namespace {

enum Input { Rows, Columns, FirstOperand };

constexpr int threads = 128, subgroup = 32;

Value vector_of(std::initializer_list<ir::Element> words) {
    Value vector = splat(words.begin()->real, count_of(words));
    for (int lane = 1; lane < count_of(words); ++lane)
        vector = insert(vector, words.begin()[lane].real, lane);
    return vector;
}

class ProductSchedule {
public:
    ProductSchedule(const Body& body, const std::vector<Slot>& slots, const Target& target)
        : tracer_(body, slots, target, threads), builder_(tracer_.builder),
          reducer_(*body.routine.reducer), type_(tracer_.type(tracer_.output(0))),
          words_(tracer_.shape(Rows)[0]), holds_rows_(words_ <= 64),
          chunk_(holds_rows_ ? words_ : 16), height_(words_ <= 8 ? 128 : 64),
          width_(holds_rows_ ? 16 : 32) {}

    Launch trace() {
        const Shape& domain = tracer_.body.routine.domain;
        const int64_t columns = tracer_.shape(Columns)[1], blocks = divide_up(domain[0], height_);
        const int64_t share =
            divide_up(domain[1], divide_up(builder_.target().busy_threads / subgroup, blocks));
        const Shape counts{blocks, divide_up(domain[1], share)};

        // Every thread must take part, so spare subgroups and rows repeat the last, and the last
        // share of the runs steps back.
        const auto [own, lane] = builder_.thread().divide(builder_, subgroup);
        std::tie(line_, quarter_) = lane.divide(builder_, 4);
        const Position digits =
            tracer_.digits(builder_.least(builder_.group() * (threads / subgroup) + own,
                                          tracer_.number(elements(counts) - 1)),
                           counts);
        const Index last_row = tracer_.number(domain[0] - 1), runs = tracer_.number(share),
                    length = tracer_.number(columns / domain[1]);
        for (const Index& row : positions(digits[0] * height_ + line_, height_ / 8, 8))
            rows_.push_back(builder_.least(row, last_row));
        const Index first_run =
            builder_.least(multiply(builder_, digits[1], runs), tracer_.number(domain[1] - share));
        last_block_ = tracer_.number(columns - width_);
        if (holds_rows_) {
            for (const Index& row : rows_) words_of(Rows, row, 0);
            for (const ir::Element& word : columns_from(multiply(builder_, first_run, length), 0))
                ahead_.emplace_back(word);
        }
        builder_.loop(first_run, first_run + runs, [&](const Index& run) {
            fold_run(run, multiply(builder_, run, length), length);
        });
        return tracer_.finish("products", divide_up(elements(counts), threads / subgroup),
                              domain[0] * columns);
    }

private:
    /// This thread's quarter of a chunk. Any order will do that both factors share, so it takes
    /// adjacent words.
    Values words_of(int port, const Index& line, const Index& first) {
        const int64_t each = std::min<int64_t>(chunk_ / 4, 4);
        std::vector<Position> places;
        for (const Index& start : positions(first + quarter_ * each, chunk_ / 4 / each, 4 * each))
            for (const Index& word : positions(start, each)) places.push_back({word, line});
        return tracer_.read(port, places);
    }

    Values columns_from(const Index& column, const Index& first) {
        Values all;
        for (const Index& own : positions(column + line_, width_ / 8, 8))
            for (const ir::Element& word : words_of(Columns, own, first)) all.push_back(word);
        return all;
    }

    /// Too few subgroups fit to hide the wait for memory, so each block asks for the next.
    Values take_columns(const Index& column, const Index& first) {
        if (!holds_rows_) return columns_from(column, first);
        Values words = columns_from(builder_.least(column + width_, last_block_), 0);
        for (size_t i = 0; i < words.size(); ++i)
            ahead_[i].set(std::exchange(words[i], ahead_[i].get()));
        return words;
    }

    /// A vector of sums for each 16 rows, and then for each 8 columns from `column`.
    std::vector<Value> multiply_block(const Index& column) {
        const ir::Scalar scalar = ir::working_scalar(type_);
        std::vector<Value> sums;
        for (int64_t tile = 0; tile < height_ / 16 * (width_ / 8); ++tile)
            builder_.set(sums.emplace_back(builder_.variable(scalar, 4)),
                         builder_.integer(scalar, 0));
        auto add_chunk = [&](const Index& first) {
            std::vector<Values> left;
            for (const Index& row : rows_) left.push_back(words_of(Rows, row, first));
            const Values right = take_columns(column, first);
            for (size_t word = 0; word < left[0].size(); word += 2) {
                auto sum = sums.begin();
                for (auto b = right.begin(); b != right.end(); b += chunk_ / 4) {
                    for (auto a = left.begin(); a != left.end(); a += 2, ++sum) {
                        const Value rows =
                            vector_of({a[0][word], a[1][word], a[0][word + 1], a[1][word + 1]});
                        builder_.set(*sum, matrix_product(rows, vector_of({b[word], b[word + 1]}),
                                                          builder_.get(*sum)));
                    }
                }
            }
        };
        builder_.loop(0, words_ / chunk_, [&](const Index& chunk) { add_chunk(chunk * chunk_); });
        for (Value& sum : sums) sum = builder_.get(sum);
        return sums;
    }

    void fold_block(const Index& column, const std::vector<Variable>& states) {
        const std::vector<Value> sums = multiply_block(column);
        for (size_t row = 0; row < rows_.size(); ++row) {
            ir::State state{states[row].get()};
            for (int64_t place = 0; place < width_ / 4; ++place) {
                const Value sum = sums[(place / 2 * rows_.size() + row) / 2];
                Values operands{{type_, extract(sum, static_cast<int>(row % 2 * 2 + place % 2))}};
                const Index own = column + quarter_ * 2 + place / 2 * 8 + place % 2;
                for (int port = FirstOperand; port < tracer_.body.routine.inputs; ++port)
                    operands.push_back(tracer_.read(port, {{rows_[row], own}})[0]);
                state = reducer_.step(state, operands);
            }
            states[row].set(state[0]);
        }
    }

    void fold_run(const Index& run, const Index& first, const Index& length) {
        std::vector<Variable> states;
        for (size_t row = 0; row < rows_.size(); ++row)
            states.emplace_back(reducer_.start(builder_, std::array{type_})[0]);
        builder_.loop(
            first, first + length, [&](const Index& column) { fold_block(column, states); },
            width_);

        std::vector<Position> places;
        Values results;
        for (size_t row = 0; row < rows_.size(); ++row) {
            ir::State state{states[row].get()};
            for (int bit : {1, 2})
                state = reducer_.merger().step(
                    state, std::array{ir::Element{type_, exchange(state[0].real, bit)}});
            places.push_back({rows_[row], run});
            results.push_back(state[0]);
        }
        builder_.when(builder_.less(quarter_, 1),
                      [&] { tracer_.write(tracer_.output(0), places, results); });
    }

    PortTracer tracer_;
    ir::Builder& builder_;
    const ir::Reducer& reducer_;
    DType type_;
    int64_t words_;
    bool holds_rows_;
    int64_t chunk_, height_, width_;
    Index line_, quarter_, last_block_;
    std::vector<Variable> ahead_;
    std::vector<Index> rows_;
};

}  // namespace

Launch fold_products(const Body& body, const std::vector<Slot>& slots, const Target& target) {
    return ProductSchedule(body, slots, target).trace();
}

}  // namespace flashover::schedule
