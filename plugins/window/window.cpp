// A window keeps what each cell was last given, and paints all of it for every frame.
#include "base/error.hpp"
#include "colors.hpp"
#include "screen.hpp"
#include "view.hpp"

#include <map>
#include <optional>

namespace flashover::graphics {
namespace {

constexpr int longest_side = 16384;

struct Cell {
    std::string title;
    std::optional<Canvas> image;
    std::vector<Series> chart;
    Axes axes;
    bool was_shown = false;
};

Size to_size(int64_t width, int64_t height) {
    if (std::min(width, height) < 1 || std::max(width, height) > longest_side)
        fail(Cause::Argument, "a window cannot be {} by {} pixels: each side is from 1 to {}",
             width, height, longest_side);
    return {static_cast<int>(width), static_cast<int>(height)};
}

Canvas to_canvas(const ops::Pixels& image, ColorMap map) {
    Canvas canvas(image.width, image.height);
    const std::array<Color, 256>& colors = colors_of(map);
    const int channels = image.channels;
    const unsigned char* from = image.row(0);
    uint32_t* to = canvas.pixels();
    for (const uint32_t* end = to + image.width * image.height; to < end; from += channels) {
        if (channels == 4) {
            const auto part = [&](int i) { return (from[i] * from[3] + 127U) / 255; };
            *to++ = uint32_t{from[3]} << 24 | part(0) << 16 | part(1) << 8 | part(2);
        } else {
            *to++ =
                opaque | (channels == 1 ? colors[from[0]] : from[0] << 16 | from[1] << 8 | from[2]);
        }
    }
    canvas.changed();
    return canvas;
}

/// As large as fits, in its own proportions.
void paint_image(const Canvas& canvas, Box box, const Canvas& image) {
    const double scale = std::min(box.width / image.width(), box.height / image.height());
    const double width = std::max(std::round(scale * image.width()), 1.0);
    const double height = std::max(std::round(scale * image.height()), 1.0);
    cairo_translate(canvas, std::floor(box.left + (box.width - width) / 2),
                    std::floor(box.top + (box.height - height) / 2));
    canvas.add_box({0, 0, width, height});
    cairo_scale(canvas, width / image.width(), height / image.height());
    cairo_set_source_surface(canvas, image.surface(), 0, 0);
    cairo_pattern_set_extend(cairo_get_source(canvas), CAIRO_EXTEND_PAD);
    // Large pixels stay squares.
    cairo_pattern_set_filter(cairo_get_source(canvas), scale >= 2     ? CAIRO_FILTER_NEAREST
                                                       : scale >= 0.5 ? CAIRO_FILTER_BILINEAR
                                                                      : CAIRO_FILTER_GOOD);
    cairo_fill(canvas);
}

void paint_cell(const Canvas& canvas, Box box, Cell& cell) {
    constexpr double title_size = 14, title_room = 2 * title_size;
    cairo_save(canvas);
    canvas.add_box(box);
    cairo_clip(canvas);
    if (!cell.title.empty() && box.height > 2 * title_room) {
        canvas.write(cell.title, {box.left + box.width / 2, box.top + title_room / 2}, {},
                     title_size);
        box = box.without(0, title_room, 0, 0);
    }
    if (cell.image && !box.is_empty()) paint_image(canvas, box, *cell.image);
    if (!cell.chart.empty() && !box.is_empty()) paint_chart(canvas, box, cell.axes, cell.chart);
    cairo_restore(canvas);
    cell.was_shown = true;
}

class GridWindow : public Window {
public:
    explicit GridWindow(std::unique_ptr<Screen> screen) : screen_(std::move(screen)) {}

    void move_to(int64_t x, int64_t y) override {
        if (std::max(x, y) > INT16_MAX) fail(Cause::Argument, "({}, {}) is on no screen", x, y);
        screen_->move_to(x, y);
    }
    void resize(int64_t width, int64_t height) override { screen_->resize(to_size(width, height)); }
    void set_title(const std::string& title) override { screen_->set_title(title); }
    void set_visible(bool is_visible) override { screen_->set_visible(is_visible); }

    bool is_closed() override {
        const bool is_mid_frame = !std::ranges::all_of(cells_, [](const auto& entry) {
            return entry.second.was_shown || (!entry.second.image && entry.second.chart.empty());
        });
        if (!is_mid_frame && screen_->needs_frame()) present(shows_whole_);
        return screen_->is_closed();
    }

