#include "ops/graphics/drawings.hpp"

#include "base/error.hpp"
#include "base/library.hpp"
#include "ops/elementwise/elementwise.hpp"
#include "ops/image/samples.hpp"
#include "ops/shape/shape.hpp"
#include "plan/host.hpp"

#include <cmath>

namespace flashover::graphics {
namespace {

using namespace ops;

std::vector<double> values_of(const Array& x) {
    require_real(x);
    return plan::to_doubles(x);
}

bool is_list(const Array& x) { return x.is_empty() || std::ranges::max(x.shape()) == x.elements(); }

void require_list(const Array& x) {
    if (!is_list(x)) fail(Cause::Size, "the shape {} is not a vector's", to_string(x.shape()));
}

std::vector<Point> points_of(const Coordinates& coordinates) {
    std::vector<Point> points(coordinates[0].elements());
    for (int axis = 0; axis < count_of(coordinates); ++axis) {
        const Array& x = coordinates[axis];
        require_list(x);
        if (x.elements() != std::ssize(points))
            fail(Cause::Size, "one coordinate has {} values and another {}", points.size(),
                 x.elements());
        for (size_t i = 0; const double value : values_of(x)) points[i++][axis] = value;
    }
    return points;
}

}  // namespace

std::unique_ptr<Window> open_window(int width, int height, const std::string& title) {
    decltype(&flashover_open_window) open = nullptr;
    try {
        open = load_plugin("window", "the window plug-in")["flashover_open_window"];
    } catch (const Error& error) {
        fail(Cause::NoGraphics, "{}. It needs Cairo and SDL2, when building and when running",
             error.what());
    }
    return std::unique_ptr<Window>(open(width, height, title.c_str()));
}

Pixels picture(const Array& image) {
    require_real(image);
    const DType type = image.type();
    if (type == DType::U8) return to_pixels(image);
    const double white = is_floating(type) || type == DType::B8 ? 1
                         : type == DType::U16                   ? 65535
                         : type == DType::S16                   ? 32767
                         : type == DType::S8                    ? 127
                                                                : 255;
    const Array values = cast(image, DType::F32);
    return to_pixels(nearest_bytes(multiply(values, like(values, 255 / white))));
}

Coordinates columns_of(const Array& points) {
    const int64_t count = points.extent(0), dimensions = points.extent(1);
    if (points.is_empty()) return Coordinates(dimensions == 3 ? 3 : 2, points);
    if (dimensions < 2 || dimensions > 3 || count * dimensions != points.elements())
        fail(Cause::Size, "the shape {} is not a list of points with 2 or 3 columns",
             to_string(points.shape()));
    Coordinates columns;
    for (int axis = 0; axis < dimensions; ++axis)
        columns.push_back(slice(points, {{0, count}, {axis, 1}}));
    return columns;
}

Series line(const Coordinates& points) {
    return {Series::Kind::Line, count_of(points), points_of(points)};
}

Series markers(const Coordinates& points, Marker marker) {
    if (marker == Marker::None) return line(points);
    return {Series::Kind::Markers, count_of(points), points_of(points), {}, marker};
}

Series arrows(const Coordinates& points, const Coordinates& directions) {
    if (points.size() != directions.size() || points[0].elements() != directions[0].elements())
        fail(Cause::Size, "there are {} points in {}-D, but {} directions in {}-D",
             points[0].elements(), points.size(), directions[0].elements(), directions.size());
    return {Series::Kind::Arrows, count_of(points), points_of(points), points_of(directions)};
}

Series bars(const Array& counts, Range range) {
    require_list(counts);
    if (!std::isfinite(range.high - range.low) || range.low >= range.high)
        fail(Cause::Argument, "the bars cannot run from {} to {}", range.low, range.high);
    Series series{.kind = Series::Kind::Bars,
                  .bar_width = (range.high - range.low) / static_cast<double>(counts.elements())};
    for (double place = 0; const double count : values_of(counts))
        series.points.push_back({range.low + (place++ + 0.5) * series.bar_width, count, 0});
    return series;
}

Series surface(const Array& x, const Array& y, const Array& heights) {
    const int64_t count = heights.elements();
    const bool is_mesh = x.shape() == heights.shape() && y.shape() == heights.shape() &&
                         heights.extent(0) * heights.extent(1) == count;
    if (!is_mesh && !(is_list(x) && is_list(y) && x.elements() * y.elements() == count))
        fail(Cause::Size, "x of {} and y of {} do not fit heights of {}", to_string(x.shape()),
             to_string(y.shape()), to_string(heights.shape()));
    const int64_t rows = is_mesh ? heights.extent(0) : x.elements();
    const std::vector<double> xs = values_of(x), ys = values_of(y), zs = values_of(heights);
    Series series{.kind = Series::Kind::Surface, .dimensions = 3, .surface_rows = rows};
    series.points.reserve(count);
    for (int64_t i = 0; i < count; ++i)
        series.points.push_back({xs[is_mesh ? i : i % rows], ys[is_mesh ? i : i / rows], zs[i]});
    return series;
}

Range range_of(const Array& values) {
    std::vector<double> finite = values_of(values);
    std::erase_if(finite, [](double value) { return !std::isfinite(value); });
    if (finite.empty()) fail(Cause::Argument, "there is no finite value to take limits from");
    const auto [low, high] = std::ranges::minmax(finite);
    return {low, high};
}

}  // namespace flashover::graphics
