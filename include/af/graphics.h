/* Windows that show images and charts. The manual says how to run without a display. */
#pragma once

#include <af/array.h>
#include <af/defines.h>

typedef void* af_window;

/* Where to draw. With a row and column of -1, a drawing fills the window and shows at once; in a
 * cell of the grid, it waits for af_show. The title may be null. */
typedef struct {
    int row;
    int col;
    const char* title;
    af_colormap cmap;
} af_cell;

#ifdef __cplusplus
namespace af {

/// A window on the desktop, or with FLASHOVER_WINDOW_FOLDER a series of files.
class AFAPI Window {
public:
    Window();
    Window(const char* title);
    Window(int width, int height, const char* title = "ArrayFire");

    /// Takes over the handle.
    Window(af_window window);
    Window(const Window&) = delete;
    Window& operator=(const Window&) = delete;
    ~Window();

    af_window get() const { return handle_; }

    /// In pixels of the screen.
    void setPos(unsigned x, unsigned y);
    void setSize(unsigned width, unsigned height);

    void setTitle(const char* title);
    void setVisibility(bool is_visible);

    /// Whether the user has asked to close it.
    bool close();

    /// Divides the window into cells.
    void grid(int rows, int columns);

    /// Sends later calls to one cell, until show().
    Window& operator()(int row, int column) {
        row_ = row;
        column_ = column;
        return *this;
    }

    /// Shows what the cells have been given.
    void show();

    /// For later images of one channel.
    void setColorMap(ColorMap colors);

    /// 1, 3 or 4 channels. Floats run from 0 to 1, and u8 from 0 to 255.
    void image(const array& pixels, const char* title = nullptr);

    /// A line or markers, from a matrix with a row for each point and 2 or 3 columns, or from a
    /// vector for each coordinate.
    void plot(const array& points, const char* title = nullptr);
    void plot(const array& x, const array& y, const char* title = nullptr);
    void plot(const array& x, const array& y, const array& z, const char* title = nullptr);
    void scatter(const array& points, markerType marker = AF_MARKER_POINT,
                 const char* title = nullptr);
    void scatter(const array& x, const array& y, markerType marker = AF_MARKER_POINT,
                 const char* title = nullptr);
    void scatter(const array& x, const array& y, const array& z,
                 markerType marker = AF_MARKER_POINT, const char* title = nullptr);

    /// Older names for plot and scatter.
    void plot3(const array& points, const char* title = nullptr);
    void scatter3(const array& points, markerType marker = AF_MARKER_POINT,
                  const char* title = nullptr);

    /// A bar for each count, spread evenly from `low` to `high`.
    void hist(const array& counts, double low, double high, const char* title = nullptr);

    /// `x` and `y` have the shape of `heights`, or are vectors for its rows and its columns.
    void surface(const array& heights, const char* title = nullptr);
    void surface(const array& x, const array& y, const array& heights, const char* title = nullptr);

    /// Arrows, scaled so that the longest is about as long as the points are apart.
    void vectorField(const array& points, const array& directions, const char* title = nullptr);
    void vectorField(const array& x, const array& y, const array& dx, const array& dy,
                     const char* title = nullptr);
    void vectorField(const array& x, const array& y, const array& z, const array& dx,
                     const array& dy, const array& dz, const char* title = nullptr);

    /// Fixes the axes, from data or from numbers. They widen to round values unless `exact`.
    void setAxesLimits(const array& x, const array& y, bool exact = false);
    void setAxesLimits(const array& x, const array& y, const array& z, bool exact = false);
    void setAxesLimits(float x_low, float x_high, float y_low, float y_high, bool exact = false);
    void setAxesLimits(float x_low, float x_high, float y_low, float y_high, float z_low,
                       float z_high, bool exact = false);

    /// The text beside each axis.
    void setAxesTitles(const char* x = "X-Axis", const char* y = "Y-Axis", const char* z = nullptr);

    /// Each is text with one of printf's %f, %e or %g. "4.1%f" means "%4.1f".
    void setAxesLabelFormat(const char* x = "4.1%f", const char* y = "4.1%f",
                            const char* z = nullptr);

private:
    /// Calls a C function whose last parameter is the cell.
    template <typename Function, typename... Arguments>
    void inCell(const char* title, Function function, const Arguments&... arguments);

