#include "ops/vision/homography.hpp"

#include "base/error.hpp"
#include "ops/elementwise/elementwise.hpp"
#include "ops/reduce/reduce.hpp"
#include "ops/shape/shape.hpp"
#include "ops/sort/sort.hpp"
#include "ops/vision/pictures.hpp"
#include "plan/host.hpp"

#include <cmath>
#include <limits>
#include <random>

namespace flashover::ops {
namespace {

using Match = std::array<double, 4>;  // x, y, to_x, to_y
using Model = std::array<double, 9>;  // by rows, for points as columns

constexpr int64_t round_size = 64;
constexpr double infinity = std::numeric_limits<double>::infinity();

/// For numbers on the host, and for values of a kernel.
template <typename Real>
Real squared_error(const std::array<Real, 9>& h, const std::array<Real, 4>& match) {
    auto row = [&](int first) {
        return h[first] * match[0] + h[first + 1] * match[1] + h[first + 2];
    };
    const Real scale = 1.0 / row(6);
    const Real across = row(0) * scale - match[2], down = row(3) * scale - match[3];
    return across * across + down * down;
}

/// Moves one side's points to the origin and to unit spread, which conditions the equations.
struct Frame {
    double x = 0, y = 0, spread = 0;

    Frame(std::span<const Match> matches, int first) {
        const auto count = static_cast<double>(matches.size());
        for (const Match& match : matches) {
            x += match[first] / count;
            y += match[first + 1] / count;
        }
        for (const Match& match : matches)
            spread += (std::abs(match[first] - x) + std::abs(match[first + 1] - y)) / count;
    }
};

/// Solves normal equations, whose last column is the right side, unless they are singular.
std::optional<Model> solve(std::array<Model, 8> rows) {
    const double least_pivot = 1e-12 * rows[2][2];
    for (int pivot = 0; pivot < 8; ++pivot) {
        if (!(rows[pivot][pivot] > least_pivot)) return std::nullopt;
        for (int row = 0; row < 8; ++row) {
            const double factor = row == pivot ? 0 : rows[row][pivot] / rows[pivot][pivot];
            for (int column = pivot; column < 9; ++column)
                rows[row][column] -= factor * rows[pivot][column];
        }
    }
    Model model{};
    for (int row = 0; row < 8; ++row) model[row] = rows[row][8] / rows[row][row];
    model[8] = 1;
    return model;
}

/// Hartley's normalised direct linear transform.
std::optional<Model> fit(std::span<const Match> matches) {
    const Frame from(matches, 0), to(matches, 2);
    std::array<Model, 8> normal{};
    for (const Match& match : matches) {
        const double x = (match[0] - from.x) / from.spread, y = (match[1] - from.y) / from.spread;
        const double u = (match[2] - to.x) / to.spread, v = (match[3] - to.y) / to.spread;
        for (const Model& equation : {Model{x, y, 1, 0, 0, 0, -u * x, -u * y, u},
                                      Model{0, 0, 0, x, y, 1, -v * x, -v * y, v}}) {
            for (int row = 0; row < 8; ++row)
                for (int column = 0; column < 9; ++column)
                    normal[row][column] += equation[row] * equation[column];
        }
    }
    std::optional<Model> model = solve(normal);
    if (!model) return model;
    Model& h = *model;
    // A matrix that flattens the plane can still meet four equations.
    const double determinant = h[0] * (h[4] - h[5] * h[7]) - h[1] * (h[3] - h[5] * h[6]) +
                               h[2] * (h[3] * h[7] - h[4] * h[6]);
    if (!(std::abs(determinant) > 1e-6)) return std::nullopt;
    for (int first = 0; first < 9; first += 3) {
        h[first] /= from.spread;
        h[first + 1] /= from.spread;
        h[first + 2] -= h[first] * from.x + h[first + 1] * from.y;
    }
    for (int column = 0; column < 3; ++column) {
        h[column] = h[column] * to.spread + h[6 + column] * to.x;
        h[3 + column] = h[3 + column] * to.spread + h[6 + column] * to.y;
    }
    return model;
}

Array from_doubles(runtime::Device& device, std::span<const double> doubles, DType type,
                   const Shape& shape) {
    if (is_double(type)) return plan::from_host(device, type, shape, doubles.data());
    const std::vector<float> floats(doubles.begin(), doubles.end());
    return plan::from_host(device, DType::F32, shape, floats.data());
}

/// How many trials miss every set of four inliers only once in a thousand times.
double trials_for(double inlier_share) {
    return std::log(1e-3) / std::log1p(-std::pow(inlier_share, 4));
}

class Estimation {
public:
    Estimation(const std::array<Array, 4>& vectors, Estimator estimator, double threshold)
        : estimator_(estimator), limit_(threshold * threshold), matches_(vectors[0].elements()) {
        const DType type = as_floats(vectors[0]).type();
        for (int part = 0; part < 4; ++part) {
            vectors_[part] = reshape(cast(vectors[part], type), {count(), 1});
            const std::vector<double> values = plan::to_doubles(vectors_[part]);
            for (size_t i = 0; i < values.size(); ++i) matches_[i][part] = values[i];
        }
    }

