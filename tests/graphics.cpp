#include "api/c/handles.hpp"
#include "base/files.hpp"
#include "harness/folder.hpp"
#include "harness/setting.hpp"
#include "harness/values.hpp"
#include "ops/graphics/drawings.hpp"

#include <af/graphics.h>
#include <af/image.h>
#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <csignal>
#include <map>
#include <optional>
#include <thread>

using namespace af;
using namespace harness;
namespace fs = std::filesystem;

namespace {

struct Frame : Table {
    using Table::Table;

    int color(dim_t x, dim_t y) const {
        const auto part = [&](dim_t i) { return static_cast<int>((*this)[{y, x, i, 0}].real()); };
        return part(0) << 16 | part(1) << 8 | part(2);
    }

    /// Paper, grid lines and text are grey; only data has colour.
    bool has_data(dim_t x, dim_t y) const {
        const int rgb = color(x, y);
        const auto [low, high] = std::minmax({rgb >> 16, rgb >> 8 & 255, rgb & 255});
        return high - low > 40;
    }

    int data_in(dim_t left, dim_t top, dim_t right, dim_t bottom) const {
        int count = 0;
        for (dim_t x = left; x < right; ++x)
            for (dim_t y = top; y < bottom; ++y) count += has_data(x, y) ? 1 : 0;
        return count;
    }
    int data() const { return data_in(0, 0, dims[1], dims[0]); }
};

/// No test reaches the desktop of whoever runs it.
class Windows : public testing::Test, public Folder {
protected:
    void SetUp() override {
#ifndef FLASHOVER_WINDOW
        EXPECT_TRUE(refuses(AF_ERR_NO_GFX, {"Cairo"}, [] { Window(); }));
        GTEST_SKIP() << "af::Window is left out";
#endif
    }

    std::vector<fs::path> files() const {
        std::vector<fs::path> found(fs::directory_iterator(path("frames")), {});
        std::ranges::sort(found);
        return found;
    }
    Frame last_frame() const { return Frame(loadImageNative(files().back().c_str())); }

private:
    Setting folder_{"FLASHOVER_WINDOW_FOLDER", path("frames").c_str()};
    Setting frames_{"FLASHOVER_WINDOW_FRAMES", nullptr}, disabled_{"AF_DISABLE_GRAPHICS", nullptr};
    Setting x11_{"DISPLAY", nullptr}, wayland_{"WAYLAND_DISPLAY", nullptr};
    Setting driver_{"SDL_VIDEODRIVER", nullptr};
};

/// An X server of the test's own, whose screen is a file.
class Server {
public:
    explicit Server(const std::string& folder) : file_(folder + "/Xvfb_screen0") {
        std::array<int, 2> ends{};
        if (pipe(ends.data()) != 0) return;
        const std::string out = std::to_string(ends[1]);
        std::array<const char*, 13> words{
            "Xvfb",       "-displayfd", out.c_str(), "-fbdir",   folder.c_str(), "-screen", "0",
            "200x100x24", "-nolisten",  "tcp",       "-noreset", "-nocursor",    nullptr};
        if (posix_spawnp(&process_, "Xvfb", nullptr, nullptr, const_cast<char**>(words.data()),
                         environ) != 0)
            process_ = 0;
        close(ends[1]);
        for (char digit = 0; read(ends[0], &digit, 1) == 1 && digit != '\n';) number += digit;
        close(ends[0]);
    }
    Server(const Server&) = delete;
    Server& operator=(const Server&) = delete;
    ~Server() {
        if (process_ != 0 && kill(process_, SIGTERM) == 0) waitpid(process_, nullptr, 0);
    }

    /// Waits for the server to catch up. Its pixels end the file.
    bool comes_to_show(Window& window, int x, int y, int color) const {
        for (int tries = 0; tries < 1000 && !window.close(); ++tries) {
            const std::string screen = flashover::read_file(file_);
            int found = 0;
            screen.copy(reinterpret_cast<char*>(&found), 3,
                        screen.size() - 4 * ((100 - y) * 200 - x));
            if (found == color) return true;
            std::this_thread::sleep_for(std::chrono::milliseconds(10));
        }
        return false;
    }

    std::string number;

private:
    std::string file_;
    pid_t process_ = 0;
};

array red_beside_blue() { return array(dim4(1, 2, 3), {1.F, 0.F, 0.F, 0.F, 0.F, 1.F}); }

}  // namespace

TEST_P(Backends, PicturesAreClampedAndLaidOutInRows) {
    const array image(dim4(2, 3), {0.2F, -1.F, 1.F, NAN, 7.F, 0.6F});
    const auto pixels = flashover::graphics::picture(flashover::api::get(image.get()));
    EXPECT_EQ(std::vector<int>(pixels.row(0), pixels.row(2)),
              (std::vector{51, 255, 255, 0, 0, 153}));
}

