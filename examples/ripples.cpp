// Waves pass through two slits, and make fringes on the far wall. Escape closes the window.
// With no display, set FLASHOVER_WINDOW_FOLDER to get the frames as files.
#include <arrayfire.h>

#include <chrono>
#include <cmath>
#include <cstdio>
#include <thread>

using namespace af;

int main() try {
    const dim4 size(360, 480);
    const array y = range(size, 0) - 179.5, x = range(size, 1);
    const array source = exp(-(pow(x - 50, 2) + pow(y, 2)) / 8);
    const array water = abs(x - 120) > 2 || abs(abs(y) - 30) < 5;

    // A beach along the edges soaks the waves up, so that none come back.
    const array beach = max(max(abs(y) - 140, abs(x - 239.5) - 200), 0.0);
    const array keep = water * (1 - pow(beach / 80, 2));
    const array laplacian(dim4(3, 3), {1.F, 4.F, 1.F, 4.F, -20.F, 4.F, 1.F, 4.F, 1.F});

    array height = constant(0, size), speed = height, brightness = height.col(0);
    Window window(1200, 480, "Ripples");
    window.grid(1, 2);
    window.setColorMap(AF_COLORMAP_BLUE);
    window(0, 1).setAxesTitles("Distance from the middle", "Mean square height");

    for (int step = 0; !window.close();) {
        const auto next_frame = std::chrono::steady_clock::now() + std::chrono::milliseconds(20);
        for (const int last = step + 12; step < last; ++step) {
            const double push = std::sin(0.2 * step);
            speed = keep * (speed + 0.07 * convolve2(height, laplacian) + push * source);
            height = height + speed;
            brightness += (pow(height.col(420), 2) - brightness) / 150;
            eval(speed, height, brightness);
        }
        window(0, 0).image(water * (0.5 + 0.5 * tanh(2 * height)), "The tank");
        window(0, 1).plot(y.col(0), brightness, "The far wall");
        window.show();
        std::this_thread::sleep_until(next_frame);
    }
    return 0;
} catch (const af::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