    std::optional<Model> best_trial(int64_t trials) {
        std::optional<Model> best;
        double least_cost = infinity;
        double needed = estimator_ == Estimator::LeastMedian ? trials_for(0.5) : infinity;
        for (int64_t done = 0; done < trials && (!best || done < needed); done += round_size) {
            const std::vector<Model> models = draw(std::min(round_size, trials - done));
            if (models.empty()) continue;
            const std::vector<double> costs = score(models);
            const auto least = std::min_element(costs.begin(), costs.begin() + count_of(models));
            if (!(*least < least_cost)) continue;
            least_cost = *least;
            best = models[least - costs.begin()];
            if (estimator_ == Estimator::Consensus) needed = trials_for(1 - least_cost / count());
        }
        if (estimator_ == Estimator::LeastMedian) limit_ = limit_for_median(least_cost);
        return best;
    }

    /// Fits the inliers, and then the new inliers, until they stop growing.
    int64_t refine(Model& model) const {
        std::vector<Match> agreeing = inliers(model);
        for (size_t before = 0; agreeing.size() > before;) {
            before = agreeing.size();
            const std::optional<Model> refit = fit(agreeing);
            std::vector<Match> now = refit ? inliers(*refit) : std::vector<Match>();
            // The best trial may have caught a stray or two by luck.
            if (now.size() * 10 < before * 9) break;
            model = *refit;
            agreeing = std::move(now);
        }
        return static_cast<int64_t>(agreeing.size());
    }

private:
    int64_t count() const { return static_cast<int64_t>(matches_.size()); }

    std::vector<Model> draw(int64_t trials) {
        std::vector<Model> models;
        for (int64_t trial = 0; trial < trials; ++trial) {
            for (int64_t i = 0; i < 4; ++i)
                std::swap(matches_[i], matches_[i + random_() % (count() - i)]);
            if (const std::optional<Model> model = fit({matches_.data(), 4}))
                models.push_back(*model);
        }
        return models;
    }

    /// Each model's outliers, or its median squared error. All rounds have one shape.
    std::vector<double> score(const std::vector<Model>& models) const {
        static constexpr ir::Function error{
            "transfer_error", 30, [](ir::Elements x, DType type) {
                std::array<ir::Value, 9> model;
                for (int i = 0; i < 9; ++i) model[i] = x[4 + i].real;
                const ir::Value squared =
                    squared_error<ir::Value>(model, {x[0].real, x[1].real, x[2].real, x[3].real});
                return ir::Element{type, minimum(squared, infinity)};  // and so is a NaN
            }};
        std::vector<double> table(9 * round_size);
        for (size_t i = 0; i < models.size(); ++i) std::ranges::copy(models[i], &table[9 * i]);
        const DType type = vectors_[0].type();
        const Array all = from_doubles(vectors_[0].device(), table, type, {9, round_size});
        std::vector<Array> operands(vectors_.begin(), vectors_.end());
        for (int i = 0; i < 9; ++i) operands.push_back(slice(all, {{i, 1}}));
        const Array errors = combine(error, type, {operands.begin(), operands.end()});
        if (estimator_ == Estimator::LeastMedian) return plan::to_doubles(median(errors, 0, type));
        return plan::to_doubles(sum(cast(less_equal(like(errors, limit_), errors), type), {0}));
    }

    /// Rousseeuw's estimate of the noise, but never less than the rounding of the points.
    double limit_for_median(double median) const {
        double largest = 0;
        for (const Match& match : matches_)
            if (const double size = std::abs(match[2]) + std::abs(match[3]); std::isfinite(size))
                largest = std::max(largest, size);
        const double sigma = 1.4826 * (1 + 5.0 / std::max<int64_t>(count() - 4, 1));
        return std::max(std::pow(2.5 * sigma, 2) * median, std::pow(1e-6 * largest, 2));
    }

    std::vector<Match> inliers(const Model& model) const {
        std::vector<Match> found;
        for (const Match& match : matches_)
            if (squared_error(model, match) < limit_) found.push_back(match);
        return found;
    }

    Estimator estimator_;
    double limit_;  // of an inlier's squared error
    std::array<Array, 4> vectors_;
    std::vector<Match> matches_;  // in no order
    std::mt19937_64 random_;      // starts alike in every call
};

}  // namespace

Homography find_homography(const Matches& matches, Estimator estimator, double threshold,
                           int64_t trials, DType type) {
    require_above(threshold, 0, "inlier threshold");
    require_above(static_cast<double>(trials), 0, "number of iterations");
    if (type != DType::F32 && type != DType::F64)
        fail(Cause::Type, "the matrix can be f32 or f64, not {}", name(type));
    const std::array vectors{matches.x, matches.y, matches.to_x, matches.to_y};
    for (const Array& vector : vectors) {
        require_real(vector);
        plan::require_same_device(matches.x, vector);
        if (vector.elements() != matches.x.elements())
            fail(Cause::Argument, "the coordinates have different lengths, {} and {}",
                 matches.x.elements(), vector.elements());
    }
    Model model{};
    int64_t inliers = 0;
    if (matches.x.elements() >= 4) {
        Estimation estimation(vectors, estimator, threshold);
        if (const std::optional<Model> best = estimation.best_trial(trials)) {
            model = *best;
            inliers = estimation.refine(model);
        }
    }
    if (const double corner = model[8]; std::abs(corner) > 1e-12)
        for (double& entry : model) entry /= corner;
    return {from_doubles(matches.x.device(), model, type, {3, 3}), inliers};
}

}  // namespace flashover::ops
