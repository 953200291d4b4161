// Lines, markers, bars and arrows. Where there are more points than pixels, only what shows is
// handed to Cairo.
#include "view.hpp"

#include <numbers>

namespace flashover::graphics {
namespace {

/// Cuts a segment down to its part in the cube, if it has one.
bool clip(Point& from, Point& to) {
    if (is_inside(from) && is_inside(to)) return true;
    if (!is_finite(from) || !is_finite(to)) return false;
    // Measured from a far end, the cube would be lost in rounding.
    if (dot(from, from) > dot(to, to)) return clip(to, from);
    double enters = 0, leaves = 1;
    for (int axis = 0; axis < 3; ++axis) {
        const double step = to[axis] - from[axis];
        const double low = (cube_low - from[axis]) / step, high = (cube_high - from[axis]) / step;
        enters = std::max(enters, std::min(low, high));
        leaves = std::min(leaves, std::max(low, high));
    }
    if (enters > leaves) return false;
    const Point start = from;
    from = between(start, to, enters);
    to = between(start, to, leaves);
    for (Point* end : {&from, &to})  // both ends may have been far
        for (double& x : *end) x = std::clamp(x, cube_low, cube_high);
    return true;
}

/// Draws a path that stays in one column of pixels as a single stroke over all that it covers.
class Pen {
public:
    explicit Pen(const Canvas& canvas) : canvas_(canvas) {}

    void draw(Spot from, Spot to) {
        if (!is_down_ || from.x != last_.x || from.y != last_.y) {
            lift();
            cairo_move_to(canvas_, from.x, from.y);
            enter(from);
        }
        if (std::floor(to.x) != std::floor(last_.x)) {
            leave();
            line_to(to);
            enter(to);
        }
        last_ = to;
        top_ = std::min(top_, to.y);
        bottom_ = std::max(bottom_, to.y);
    }

    void lift() {
        if (is_down_) leave();
        cairo_stroke(canvas_);
        is_down_ = false;
    }

private:
    void enter(Spot spot) {
        is_down_ = true;
        first_ = last_ = spot;
        top_ = bottom_ = spot.y;
    }

    void leave() {
        if (top_ < std::min(first_.y, last_.y)) line_to({last_.x, top_});
        if (bottom_ > std::max(first_.y, last_.y)) line_to({last_.x, bottom_});
        line_to(last_);
    }

    void line_to(Spot spot) {
        cairo_line_to(canvas_, spot.x, spot.y);
        if (++segments_ % 64 != 0) return;
        cairo_stroke(canvas_);  // the cost of one stroke grows with the square of its crossings
        cairo_move_to(canvas_, spot.x, spot.y);
    }