    void set_grid(int rows, int columns) override {
        if (rows < 1 || columns < 1)
            fail(Cause::Argument, "a grid cannot have {} rows and {} columns", rows, columns);
        if (rows != rows_ || columns != columns_) cells_.clear();
        rows_ = rows;
        columns_ = columns;
    }

    void set_limits(Place place, const std::vector<Range>& limits, bool is_exact) override {
        change_axes(place, limits.size(),
                    [&](Axis& axis, size_t i) { axis.fix(limits[i], is_exact); });
    }
    void set_axis_titles(Place place, const std::vector<std::string>& titles) override {
        change_axes(place, titles.size(), [&](Axis& axis, size_t i) { axis.title = titles[i]; });
    }
    void set_label_formats(Place place, const std::vector<std::string>& formats) override {
        change_axes(place, formats.size(),
                    [&](Axis& axis, size_t i) { axis.set_format(formats[i]); });
    }

    void draw(Place place, const std::string& title, const ops::Pixels& image,
              ColorMap colors) override {
        Cell& cell = cell_at(place);
        cell.image = to_canvas(image, colors);
        cell.chart.clear();
        finish_drawing(place, title);
    }

    void draw(Place place, const std::string& title, Series series) override {
        Cell& cell = cell_at(place);
        cell.image.reset();
        std::erase_if(cell.chart, [&](const Series& old) {
            return old.dimensions != series.dimensions || (cell.was_shown && !place.is_whole());
        });
        // The whole window has no show() to end a frame, so it keeps one series of each kind.
        const auto same_kind = std::ranges::find(cell.chart, series.kind, &Series::kind);
        if (place.is_whole() && same_kind != cell.chart.end())
            *same_kind = std::move(series);
        else
            cell.chart.push_back(std::move(series));
        finish_drawing(place, title);
    }

    void show() override { present(false); }

private:
    Cell& cell_at(Place place) {
        if (place.is_whole()) return cells_[{0, 0}];
        if (place.row >= rows_ || place.column >= columns_)
            fail(Cause::Argument, "there is no cell ({}, {}) in a grid of {} by {}", place.row,
                 place.column, rows_, columns_);
        return cells_[{place.row, place.column}];
    }

    /// All or nothing.
    template <typename Change>
    void change_axes(Place place, size_t count, Change change) {
        Axes axes = cell_at(place).axes;
        for (size_t i = 0; i < count; ++i) change(axes[i], i);
        cell_at(place).axes = axes;
    }

    void finish_drawing(Place place, const std::string& title) {
        Cell& cell = cell_at(place);
        if (cell.was_shown || !title.empty()) cell.title = title;
        cell.was_shown = false;
        if (place.is_whole()) present(true);
    }

    void present(bool is_whole) {
        shows_whole_ = is_whole;
        const Size size = screen_->size();
        if (size != Size{frame_.width(), frame_.height()}) frame_ = Canvas(size.width, size.height);
        frame_.set_color(paper);
        cairo_paint(frame_);
        const double width = size.width / (is_whole ? 1.0 : columns_);
        const double height = size.height / (is_whole ? 1.0 : rows_);
        for (auto& [place, cell] : cells_) {
            const auto [row, column] = place;
            if (is_whole && (row > 0 || column > 0)) continue;
            paint_cell(frame_,
                       {std::floor(column * width), std::floor(row * height), std::floor(width),
                        std::floor(height)},
                       cell);
        }
        frame_.check();
        screen_->present(frame_);
    }

    std::unique_ptr<Screen> screen_;
    Canvas frame_{1, 1};
    int rows_ = 1, columns_ = 1;
    std::map<std::pair<int, int>, Cell> cells_;
    bool shows_whole_ = false;
};

}  // namespace
}  // namespace flashover::graphics

flashover::graphics::Window* flashover_open_window(int width, int height, const char* title) {
    using namespace flashover::graphics;
    const Size size = to_size(width, height);
    const char* folder = std::getenv("FLASHOVER_WINDOW_FOLDER");
    return new GridWindow(folder != nullptr && *folder != '\0' ? open_in_folder(size, folder)
                                                               : open_on_desktop(size, title));
}