TEST_F(Windows, ImagesKeepTheirColorsAndProportions) {
    Window window(40, 40);
    window.image(red_beside_blue());
    const Frame frame = last_frame();
    EXPECT_EQ(frame.color(0, 10), 0xff0000);
    EXPECT_EQ(frame.color(39, 29), 0x0000ff);
    EXPECT_EQ(frame.color(20, 9), 0xffffff);
    for (const array& grey : {constant(0.2, 1), constant(51, 1, u8), constant(51, 1, s32),
                              constant(51 * 257, 1, u16), array(dim4(1, 1, 4), {0, 0, 0, 204})}) {
        window.image(grey);
        EXPECT_EQ(last_frame().color(20, 20), 0x333333);
    }
}

TEST_F(Windows, SequentialColorMapsGrowLighter) {
    Window window(16, 1);
    std::map<int, int> middles;
    for (int map = AF_COLORMAP_RED; map <= AF_COLORMAP_VIRIDIS; ++map) {
        window.setColorMap(static_cast<ColorMap>(map));
        window.image(range(dim4(1, 16), 1) / 15);
        const Frame frame = last_frame();
        double before = -1;
        for (int x = 0; x < 16; ++x) {
            const int rgb = frame.color(x, 0);
            const double light = 0.21 * std::pow(rgb >> 16, 2.2) +
                                 0.72 * std::pow(rgb >> 8 & 255, 2.2) +
                                 0.07 * std::pow(rgb & 255, 2.2);
            EXPECT_GT(light, std::exchange(before, light)) << map << " at " << x;
        }
        EXPECT_EQ(++middles[frame.color(8, 0)], 1);
    }
}

TEST_F(Windows, ChartsPutDataWhereItBelongs) {
    const array far{1e30F, 0.9F}, near{0.1F, 0.1F}, high{0.9F, 0.9F}, low{0.1F, 0.2F};
    const std::vector<std::function<void(Window&)>> in_top_right{
        [&](Window& it) { it.plot(far, high); },
        [&](Window& it) { it.scatter(high, high, AF_MARKER_STAR); },
        [&](Window& it) { it.vectorField(high, high, near, low); },
        [&](Window& it) {
            it.plot(array{0.8F, 0.9F, NAN, 0.1F, -INFINITY}, constant(0.9, 5));
        }};
    for (const auto& draw : in_top_right) {
        fs::remove_all(path("frames"));
        Window window(200, 160);
        window.setAxesLimits(0, 1, 0, 1, true);
        draw(window);
        EXPECT_GT(last_frame().data(), 10);
        EXPECT_EQ(last_frame().data_in(140, 0, 200, 50), last_frame().data());
    }
}

TEST_F(Windows, BarsAreAsTallAsTheirCounts) {
    Window window(200, 200);
    window.hist(array{1U, 4U}, 0, 10);
    const Frame frame = last_frame();
    EXPECT_NEAR(frame.data_in(170, 0, 171, 200), 4 * frame.data_in(60, 0, 61, 200), 4);
    EXPECT_GT(frame.data_in(170, 0, 171, 200), 140);
}

TEST_F(Windows, OneSpikeAmongManyPointsShows) {
    Window window(200, 200);
    array y = constant(0, 50000);
    y(30001) = 1;
    window.plot(range(50000), y);
    EXPECT_GT(last_frame().data_in(0, 0, 200, 30), 5);
}

TEST_F(Windows, EachFormOfTheSameDataDrawsTheSame) {
    Window window(160, 120);
    const auto drawn = [&](const std::function<void()>& draw) {
        draw();
        EXPECT_GT(last_frame().data(), 20);
        return flashover::read_file(files().back());
    };
    const array x = range(dim4(4, 3), 0), y = range(dim4(4, 3), 1), z = x * y;
    EXPECT_TRUE(drawn([&] { window.surface(z); }) == drawn([&] { window.surface(x, y, z); }));
    window.image(z);

    const array points(dim4(2, 3), {0, 1, 2, 3, 5, 4});
    const af_cell whole{-1, -1, nullptr, AF_COLORMAP_DEFAULT};
    const std::string line =
        drawn([&] { window.plot(points.col(0), points.col(1), points.col(2)); });
    EXPECT_TRUE(line == drawn([&] { window.plot(points); }));
    for (const array& form : {points, points.T(), flat(points.T())})
        EXPECT_TRUE(line == drawn([&] { af_draw_plot3(window.get(), form.get(), &whole); }));
    const std::string dots = drawn([&] { window.scatter(points, AF_MARKER_SQUARE); });
    EXPECT_TRUE(dots == drawn([&] { window.scatter3(points, AF_MARKER_SQUARE); }));
}

