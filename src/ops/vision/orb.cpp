#include "ops/elementwise/elementwise.hpp"
#include "ops/elementwise/scalar.hpp"
#include "ops/image/geometry.hpp"
#include "ops/reduce/reduce.hpp"
#include "ops/shape/shape.hpp"
#include "ops/vision/features.hpp"
#include "ops/vision/pictures.hpp"
#include "plan/evaluate.hpp"
#include "plan/host.hpp"

#include <cmath>
#include <random>

namespace flashover::ops {
namespace {

constexpr int patch_radius = 15, patch_side = 2 * patch_radius + 1, words = 8, bits = 32 * words;

/// The pairs of pixels to compare: all the first x, first y, second x and second y. They are drawn
/// from a bell over the patch. A patch is turned until it brightens along x, so a pair far apart
/// that way would nearly always compare alike, and each pair is kept close in x.
const std::vector<float>& pairs() {
    static const auto* const table = new std::vector<float>([] {
        std::minstd_rand random;
        auto bell = [&](int spread) {
            int total = 0;
            for (int term = 0; term < 3; ++term)
                total += static_cast<int>(random() % (2 * spread + 1)) - spread;
            return total;
        };
        auto is_inside = [](int x, int y) { return x * x + y * y <= patch_radius * patch_radius; };
        std::vector<float> all(4 * bits);
        for (int bit = 0; bit < bits;) {
            const int x = bell(7), y = bell(7), other_x = x + bell(2), other_y = bell(7);
            if (!is_inside(x, y) || !is_inside(other_x, other_y) || std::abs(y - other_y) < 4)
                continue;
            int place = bit++;
            for (int coordinate : {x, y, other_x, other_y})
                all[std::exchange(place, place + bits)] = static_cast<float>(coordinate);
        }
        return all;
    }());
    return *table;
}

/// The f32 squares around the corners, which run along axis 2.
Array patches(const Array& image, const Corners& corners, int64_t radius) {
    const int64_t side = 2 * radius + 1;
    auto start = [&](const Array& places) {
        return reshape(subtract(places, like(places, radius)), {1, 1, corners.count(), 1});
    };
    const Array rows = start(corners.rows), columns = start(corners.columns);
    const Array all = permute(windows(image, side, side), {2, 3, 0, 1});
    Array found = cast(plan::gather(all, {2, 3}, {rows, columns}, {side, side, corners.count(), 1}),
                       DType::F32);
    plan::evaluate(found);
    return found;
}

Array harris_scores(const Array& image, const Corners& corners) {
    auto average = [](const Array& x) { return mean(x, {0, 1}); };
    return reshape(corner_response(patches(image, corners, 4), 0.04, average), {corners.count()});
}

/// The direction from each corner to the centroid of the disc around it.
Array orientations(const Array& image, const Corners& corners) {
    std::vector<float> levers;
    for (int column = -patch_radius; column <= patch_radius; ++column)
        for (int row = -patch_radius; row <= patch_radius; ++row)
            levers.push_back(std::hypot(row, column) < patch_radius + 0.5 ? row : 0);
    const Array down =
        plan::from_host(image.device(), DType::F32, {patch_side, patch_side}, levers.data());
    const Array discs = patches(image, corners, patch_radius);
    auto moment = [&](const Array& lever) {
        return plan::fold(sum_of_products, discs.shape(), {0, 1}, {discs, lever});
    };
    Array angles =
        reshape(call(ir::Maths::Atan2, moment(down), moment(transpose(down))), {corners.count()});
    plan::evaluate(angles);
    return angles;
}

Array describe(const Array& image, const Corners& corners, const Array& angles) {
    // The cast makes a NaN zero, so no angle leads outside the patch.
    static constexpr ir::Function turned{
        "turned_place", 6, [](ir::Elements x, DType type) {
            const ir::Value offset = x[1].real * x[2].real + x[3].real * x[4].real;
            const ir::Element whole{DType::F32, call(ir::Maths::Rint, offset)};
            return ir::Element{type, x[0].real + cast(whole, type).real};
        }};
    const Shape each{1, 1, corners.count()}, shape{32, words, corners.count()};
    const Array table = plan::from_host(image.device(), DType::F32, {32, words, 4}, pairs().data());
    const Array sine = call(ir::Maths::Sin, reshape(angles, each)),
                cosine = call(ir::Maths::Cos, reshape(angles, each)),
                minus_sine = subtract(like(sine, 0), sine);
    const Array rows = reshape(corners.rows, each), columns = reshape(corners.columns, each);
    auto pixels = [&](int which) {
        const Array x = slice(table, {{0, 32}, {0, words}, {2 * which, 1}}),
                    y = slice(table, {{0, 32}, {0, words}, {2 * which + 1, 1}});
        const Array row = combine(turned, DType::S32, {rows, x, sine, y, cosine}),
                    column = combine(turned, DType::S32, {columns, x, cosine, y, minus_sine});
        return plan::gather(reshape(image, {image.extent(0), image.extent(1), 1}), {0, 1},
                            {row, column}, shape);
    };
    const Array bit = cast(index_along(image.device(), {32, 1, 1}, 0), DType::U32);
    return reshape(sum(shift_left(cast(less(pixels(0), pixels(1)), DType::U32), bit), {0}),
                   {words, corners.count()});
}

}  // namespace

Described orb(const Array& picture, const OrbSettings& settings) {
    require_above(settings.threshold, 0, "threshold");
    require_above(static_cast<double>(settings.most), 0, "greatest number of features");
    require_above(settings.scale, 1, "scale factor");
    require_above(static_cast<double>(settings.levels), 0, "number of levels");
    Array image = as_picture(picture);
    if (image.type() != DType::U8) image = cast(image, DType::F32);
    const auto height = static_cast<double>(image.extent(0)),
               width = static_cast<double>(image.extent(1));
    const double room =
        std::log(std::min(height, width) / (patch_side + 3)) / std::log(settings.scale);
    const auto levels =
        static_cast<int64_t>(std::clamp<double>(std::floor(room) + 1, 0, settings.levels));

    std::vector<Described> parts;
    int64_t left = settings.most;
    for (int64_t level = 0; level < levels && left > 0; ++level) {
        const double scale = std::pow(settings.scale, level);
        if (level > 0)
            image = resize(image, std::llround(height / scale), std::llround(width / scale),
                           Interpolation::Linear);
        plan::evaluate(image);
        Corners corners =
            fast_corners(image, {.threshold = settings.threshold, .edge = patch_radius});
        if (corners.count() == 0) continue;
        // The levels still to come share what is left in proportion to their sides.
        const double share =
            (1 - 1 / settings.scale) / (1 - std::pow(settings.scale, level - levels));
        const int64_t wanted = std::min(left, static_cast<int64_t>(std::ceil(share * left)));
        // FAST's own score also favours edges, so it only draws up a short list.
        if (corners.count() > 4 * wanted) corners = strongest(corners, 4 * wanted);
        corners.scores = harris_scores(image, corners);
        corners = strongest(corners, wanted);
        left -= corners.count();

        Features found = corners.as_features();
        found.orientation = orientations(image, corners);
        found.x = multiply(found.x, like(found.x, width / image.extent(1)));
        found.y = multiply(found.y, like(found.y, height / image.extent(0)));
        found.size = multiply(found.size, like(found.size, patch_side * scale));
        const Array compared = settings.blurs ? blurred(cast(image, DType::F32), 2) : image;
        plan::evaluate(compared);
        parts.push_back({found, describe(compared, corners, found.orientation)});
        plan::evaluate(parts.back().descriptors);
    }
    return joined(parts, image.device(), words, DType::U32);
}

}  // namespace flashover::ops
