#include "api/c/boundary.hpp"
#include "api/c/handle_table.hpp"
#include "ops/graphics/drawings.hpp"
#include "ops/shape/shape.hpp"
#include "runtime/trace.hpp"

#include <af/graphics.h>

using namespace flashover;
using namespace flashover::api;
using namespace flashover::graphics;

namespace {

/// Null when graphics are disabled.
constinit HandleTable<std::unique_ptr<Window>, HandleKind::Window> windows;
constinit std::mutex window_system;

std::string text(const char* given) { return given == nullptr ? "" : given; }

std::vector<std::string> for_axes(const char* x, const char* y, const char* z) {
    if (z == nullptr) return {text(x), text(y)};
    return {text(x), text(y), z};
}

Place place_of(const af_cell* cell) { return {required(cell, "the cell").row, cell->col}; }

template <typename Action>
void use(af_window handle, Action action) {
    const std::lock_guard lock(window_system);
    if (Window* window = windows[handle].get()) action(*window);
}

template <typename Action>
af_err with_window(const char* function, af_window handle, Action action) {
    return guard(function, [&] { use(handle, action); });
}

/// The arrays are computed before the lock is taken.
template <typename Make>
af_err draw(const char* function, af_window handle, const af_cell* cell, Make make) {
    return guard(function, [&] {
        const Place place = place_of(cell);
        Series series = make();
        use(handle,
            [&](Window& window) { window.draw(place, text(cell->title), std::move(series)); });
    });
}

template <typename Make>
af_err set_limits(const char* function, af_window handle, bool is_exact, const af_cell* cell,
                  Make make) {
    return guard(function, [&] {
        const std::vector<Range> limits = make();
        use(handle, [&](Window& window) { window.set_limits(place_of(cell), limits, is_exact); });
    });
}

template <typename Choice>
Choice to_choice(unsigned number, unsigned count, const char* noun) {
    if (number >= count) fail(Cause::Argument, "{} is not a {}", number, noun);
    return static_cast<Choice>(number);
}

Marker to_marker(af_marker_type marker) {
    return to_choice<Marker>(marker, marker_count, "marker");
}

Coordinates triples_of(const Array& points) {
    if (points.extent(1) == 3) return columns_of(points);
    if (points.extent(0) != 3 && (used_axes(points) > 1 || points.elements() % 3 != 0))
        fail(Cause::Size, "the shape {} is not [n 3], [3 n] or [3n]", to_string(points.shape()));
    return columns_of(ops::transpose(ops::reshape(points, {3, points.elements() / 3})));
}

}  // namespace

af_err af_create_window(af_window* out, int width, int height, const char* title) {
    return give(__func__, out, [&] {
        const std::lock_guard lock(window_system);
        const bool is_disabled = runtime::environment("AF_DISABLE_GRAPHICS") == "1";
        return windows.add(is_disabled ? nullptr : open_window(width, height, text(title)));
    });
}

af_err af_destroy_window(af_window window) {
    return guard(__func__, [&] {
        const std::lock_guard lock(window_system);
        windows.release(window);
    });
}

af_err af_set_position(af_window window, unsigned x, unsigned y) {
    return with_window(__func__, window, [&](Window& it) { it.move_to(x, y); });
}

af_err af_set_size(af_window window, unsigned width, unsigned height) {
    return with_window(__func__, window, [&](Window& it) { it.resize(width, height); });
}

af_err af_set_title(af_window window, const char* title) {
    return with_window(__func__, window, [&](Window& it) { it.set_title(text(title)); });
}

af_err af_set_visibility(af_window window, bool is_visible) {
    return with_window(__func__, window, [&](Window& it) { it.set_visible(is_visible); });
}

af_err af_is_window_closed(bool* out, af_window window) {
    return give(__func__, out, [&] {
        bool is_closed = true;
        use(window, [&](Window& it) { is_closed = it.is_closed(); });
        return is_closed;
    });
}

af_err af_grid(af_window window, int rows, int columns) {
    return with_window(__func__, window, [&](Window& it) { it.set_grid(rows, columns); });
}

af_err af_show(af_window window) {
    return with_window(__func__, window, [](Window& it) { it.show(); });
}

af_err af_draw_image(af_window window, af_array pixels, const af_cell* cell) {
    return guard(__func__, [&] {
        const auto colors =
            to_choice<ColorMap>(required(cell, "the cell").cmap, color_map_count, "colour map");
        const ops::Pixels image = picture(get(pixels));
        use(window, [&](Window& it) { it.draw(place_of(cell), text(cell->title), image, colors); });
    });
}

af_err af_draw_plot_nd(af_window window, af_array points, const af_cell* cell) {
    return draw(__func__, window, cell, [&] { return line(columns_of(get(points))); });
}

