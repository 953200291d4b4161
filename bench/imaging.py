"""Time the image functions that OpenCV also has, on the CPU, and print a Markdown table.

Both libraries get the same smoothed noise, each in its own layout, and all the permitted cores.
A cell has Flashover's time in ms, and then OpenCV's time divided by that.
"""

import argparse
import itertools
import os
import statistics
import subprocess
import time
from collections.abc import Callable, Iterator
from typing import Any

import cv2
import numpy as np

Run = Callable[[], object]
SIZES = {"vga": (640, 480), "4k": (3840, 2160)}


def make_image(kind: str, width: int, height: int) -> Any:
    noise = np.random.default_rng(0).random((height // 8, width // 8, 3), dtype=np.float32)
    image = cv2.resize(noise, (width, height), interpolation=cv2.INTER_CUBIC).clip(0, 1)
    return (image * 255).astype(np.uint8) if kind == "u8" else image


def opencv_runs(rgb: Any) -> dict[str, Run]:
    gray = np.ascontiguousarray(rgb[..., 0])
    size = width, height = gray.shape[::-1]
    is_bytes = gray.dtype == np.uint8
    across, down = np.ogrid[-7:8, -7:8]
    disc = (across**2 + down**2 <= 49).astype(np.uint8)
    shift = np.array([[1, 0, 10.5], [0, 1, -7.25]])
    turn = cv2.getRotationMatrix2D((width / 2, height / 2), np.degrees(0.3), 1)
    tilt = np.array([[0.9, 0.1, 5], [-0.05, 1.1, 9], [2e-5, 1e-5, 1]])
    backwards = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP

    def resized(fifths: int, method: int) -> Run:
        new_size = width * fifths // 5, height * fifths // 5
        return lambda: cv2.resize(gray, new_size, interpolation=method)

    def sobel() -> object:
        if is_bytes:
            return cv2.spatialGradient(gray)
        return cv2.Sobel(gray, -1, 1, 0), cv2.Sobel(gray, -1, 0, 1)

    runs: dict[str, Run] = {
        "rgb2gray": lambda: cv2.cvtColor(rgb, cv2.COLOR_RGB2GRAY),
        "rgb2hsv": lambda: cv2.cvtColor(rgb, cv2.COLOR_RGB2HSV),
        "hsv2rgb": lambda: cv2.cvtColor(rgb, cv2.COLOR_HSV2RGB),
        "rgb2ycbcr": lambda: cv2.cvtColor(rgb, cv2.COLOR_RGB2YCrCb),
        "sobel": sobel,
        "erode_3": lambda: cv2.erode(gray, np.ones((3, 3), np.uint8)),
        "dilate_7": lambda: cv2.dilate(gray, np.ones((7, 7), np.uint8)),
        "dilate_31": lambda: cv2.dilate(gray, np.ones((31, 31), np.uint8)),
        "dilate_disc_15": lambda: cv2.dilate(gray, disc),
        "median_3": lambda: cv2.medianBlur(gray, 3),
        "median_5": lambda: cv2.medianBlur(gray, 5),
        "resize_nearest": resized(7, cv2.INTER_NEAREST),
        "shrink_linear": resized(3, cv2.INTER_LINEAR),
        "enlarge_linear": resized(7, cv2.INTER_LINEAR),
        "enlarge_cubic": resized(7, cv2.INTER_CUBIC),
        "translate": lambda: cv2.warpAffine(gray, shift, size, flags=backwards),
        "rotate": lambda: cv2.warpAffine(gray, turn, size, flags=backwards),
        "perspective": lambda: cv2.warpPerspective(gray, tilt, size, flags=backwards),
        "bilateral_7": lambda: cv2.bilateralFilter(gray, 7, 25.5 if is_bytes else 0.1, 2),
        "summed_areas": lambda: cv2.integral(gray, sdepth=cv2.CV_32S if is_bytes else cv2.CV_32F),
        "moments": lambda: cv2.moments(gray),
    }
    if is_bytes:
        runs |= {
            "median_15": lambda: cv2.medianBlur(gray, 15),
            "mean_shift": lambda: cv2.pyrMeanShiftFiltering(rgb, 3, 25, maxLevel=0),
            "canny": lambda: cv2.Canny(
                cv2.GaussianBlur(gray, (5, 5), 1.4), 100, 250, L2gradient=True
            ),
            "equalize": lambda: cv2.equalizeHist(gray),
        }
    return runs


def median_ms(run: Run, budget: float) -> float:
    run()
    run()
    times: list[float] = []
    while sum(times) < budget:
        start = time.perf_counter()
        run()
        times.append((time.perf_counter() - start) * 1e3)
    return statistics.median(times)


def compare(
    options: argparse.Namespace, kind: str, size: str
) -> Iterator[tuple[str, float, float]]:
    """Each function's name, Flashover's time and OpenCV's."""
    rgb = make_image(kind, *SIZES[size])
    command = [options.program, kind, *map(str, SIZES[size]), str(options.ms)]
    environment = os.environ | {"FLASHOVER_BACKEND": "cpu", "LD_PRELOAD": ""}
    pipe = subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, env=environment) as ours:
        assert ours.stdin is not None and ours.stdout is not None
        ours.stdin.write(rgb.transpose(2, 0, 1).astype(np.float32).tobytes())
        for name, run in opencv_runs(rgb).items():
            if options.names and name not in options.names:
                continue
            ours.stdin.write(f"{name}\n".encode())
            ours.stdin.flush()
            yield name, float(ours.stdout.readline()), median_ms(run, options.ms)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", help="the built `imaging`")
    parser.add_argument("names", nargs="*", help="default: all")
    parser.add_argument("--ms", type=float, default=200, help="how long to repeat each call")
    options = parser.parse_intermixed_args()
    cv2.setNumThreads(len(os.sched_getaffinity(0)))

    columns = list(itertools.product(["u8", "f32"], SIZES))
    rows: dict[str, list[str]] = {}
    ratios = []
    for place, (kind, size) in enumerate(columns):
        for name, our_ms, their_ms in compare(options, kind, size):
            ratios.append(their_ms / our_ms)
            rows.setdefault(name, [""] * len(columns))[place] = f"{our_ms:.3g}, {ratios[-1]:.2f}x"
    print("| Function |", " | ".join(map(" ".join, columns)), "|\n|---|" + "--:|" * len(columns))
    for name, cells in rows.items():
        print(f"| {name} |", " | ".join(cells), "|")
    print(f"\nGeometric mean: {statistics.geometric_mean(ratios):.2f}; least: {min(ratios):.2f}")


if __name__ == "__main__":
    main()