    // In this order for the sake of programs compiled with ArrayFire's headers.
    af_window handle_;
    int row_ = -1;
    int column_ = -1;
    ColorMap colors_ = AF_COLORMAP_DEFAULT;
};

}  // namespace af
#endif

AF_BEGIN_C

/* As the members of af::Window. */
AFAPI af_err af_create_window(af_window* out, int width, int height, const char* title);
AFAPI af_err af_destroy_window(af_window window);
AFAPI af_err af_set_position(af_window window, unsigned x, unsigned y);
AFAPI af_err af_set_size(af_window window, unsigned width, unsigned height);
AFAPI af_err af_set_title(af_window window, const char* title);
AFAPI af_err af_set_visibility(af_window window, bool is_visible);
AFAPI af_err af_is_window_closed(bool* out, af_window window);
AFAPI af_err af_grid(af_window window, int rows, int columns);
AFAPI af_err af_show(af_window window);

/* As af::Window's image(), plot(), scatter(), hist(), surface() and vectorField(). The `nd` forms
 * take a row for each point. */
AFAPI af_err af_draw_image(af_window window, af_array pixels, const af_cell* cell);
AFAPI af_err af_draw_plot_nd(af_window window, af_array points, const af_cell* cell);
AFAPI af_err af_draw_plot_2d(af_window window, af_array x, af_array y, const af_cell* cell);
AFAPI af_err af_draw_plot_3d(af_window window, af_array x, af_array y, af_array z,
                             const af_cell* cell);
AFAPI af_err af_draw_scatter_nd(af_window window, af_array points, af_marker_type marker,
                                const af_cell* cell);
AFAPI af_err af_draw_scatter_2d(af_window window, af_array x, af_array y, af_marker_type marker,
                                const af_cell* cell);
AFAPI af_err af_draw_scatter_3d(af_window window, af_array x, af_array y, af_array z,
                                af_marker_type marker, const af_cell* cell);
AFAPI af_err af_draw_hist(af_window window, af_array counts, double low, double high,
                          const af_cell* cell);
AFAPI af_err af_draw_surface(af_window window, af_array x, af_array y, af_array heights,
                             const af_cell* cell);
AFAPI af_err af_draw_vector_field_nd(af_window window, af_array points, af_array directions,
                                     const af_cell* cell);
AFAPI af_err af_draw_vector_field_2d(af_window window, af_array x, af_array y, af_array dx,
                                     af_array dy, const af_cell* cell);
AFAPI af_err af_draw_vector_field_3d(af_window window, af_array x, af_array y, af_array z,
                                     af_array dx, af_array dy, af_array dz, const af_cell* cell);

/* Older names. The two that take `points` accept the shapes [n 3], [3 n] and [3n]. */
AFAPI af_err af_draw_plot(af_window window, af_array x, af_array y, const af_cell* cell);
AFAPI af_err af_draw_plot3(af_window window, af_array points, const af_cell* cell);
AFAPI af_err af_draw_scatter(af_window window, af_array x, af_array y, af_marker_type marker,
                             const af_cell* cell);
AFAPI af_err af_draw_scatter3(af_window window, af_array points, af_marker_type marker,
                              const af_cell* cell);

/* In these, `z` may be null. */
AFAPI af_err af_set_axes_limits_compute(af_window window, af_array x, af_array y, af_array z,
                                        bool exact, const af_cell* cell);
AFAPI af_err af_set_axes_titles(af_window window, const char* x, const char* y, const char* z,
                                const af_cell* cell);
AFAPI af_err af_set_axes_label_format(af_window window, const char* x, const char* y, const char* z,
                                      const af_cell* cell);

/* Fixes the axes. They widen to round values unless `exact`. */
AFAPI af_err af_set_axes_limits_2d(af_window window, float x_low, float x_high, float y_low,
                                   float y_high, bool exact, const af_cell* cell);
AFAPI af_err af_set_axes_limits_3d(af_window window, float x_low, float x_high, float y_low,
                                   float y_high, float z_low, float z_high, bool exact,
                                   const af_cell* cell);

AF_END_C
