"""Time the image functions that OpenCV also has, on the CPU, and print a Markdown table.

Both libraries get the same smoothed noise, each in its own layout, and all the permitted cores.
A cell has Flashover's time in ms, and then OpenCV's time divided by that.
"""

import argparse
import ctypes
import functools
import itertools
import os
import statistics
import subprocess
import time
from collections.abc import Callable
from typing import Any

import cv2
import numpy as np

Run = Callable[[], object]
SIZES = {"vga": (640, 480), "4k": (3840, 2160)}
TILT = np.array([[0.9, 0.1, 5], [-0.05, 1.1, 9], [2e-5, 1e-5, 1]])


def make_image(kind: str, width: int, height: int) -> Any:
    noise = np.random.default_rng(0).random((height // 8, width // 8, 3), dtype=np.float32)
    image = cv2.resize(noise, (width, height), interpolation=cv2.INTER_CUBIC).clip(0, 1)
    return (image * 255).astype(np.uint8) if kind == "u8" else image


def color_runs(rgb: Any, gray: Any) -> dict[str, Run]:
    return {
        "rgb2gray": lambda: cv2.cvtColor(rgb, cv2.COLOR_RGB2GRAY),
        "gray2rgb": lambda: cv2.cvtColor(gray, cv2.COLOR_GRAY2RGB),
        "rgb2hsv": lambda: cv2.cvtColor(rgb, cv2.COLOR_RGB2HSV),
        "hsv2rgb": lambda: cv2.cvtColor(rgb, cv2.COLOR_HSV2RGB),
        "rgb2ycbcr": lambda: cv2.cvtColor(rgb, cv2.COLOR_RGB2YCrCb),
        "ycbcr2rgb": lambda: cv2.cvtColor(rgb, cv2.COLOR_YCrCb2RGB),
    }


def filter_runs(rgb: Any, gray: Any) -> dict[str, Run]:
    is_bytes = gray.dtype == np.uint8
    across, down = np.ogrid[-7:8, -7:8]
    disc = (across**2 + down**2 <= 49).astype(np.uint8)

    def blurred(side: int) -> Any:
        return cv2.GaussianBlur(gray, (side, side), side / 4)

    def sobel() -> object:
        if is_bytes:
            return cv2.spatialGradient(gray)
        return cv2.Sobel(gray, -1, 1, 0), cv2.Sobel(gray, -1, 0, 1)

    runs: dict[str, Run] = {
        "gaussian_7": lambda: blurred(7),
        "dog": lambda: cv2.subtract(blurred(5), blurred(9), dtype=cv2.CV_16S if is_bytes else -1),
        "sobel": sobel,
        "erode_3": lambda: cv2.erode(gray, np.ones((3, 3), np.uint8)),
        "dilate_7": lambda: cv2.dilate(gray, np.ones((7, 7), np.uint8)),
        "dilate_31": lambda: cv2.dilate(gray, np.ones((31, 31), np.uint8)),
        "dilate_disc_15": lambda: cv2.dilate(gray, disc),
        "median_3": lambda: cv2.medianBlur(gray, 3),
        "median_5": lambda: cv2.medianBlur(gray, 5),
        "bilateral_7": lambda: cv2.bilateralFilter(gray, 7, 25.5 if is_bytes else 0.1, 2),
    }
    if is_bytes:
        runs |= {
            "median_15": lambda: cv2.medianBlur(gray, 15),
            "median_51": lambda: cv2.medianBlur(gray, 51),
            "mean_shift": lambda: cv2.pyrMeanShiftFiltering(rgb, 3, 25, maxLevel=0),
            "diffusion": lambda: vars(cv2)["ximgproc"].anisotropicDiffusion(rgb, 0.1, 0.1, 3),
        }
    return runs


def geometry_runs(_: Any, gray: Any) -> dict[str, Run]:
    size = width, height = gray.shape[::-1]
    shift = np.array([[1, 0, 10.5], [0, 1, -7.25]])
    turn = cv2.getRotationMatrix2D((width / 2, height / 2), np.degrees(0.3), 1)

    def resized(fifths: int, method: int) -> Run:
        new_size = width * fifths // 5, height * fifths // 5
        return lambda: cv2.resize(gray, new_size, interpolation=method)

    def warped(matrix: Any, method: int) -> Run:
        warp = cv2.warpAffine if len(matrix) == 2 else cv2.warpPerspective
        return lambda: warp(gray, matrix, size, flags=method | cv2.WARP_INVERSE_MAP)

    return {
        "resize_nearest": resized(7, cv2.INTER_NEAREST),
        "shrink_linear": resized(3, cv2.INTER_LINEAR),
        "enlarge_linear": resized(7, cv2.INTER_LINEAR),
        "enlarge_cubic": resized(7, cv2.INTER_CUBIC),
        "translate": warped(shift, cv2.INTER_LINEAR),
        "rotate_nearest": warped(turn, cv2.INTER_NEAREST),
        "rotate_linear": warped(turn, cv2.INTER_LINEAR),
        "rotate_cubic": warped(turn, cv2.INTER_CUBIC),
        "perspective": warped(TILT, cv2.INTER_LINEAR),
    }


def analysis_runs(_: Any, gray: Any) -> dict[str, Run]:
    is_bytes = gray.dtype == np.uint8
    runs: dict[str, Run] = {
        "summed_areas": lambda: cv2.integral(gray, sdepth=cv2.CV_32S if is_bytes else cv2.CV_32F),
        "moments": lambda: cv2.moments(gray),
        "histogram": lambda: cv2.calcHist([gray], [0], None, [256], [0, 256 if is_bytes else 1]),
    }
    if is_bytes:
        mask = (gray > 127).astype(np.uint8)
        runs |= {
            "equalize": lambda: cv2.equalizeHist(gray),
            "canny": lambda: cv2.Canny(
                cv2.GaussianBlur(gray, (5, 5), 1.4), 100, 250, L2gradient=True
            ),
            "regions": lambda: cv2.connectedComponents(mask, connectivity=8),
        }
    return runs


def vision_runs(_: Any, gray: Any) -> dict[str, Run]:
    is_bytes = gray.dtype == np.uint8
    height, width = gray.shape
    # The image's first pixels stand in for as many descriptors as it is wide.
    length, norm = (32, cv2.NORM_HAMMING) if is_bytes else (128, cv2.NORM_L2SQR)
    queries, points = gray.ravel()[: 2 * width * length].reshape(2, width, length)

    def matched(side: int, method: int) -> Run:
        pattern = gray[:side, :side].copy()
        return lambda: cv2.matchTemplate(gray, pattern, method)

    runs: dict[str, Run] = {
        "template_ssd_16": matched(16, cv2.TM_SQDIFF),
        "template_zncc_16": matched(16, cv2.TM_CCOEFF_NORMED),
        "template_zncc_64": matched(64, cv2.TM_CCOEFF_NORMED),
        "harris": lambda: cv2.goodFeaturesToTrack(gray, 500, 0.01, 0, useHarrisDetector=True),
        "nearest": lambda: cv2.batchDistance(queries, points, -1, normType=norm, K=1),
    }
    if is_bytes:
        fast, orb = cv2.FastFeatureDetector.create(40), cv2.ORB.create(400, 1.5, 4, 15)
        sift = cv2.SIFT.create()
        return runs | {
            "fast": lambda: fast.detect(gray),
            "orb": lambda: orb.detectAndCompute(gray, None),
            "sift": lambda: sift.detectAndCompute(gray, None),
        }
    # Every other match is a stray.
    count = np.arange(width)
    places = np.stack([count * 7919 % width, count**2 % height], 1).astype(np.float32)
    moved = cv2.perspectiveTransform(places[None], TILT)[0]
    moved[1::2] = places[::2, ::-1]
    return runs | {"homography": lambda: cv2.findHomography(places, moved, cv2.RANSAC)}


def file_runs(rgb: Any, _: Any) -> dict[str, Run]:
    def coded(ending: str) -> dict[str, Run]:
        file = functools.cache(lambda: cv2.imencode(f".{ending}", rgb)[1])
        return {
            f"save_{ending}": lambda: cv2.imencode(f".{ending}", rgb),
            f"load_{ending}": lambda: cv2.imdecode(file(), cv2.IMREAD_UNCHANGED),
        }

    return coded("png") | coded("jpeg") if rgb.dtype == np.uint8 else {}


def opencv_runs(rgb: Any) -> dict[str, Run]:
    gray = np.ascontiguousarray(rgb[..., 0])
    subjects = color_runs, filter_runs, geometry_runs, analysis_runs, vision_runs, file_runs
    return {name: run for subject in subjects for name, run in subject(rgb, gray).items()}


def keep_freed_memory() -> None:
    """Flashover reuses its buffers, so OpenCV must not pay for fresh pages at every call."""
    trim_threshold, most_mappings = -1, -4
    ctypes.CDLL(None).mallopt(trim_threshold, 2**31 - 1)
    ctypes.CDLL(None).mallopt(most_mappings, 0)


def median_ms(run: Run, budget: float) -> float:
    run()
    times: list[float] = []
    while sum(times) < budget:
        start = time.perf_counter()
        run()
        times.append((time.perf_counter() - start) * 1e3)
    return statistics.median(times)


def wait_until_idle() -> None:
    """OpenCV's threads spin for a while after a call, and would take a core from Flashover."""
    spent = -1.0
    while time.process_time() - spent > 1e-3:
        spent = time.process_time()
        time.sleep(0.01)


def compare(options: argparse.Namespace, kind: str, size: str) -> list[tuple[str, float, float]]:
    """Each function's name, Flashover's time and OpenCV's."""
    rgb = make_image(kind, *SIZES[size])
    command = [options.program, kind, *map(str, SIZES[size]), str(options.ms)]
    environment = os.environ | {"FLASHOVER_BACKEND": "cpu", "LD_PRELOAD": ""}
    pipe = subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, env=environment) as ours:
        assert ours.stdin is not None and ours.stdout is not None
        ours.stdin.write(rgb.transpose(2, 0, 1).astype(np.float32).tobytes())
        runs = opencv_runs(rgb)
        names = [name for name in runs if name in (options.names or runs)]
        our_ms, their_ms = dict.fromkeys(names, np.inf), dict.fromkeys(names, np.inf)
        for _ in range(options.rounds):
            wait_until_idle()
            for name in names:
                ours.stdin.write(f"{name}\n".encode())
                ours.stdin.flush()
                our_ms[name] = min(our_ms[name], float(ours.stdout.readline()))
            for name in names:
                their_ms[name] = min(their_ms[name], median_ms(runs[name], options.ms))
    return [(name, our_ms[name], their_ms[name]) for name in names]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", help="the built `imaging`")
    parser.add_argument("names", nargs="*", help="default: all")
    parser.add_argument("--ms", type=float, default=100, help="how long a round repeats a call")
    parser.add_argument("--rounds", type=int, default=3, help="the best median of these counts")
    parser.add_argument("--type", choices=["u8", "f32"], help="default: both")
    parser.add_argument("--size", choices=SIZES, help="default: both")
    options = parser.parse_intermixed_args()
    keep_freed_memory()
    cv2.setNumThreads(len(os.sched_getaffinity(0)))

    kinds = [options.type] if options.type else ["u8", "f32"]
    columns = list(itertools.product(kinds, [options.size] if options.size else SIZES))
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