    const Canvas& canvas_;
    bool is_down_ = false;
    Spot first_, last_;
    double top_ = 0, bottom_ = 0;
    int64_t segments_ = 0;
};

void paint_line(const Canvas& canvas, const View& view, const std::vector<Point>& points) {
    Pen pen(canvas);
    for (size_t i = points.size() == 1 ? 0 : 1; i < points.size(); ++i) {
        Point from = view.in_cube(points[i == 0 ? 0 : i - 1]), to = view.in_cube(points[i]);
        if (clip(from, to)) pen.draw(view.on_canvas(from), view.on_canvas(to));
    }
    pen.lift();
}

constexpr int stamp_reach = 6;

Canvas stamp_of(Marker marker, Color color) {
    using std::numbers::pi;
    Canvas stamp(2 * stamp_reach + 1, 2 * stamp_reach + 1);
    cairo_translate(stamp, stamp_reach + 0.5, stamp_reach + 0.5);
    stamp.set_color(color);
    cairo_set_line_width(stamp, 1.3);
    const auto around = [&](int count, double first, bool as_spokes) {
        for (int i = 0; i < count; ++i) {
            const double angle = first + 2 * pi * i / count;
            if (as_spokes) cairo_move_to(stamp, 0, 0);
            cairo_line_to(stamp, 4.5 * std::sin(angle), -4.5 * std::cos(angle));
        }
        if (!as_spokes) cairo_close_path(stamp);
    };
    switch (marker) {
    case Marker::Circle: cairo_arc(stamp, 0, 0, 3.7, 0, 2 * pi); break;
    case Marker::Square: around(4, pi / 4, false); break;
    case Marker::Triangle: around(3, 0, false); break;
    case Marker::Cross: around(4, pi / 4, true); break;
    case Marker::Plus: around(4, 0, true); break;
    case Marker::Star: around(6, 0, true); break;
    default: cairo_arc(stamp, 0, 0, 1.4, 0, 2 * pi); cairo_fill_preserve(stamp);
    }
    cairo_stroke(stamp);
    return stamp;
}

void paint_markers(const Canvas& canvas, const View& view, const Series& series, Color color) {
    const Canvas stamp = stamp_of(series.marker, color);
    const int64_t width = canvas.width(), height = canvas.height();
    std::vector<bool> is_stamped(width * height);
    for (const Point& point : series.points) {
        const Point place = view.in_cube(point);
        if (!is_inside(place)) continue;
        const Spot spot = view.on_canvas(place);
        const int x = std::clamp<int>(spot.x, 0, width - 1),
                  y = std::clamp<int>(spot.y, 0, height - 1);
        if (is_stamped[y * width + x]) continue;
        is_stamped[y * width + x] = true;
        cairo_set_source_surface(canvas, stamp.surface(), x - stamp_reach, y - stamp_reach);
        cairo_paint(canvas);
    }
}

void paint_bars(const Canvas& canvas, const View& view, const Series& series) {
    const auto corner = [&](double x, double y) {
        const Point place = view.in_cube({x, y, 0});
        const Spot spot =
            view.on_canvas({std::clamp(place[0], 0.0, 1.0), std::clamp(place[1], 0.0, 1.0), 0});
        return Spot{std::floor(spot.x), std::floor(spot.y)};
    };
    Box last;
    for (const Point& bar : series.points) {
        if (!is_finite(bar)) continue;
        const double middle = view.axes[0].fraction(bar[0]);
        if (std::abs(middle - 0.5) > 0.5 + std::abs(series.bar_width / view.axes[0].span()) / 2)
            continue;
        const Spot a = corner(bar[0] - series.bar_width / 2, 0);
        const Spot b = corner(bar[0] + series.bar_width / 2, bar[1]);
        const double width = std::abs(b.x - a.x);
        const Box box{std::min(a.x, b.x), std::min(a.y, b.y),
                      width > 5 ? width - 1 : std::max(width, 1.0), std::abs(b.y - a.y)};
        if (box.left == last.left && box.width <= last.width && box.top >= last.top &&
            box.top + box.height <= last.top + last.height)
            continue;
        canvas.add_box(last = box);
        cairo_fill(canvas);
    }
}

void paint_arrows(const Canvas& canvas, const View& view, const Series& series) {
    std::vector<std::pair<Point, Point>> arrows;
    double longest = 0;
    for (size_t i = 0; i < series.points.size(); ++i) {
        const Point place = view.in_cube(series.points[i]);
        Point step{};
        for (int axis = 0; axis < view.dimensions; ++axis)
            step[axis] = series.directions[i][axis] / view.axes[axis].span();
        if (!is_inside(place) || !is_finite(step)) continue;
        arrows.emplace_back(place, step);
        longest = std::max(longest, std::hypot(step[0], step[1], step[2]));
    }
    const double spacing = std::min(std::pow(arrows.size(), -1.0 / view.dimensions), 0.15);
    cairo_set_line_width(canvas, 1.1);
    for (auto& [place, step] : arrows) {
        for (double& x : step) x = longest > 0 ? x / longest * spacing : 0;
        const Spot shaft = view.moved_by(step), tip = view.on_canvas(place) + shaft * 0.5;
        const Spot back = shaft * -std::min(0.35, 8 / std::hypot(shaft.x, shaft.y));
        const Spot wing = Spot{-back.y, back.x} * 0.45;
        for (const Spot end : {tip - shaft, tip + back + wing, tip + back - wing})
            canvas.add_line(tip, end);
        cairo_stroke(canvas);
    }
}

}  // namespace

void paint_series(const Canvas& canvas, const View& view, const Series& series, Color color) {
    canvas.set_color(color);
    cairo_set_line_width(canvas, 1.6);
    cairo_set_line_cap(canvas, CAIRO_LINE_CAP_ROUND);
    cairo_set_line_join(canvas, CAIRO_LINE_JOIN_BEVEL);
    switch (series.kind) {
    case Series::Kind::Line: return paint_line(canvas, view, series.points);
    case Series::Kind::Markers: return paint_markers(canvas, view, series, color);
    case Series::Kind::Bars: return paint_bars(canvas, view, series);
    case Series::Kind::Arrows: return paint_arrows(canvas, view, series);
    case Series::Kind::Surface: return paint_surface(canvas, view, series);
    }
}

}  // namespace flashover::graphics