af_err af_draw_plot_2d(af_window window, af_array x, af_array y, const af_cell* cell) {
    return draw(__func__, window, cell, [&] { return line({get(x), get(y)}); });
}

af_err af_draw_plot_3d(af_window window, af_array x, af_array y, af_array z, const af_cell* cell) {
    return draw(__func__, window, cell, [&] { return line({get(x), get(y), get(z)}); });
}

af_err af_draw_plot(af_window window, af_array x, af_array y, const af_cell* cell) {
    return draw(__func__, window, cell, [&] { return line({get(x), get(y)}); });
}

af_err af_draw_plot3(af_window window, af_array points, const af_cell* cell) {
    return draw(__func__, window, cell, [&] { return line(triples_of(get(points))); });
}

af_err af_draw_scatter_nd(af_window window, af_array points, af_marker_type marker,
                          const af_cell* cell) {
    return draw(__func__, window, cell,
                [&] { return markers(columns_of(get(points)), to_marker(marker)); });
}

af_err af_draw_scatter_2d(af_window window, af_array x, af_array y, af_marker_type marker,
                          const af_cell* cell) {
    return draw(__func__, window, cell, [&] {
        return markers({get(x), get(y)}, to_marker(marker));
    });
}

af_err af_draw_scatter_3d(af_window window, af_array x, af_array y, af_array z,
                          af_marker_type marker, const af_cell* cell) {
    return draw(__func__, window, cell, [&] {
        return markers({get(x), get(y), get(z)}, to_marker(marker));
    });
}

af_err af_draw_scatter(af_window window, af_array x, af_array y, af_marker_type marker,
                       const af_cell* cell) {
    return draw(__func__, window, cell, [&] {
        return markers({get(x), get(y)}, to_marker(marker));
    });
}

af_err af_draw_scatter3(af_window window, af_array points, af_marker_type marker,
                        const af_cell* cell) {
    return draw(__func__, window, cell,
                [&] { return markers(triples_of(get(points)), to_marker(marker)); });
}

af_err af_draw_hist(af_window window, af_array counts, double low, double high,
                    const af_cell* cell) {
    return draw(__func__, window, cell, [&] { return bars(get(counts), {low, high}); });
}

af_err af_draw_surface(af_window window, af_array x, af_array y, af_array heights,
                       const af_cell* cell) {
    return draw(__func__, window, cell, [&] { return surface(get(x), get(y), get(heights)); });
}

af_err af_draw_vector_field_nd(af_window window, af_array points, af_array directions,
                               const af_cell* cell) {
    return draw(__func__, window, cell,
                [&] { return arrows(columns_of(get(points)), columns_of(get(directions))); });
}

af_err af_draw_vector_field_2d(af_window window, af_array x, af_array y, af_array dx, af_array dy,
                               const af_cell* cell) {
    return draw(__func__, window, cell, [&] {
        return arrows({get(x), get(y)}, {get(dx), get(dy)});
    });
}

af_err af_draw_vector_field_3d(af_window window, af_array x, af_array y, af_array z, af_array dx,
                               af_array dy, af_array dz, const af_cell* cell) {
    return draw(__func__, window, cell, [&] {
        return arrows({get(x), get(y), get(z)}, {get(dx), get(dy), get(dz)});
    });
}

af_err af_set_axes_limits_compute(af_window window, af_array x, af_array y, af_array z, bool exact,
                                  const af_cell* cell) {
    return set_limits(__func__, window, exact, cell, [&] {
        std::vector limits{range_of(get(x)), range_of(get(y))};
        if (z != nullptr) limits.push_back(range_of(get(z)));
        return limits;
    });
}

af_err af_set_axes_limits_2d(af_window window, float x_low, float x_high, float y_low, float y_high,
                             bool exact, const af_cell* cell) {
    return set_limits(__func__, window, exact, cell, [&] {
        return std::vector{Range{x_low, x_high}, Range{y_low, y_high}};
    });
}

af_err af_set_axes_limits_3d(af_window window, float x_low, float x_high, float y_low, float y_high,
                             float z_low, float z_high, bool exact, const af_cell* cell) {
    return set_limits(__func__, window, exact, cell, [&] {
        return std::vector{Range{x_low, x_high}, Range{y_low, y_high}, Range{z_low, z_high}};
    });
}

af_err af_set_axes_titles(af_window window, const char* x, const char* y, const char* z,
                          const af_cell* cell) {
    return with_window(__func__, window,
                       [&](Window& it) { it.set_axis_titles(place_of(cell), for_axes(x, y, z)); });
}

af_err af_set_axes_label_format(af_window window, const char* x, const char* y, const char* z,
                                const af_cell* cell) {
    return with_window(__func__, window, [&](Window& it) {
        it.set_label_formats(place_of(cell), for_axes(x, y, z));
    });
}