TEST_F(Windows, CellsWaitForShowAndStartAfreshAfterIt) {
    Window window(240, 120);
    window.grid(1, 2);
    window(0, 0).image(red_beside_blue());
    window(0, 1).setAxesLimits(0, 1, 0, 1);
    window(0, 1).scatter(array{0.2F}, array{0.2F}, AF_MARKER_SQUARE);
    window(0, 1).scatter(array{0.8F}, array{0.8F}, AF_MARKER_SQUARE);
    EXPECT_TRUE(files().empty());
    window.show();
    EXPECT_GT(last_frame().data_in(120, 0, 240, 50) * last_frame().data_in(120, 50, 240, 120), 0);
    window(0, 1).scatter(array{0.2F}, array{0.2F});
    window.show();
    EXPECT_EQ(last_frame().data_in(120, 0, 240, 50), 0);
    EXPECT_EQ(last_frame().color(0, 60), 0xff0000);
}

TEST_F(Windows, AnyTextAndAnyNumbersDraw) {
    const char* text = "100%s %n {} \xff\xc3 \xef\xbf\xbf \u00b5\n";
    Window window(120, 100, text);
    window.setAxesTitles(text, text, text);
    for (const double value : {0.0, 1e-320, 1e15, 1.7e308, double{NAN}}) {
        for (const array& x : {array{value}, array{value, -value, value + 1, 0.0}, array()}) {
            window.plot(x, x, text);
            window.hist(x, 0, 1);
            window.vectorField(x, x, x, x, x, x);
            window.surface(x, x, x.isempty() ? x : x * x.T());
        }
    }
    window.setSize(1, 1);
    window.plot(array{1, 2}, array{1, 2}, text);
    EXPECT_EQ(files().size(), 61);
}

TEST_F(Windows, MistakesAreNamed) {
    EXPECT_TRUE(refuses(AF_ERR_ARG, {"0 by 5"}, [] { Window(0, 5); }));
    Window window(50, 50);
    const array x = range(3);
    EXPECT_TRUE(refuses(AF_ERR_SIZE, {"3", "4"}, [&] { window.plot(x, range(4)); }));
    EXPECT_TRUE(refuses(AF_ERR_SIZE, {"[3 1 1 1]"}, [&] { window.scatter(x); }));
    EXPECT_TRUE(
        refuses(AF_ERR_SIZE, {"heights"}, [&] { window.surface(x, x, range(dim4(3, 4))); }));
    EXPECT_TRUE(refuses(AF_ERR_SIZE, {"channels"}, [&] { window.image(range(3, 3, 2)); }));
    EXPECT_TRUE(refuses(AF_ERR_TYPE, {"c32"}, [&] { window.plot(x, x.as(c32)); }));
    EXPECT_TRUE(refuses(AF_ERR_ARG, {"5 to 5"}, [&] { window.hist(x, 5, 5); }));
    EXPECT_TRUE(refuses(AF_ERR_ARG, {"nan"}, [&] { window.setAxesLimits(0, NAN, 0, 1); }));
    for (const char* format : {"%s", "%n", "%f %f", "%999999f", "%*f", "%"})
        EXPECT_TRUE(refuses(AF_ERR_ARG, {format}, [&] { window.setAxesLabelFormat(format); }));
    window.setAxesLabelFormat("%+.1lf%%", "4.1%f");
    window.plot(x, x);
    EXPECT_TRUE(refuses(AF_ERR_ARG, {"(1, 0)", "1 by 1"}, [&] { window(1, 0).plot(x, x); }));
    EXPECT_EQ(af_show(x.get()), AF_ERR_ARG);
}

TEST_F(Windows, ALoopThatWaitsForClosingEnds) {
    const Setting frames("FLASHOVER_WINDOW_FRAMES", "3");
    for (Window window(8, 8); !window.close();) window.image(range(dim4(2, 2)));
    EXPECT_EQ(files().size(), 3);

    const Setting disabled("AF_DISABLE_GRAPHICS", "1");
    Window window;
    window.image(range(dim4(2, 2)));
    EXPECT_TRUE(window.close());
    EXPECT_EQ(files().size(), 3);
}

TEST_F(Windows, WithNoDisplayTheErrorSaysWhatToDo) {
    const Setting folder("FLASHOVER_WINDOW_FOLDER", nullptr);
    EXPECT_TRUE(
        refuses(AF_ERR_NO_GFX, {"no display", "FLASHOVER_WINDOW_FOLDER"}, [] { Window(); }));
}

TEST_F(Windows, ARealWindowShowsMovesAndHides) {
    const Server server(path(""));
    if (server.number.empty()) GTEST_SKIP() << "Xvfb is not installed, or cannot start";
    const Setting folder("FLASHOVER_WINDOW_FOLDER", nullptr);
    const Setting display("DISPLAY", (":" + server.number).c_str());
    Window window(40, 20, "100%s");
    window.setPos(100, 30);
    window.image(red_beside_blue());
    EXPECT_TRUE(server.comes_to_show(window, 105, 35, 0xff0000));
    EXPECT_TRUE(server.comes_to_show(window, 135, 45, 0x0000ff));
    window.setTitle("%n \xff");
    window.setSize(80, 40);
    EXPECT_TRUE(server.comes_to_show(window, 175, 65, 0x0000ff));
    window.setVisibility(false);
    EXPECT_TRUE(server.comes_to_show(window, 175, 65, 0));
}
