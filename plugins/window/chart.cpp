// A chart's frame: its layout, grid lines, labels and titles.
#include "colors.hpp"
#include "view.hpp"

namespace flashover::graphics {
namespace {

constexpr Color wall_color = 0xf6f7f9, grid_color = 0xd5d9df;
constexpr double gap = 8, line_height = text_size + gap;

void fit(Axes& axes, const std::vector<Series>& all) {
    for (int axis = 0; axis < all[0].dimensions; ++axis) {
        Range data{INFINITY, -INFINITY};
        for (const Series& series : all) {
            const double reach = axis == 0 ? series.bar_width / 2 : 0;
            for (const Point& point : series.points)
                if (is_finite(point))
                    data = {std::min(data.low, point[axis] - reach),
                            std::max(data.high, point[axis] + reach)};
            if (series.kind == Series::Kind::Bars && axis == 1)
                data = {std::min(data.low, 0.0), std::max(data.high, 0.0)};
        }
        const bool has_arrows = std::ranges::count(all, Series::Kind::Arrows, &Series::kind) > 0;
        const double margin =
            has_arrows && data.low < data.high ? data.high / 25 - data.low / 25 : 0;
        axes[axis].fit({data.low - margin, data.high + margin});
    }
}

double widest(const Canvas& canvas, const std::vector<Tick>& ticks) {
    double width = 0;
    for (const Tick& tick : ticks) width = std::max(width, canvas.width_of(tick.label));
    return width;
}

/// Leaves room for labels and titles.
Box inner_box(const Canvas& canvas, Box box, const Axes& axes, int dimensions) {
    const auto labels = [&](int axis) { return widest(canvas, axes[axis].ticks(12)); };
    const auto title = [&](int axis) { return axes[axis].title.empty() ? 0 : line_height; };
    const double right = dimensions == 2 ? labels(0) / 2 : labels(1) + title(1);
    return box.without(labels(dimensions - 1) + title(dimensions - 1) + 2 * gap, 1.5 * gap,
                       right + 1.5 * gap, line_height + title(0) + gap);
}

View flat_view(const Axes& axes, Box box) {
    // Lines one pixel wide are sharp on the pixels' centres.
    box = {std::floor(box.left) + 0.5, std::floor(box.top) + 0.5, std::floor(box.width),
           std::floor(box.height)};
    return {
        axes, 2, box, {box.left, box.top + box.height}, {{{box.width, 0}, {0, -box.height}, {}}}};
}

/// From 30 degrees around and 30 degrees above, with the corner at high x and low y nearest.
View solid_view(const Axes& axes, Box box) {
    constexpr double cosine = 0.866, sine = 0.5, tallness = 0.75;
    constexpr double width = cosine + sine, height = width * sine + tallness * cosine;
    const double up = std::min(box.height / height, box.width / width);
    const double across = std::min(box.width / width, 1.4 * up);
    const Spot spare = Spot{box.width - across * width, box.height - up * height} * 0.5;
    box = box.without(spare.x, spare.y, spare.x, spare.y);
    return {axes,
            3,
            box,
            {box.left, box.top + box.height - up * sine * sine},
            {{{across * cosine, up * sine * sine},
              {across * sine, -up * cosine * sine},
              {0, -up * tallness * cosine}}},
            {-sine * cosine, cosine * cosine, -sine * tallness}};
}

/// As many as have room for their labels.
std::vector<Tick> ticks_along(const Canvas& canvas, const View& view, int axis) {
    const Spot edge = view.edges[axis];
    const double width = widest(canvas, view.axes[axis].ticks(12));
    return view.axes[axis].ticks(
        std::max(std::abs(edge.x) / (width + 3 * gap), std::abs(edge.y) / (2.2 * text_size)));
}

using Ticks = std::array<std::vector<Tick>, 3>;

/// The face of the cube that lies across `normal`, on the far side.
void paint_wall(const Canvas& canvas, const View& view, const Ticks& ticks, int normal) {
    const Spot corner = view.origin + view.edges[normal] * (normal == 1 ? 1 : 0);
    const int first = (normal + 1) % 3, second = (normal + 2) % 3;
    const Spot a = view.edges[first], b = view.edges[second];
    for (const Spot spot : {corner, corner + a, corner + a + b, corner + b})
        cairo_line_to(canvas, spot.x, spot.y);
    cairo_close_path(canvas);
    canvas.set_color(wall_color);
    cairo_fill_preserve(canvas);
    for (const auto& [along, other] : {std::pair{first, b}, {second, a}}) {
        for (const Tick& tick : ticks[along]) {
            Spot step = view.edges[along] * tick.fraction;
            if (view.dimensions == 2) step = {std::round(step.x), std::round(step.y)};
            canvas.add_line(corner + step, corner + step + other);
        }
    }
    canvas.set_color(grid_color);
    cairo_set_line_width(canvas, 1);
    cairo_stroke(canvas);
}

void paint_labels(const Canvas& canvas, const View& view, const std::vector<Tick>& ticks,
                  int axis) {
    const bool is_upright = axis == view.dimensions - 1, is_on_right = axis == 1 && !is_upright;
    const Spot start = is_on_right ? view.origin + view.edges[0] : view.origin;
    const Spot side = is_upright             ? Spot{-1, 0}
                      : is_on_right          ? Spot{1, 0.6}
                      : view.dimensions == 3 ? Spot{-0.6, 1}
                                             : Spot{0, 1};
    for (const Tick& tick : ticks)
        canvas.write(tick.label, start + view.edges[axis] * tick.fraction + side * gap, side);
    const bool is_beside = is_upright || is_on_right;
    const double labels = is_beside ? widest(canvas, ticks) : text_size;
    canvas.write(view.axes[axis].title, start + view.edges[axis] * 0.5 + side * (labels + 2 * gap),
                 side, text_size, is_upright);
}

}  // namespace

void paint_chart(const Canvas& canvas, Box box, Axes& axes, const std::vector<Series>& all) {
    const int dimensions = all[0].dimensions;
    fit(axes, all);
    const Box inner = inner_box(canvas, box, axes, dimensions);
    const bool has_labels = std::min(inner.width, inner.height) >= 2 * line_height;
    const View view = (dimensions == 2 ? flat_view : solid_view)(axes, has_labels ? inner : box);
    Ticks ticks;
    for (int axis = 0; has_labels && axis < dimensions; ++axis) {
        ticks[axis] = ticks_along(canvas, view, axis);
        paint_labels(canvas, view, ticks[axis], axis);
    }
    for (int normal = dimensions == 2 ? 2 : 0; normal < 3; ++normal)
        paint_wall(canvas, view, ticks, normal);
    for (size_t i = 0; i < all.size(); ++i) paint_series(canvas, view, all[i], series_color(i));
}

}  // namespace flashover::graphics
