// A surface is drawn as triangles with a depth for each pixel, which Cairo has no means for.
#include "colors.hpp"
#include "view.hpp"

namespace flashover::graphics {
namespace {

struct Vertex {
    Point place;
    Spot spot;
    double light = 1;
};

double cross(Spot a, Spot b) { return a.x * b.y - a.y * b.x; }

/// Either side is lit, by a lamp above the viewer's left shoulder.
double light_on(const Point& left, const Point& right, const Point& front, const Point& back) {
    Point normal{};
    for (int i = 0; i < 3; ++i) {
        const int j = (i + 1) % 3, k = (i + 2) % 3;
        normal[i] = (right[j] - left[j]) * (back[k] - front[k]) -
                    (right[k] - left[k]) * (back[j] - front[j]);
    }
    const double facing =
        std::abs(dot(normal, {-0.2, -0.55, 0.81})) / std::sqrt(dot(normal, normal));
    return std::isfinite(facing) ? 0.55 + 0.45 * facing : 1;
}

class Layer {
public:
    explicit Layer(const View& view)
        : view_(view), canvas_(std::ceil(view.box.width) + 1, std::ceil(view.box.height) + 1) {}

    Spot corner() const { return {std::floor(view_.box.left), std::floor(view_.box.top)}; }

    void add(const Vertex& a, const Vertex& b, const Vertex& c) {
        const double area = cross(b.spot - a.spot, c.spot - a.spot);
        if (!std::isnormal(area)) return;
        const auto [left, right] = pixels_between(a.spot.x, b.spot.x, c.spot.x, width_);
        const auto [top, bottom] = pixels_between(a.spot.y, b.spot.y, c.spot.y, height_);
        for (int y = top; y < bottom; ++y) {
            for (int x = left; x < right; ++x) {
                const Spot centre{x + 0.5, y + 0.5};
                Point weights{cross(b.spot - centre, c.spot - centre) / area,
                              cross(c.spot - centre, a.spot - centre) / area};
                weights[2] = 1 - weights[0] - weights[1];
                if (std::ranges::min(weights) < -1e-9) continue;
                Point place{};
                for (int i = 0; i < 3; ++i)
                    place[i] = dot(weights, {a.place[i], b.place[i], c.place[i]});
                shade(y * width_ + x, place, dot(weights, {a.light, b.light, c.light}));
            }
        }
    }

    void paint_on(const Canvas& canvas) const {
        canvas_.changed();
        cairo_set_source_surface(canvas, canvas_.surface(), corner().x, corner().y);
        cairo_paint(canvas);
    }

private:
    /// Those whose centres the three span.
    static std::pair<int, int> pixels_between(double a, double b, double c, double count) {
        return {std::clamp(std::ceil(std::min({a, b, c}) - 0.5), 0.0, count),
                std::clamp(std::floor(std::max({a, b, c}) + 0.5), 0.0, count)};
    }

    void shade(int pixel, const Point& place, double light) {
        const double depth = dot(place, view_.away);
        if (depth >= depths_[pixel] || !is_inside(place)) return;
        depths_[pixel] = depth;
        const Color color = colors_[std::lround(place[2] * 255)];
        pixels_[pixel] = opaque;
        for (const int shift : {0, 8, 16})
            pixels_[pixel] |= static_cast<uint32_t>((color >> shift & 255) * light) << shift;
    }

    const View& view_;
    Canvas canvas_;
    int width_ = canvas_.width(), height_ = canvas_.height();
    uint32_t* pixels_ = canvas_.pixels();
    std::vector<float> depths_ = std::vector<float>(width_ * height_, INFINITY);
    const std::array<Color, 256>& colors_ = colors_of(ColorMap::Viridis);
};

}  // namespace

void paint_surface(const Canvas& canvas, const View& view, const Series& series) {
    const int64_t rows = series.surface_rows, count = std::ssize(series.points);
    Layer layer(view);
    std::vector<Vertex> mesh;
    mesh.reserve(count);
    for (const Point& point : series.points) {
        const Point place = view.in_cube(point);
        mesh.push_back({place, view.on_canvas(place) - layer.corner()});
    }
    for (int64_t i = 0; i < count; ++i) {
        const auto near = [&](bool exists, int64_t step) {
            return mesh[exists ? i + step : i].place;
        };
        mesh[i].light = light_on(near(i % rows > 0, -1), near(i % rows + 1 < rows, 1),
                                 near(i >= rows, -rows), near(i + rows < count, rows));
    }
    for (int64_t i = 0; i + rows < count; ++i) {
        if (i % rows + 1 == rows) continue;
        layer.add(mesh[i], mesh[i + 1], mesh[i + rows]);
        layer.add(mesh[i + 1], mesh[i + rows + 1], mesh[i + rows]);
    }
    layer.paint_on(canvas);
}

}  // namespace flashover::graphics
