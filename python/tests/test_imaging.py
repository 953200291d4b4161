"""Images, beside SciPy's functions and plain sums."""

import colorsys

import flashover as xp
import numpy
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import ndimage

IMAGE = numpy.random.default_rng(0).normal(size=(9, 12))
STACK = numpy.random.default_rng(1).uniform(size=(2, 9, 12))


@pytest.mark.parametrize("mode", ["reflect", "mirror", "nearest", "wrap", "constant"])
def test_borders(mode):
    for name, setting in (("gaussian_filter", (1.0, 0.5)), ("median_filter", (1, 3))):
        found = getattr(xp.image, name)(xp.asarray(IMAGE), setting, mode=mode)
        assert_allclose(found, getattr(ndimage, name)(IMAGE, setting, mode=mode))


def test_filters():
    x, mask = xp.asarray(IMAGE), numpy.array([[1, 0, 0], [1, 1, 1], [0, 0, 0]], bool)
    for axis, slope in enumerate(xp.image.sobel(x)):
        assert_allclose(slope, ndimage.sobel(IMAGE, axis, mode="mirror"), atol=1e-12)
    assert_array_equal(xp.image.dilate(x, (3, 5)), ndimage.maximum_filter(IMAGE, (3, 5)))
    least = ndimage.minimum_filter(IMAGE, footprint=mask, mode="constant", cval=numpy.inf)
    assert_array_equal(xp.image.erode(x, xp.asarray(mask)), least)
    assert_array_equal(xp.image.label(x > 0), ndimage.label(IMAGE > 0)[0])
    blurred = ndimage.gaussian_filter(IMAGE, 2, mode="nearest", radius=3)
    assert_allclose(xp.image.bilateral(x, spatial_sigma=2, value_sigma=1e6), blurred, atol=1e-4)


def test_edges_and_corners():
    x = xp.zeros((20, 30), dtype=xp.uint8)
    x[6, 17] = 200
    corners = xp.image.fast_corners(x)
    assert (list(map(int, corners.rows)), list(map(int, corners.columns))) == ([6], [17])
    x[4:16, 7:23] = 100
    x[5:15, 8:22] = 200
    for high in (0.3, None):
        edges = numpy.asarray(xp.image.canny(x, high=high))
        assert edges[10, 7:9].any() and edges[4:6, 15].any() and not edges[8:12, 11:19].any()


@pytest.mark.parametrize("find", [xp.image.harris_corners, xp.image.susan_corners])
def test_corners_of_a_box(find):
    x = xp.zeros((24, 32), dtype=xp.float32)
    x[7:15, 9:23] = 200
    rows, columns, _ = map(numpy.asarray, find(x))
    assert_allclose(
        sorted(zip(rows, columns, strict=True)), [(7, 9), (7, 22), (14, 9), (14, 22)], atol=1
    )


def test_slopes():
    x = xp.asarray(STACK)
    assert_allclose(xp.stack(xp.image.gradient(x)), numpy.gradient(STACK, axis=(1, 2)))
    blurs = [
        ndimage.gaussian_filter(STACK, r / 2 + 0.25, mode="constant", radius=r, axes=(1, 2))
        for r in (1, 2)
    ]
    assert_allclose(xp.image.difference_of_gaussians(x, 1, 2), blurs[0] - blurs[1], atol=1e-6)


def test_measures():
    x, (rows, columns) = xp.asarray(STACK), numpy.indices(STACK.shape[1:])
    counts = [numpy.histogram(plane, 5, (0, 1))[0] for plane in STACK]
    assert_array_equal(xp.image.histogram(x, 5, range=(0, 1)), counts, strict=True)
    assert_array_equal(xp.image.summed_areas(x > 0.5), (STACK > 0.5).cumsum(1).cumsum(2))
    weights = [[rows**i * columns**j for j in (0, 1)] for i in (0, 1)]
    assert_allclose(xp.image.moments(x), numpy.einsum("nrc,ijrc->nij", STACK, weights))
    spread = xp.image.equalize(xp.asarray([[10, 11], [11, 12]], dtype=xp.uint8))
    assert_array_equal(spread, numpy.array([[63, 191], [191, 255]], "uint8"), strict=True)


def test_a_region_grows_from_its_seed():
    x = xp.zeros((9, 12))
    x[1:4, 6:11] = x[6:, :3] = 5
    wanted = numpy.zeros((9, 12), bool)
    wanted[1:4, 6:11] = True
    assert_array_equal(xp.image.grow_region(x, [(2, 8)]), wanted, strict=True)


@pytest.mark.parametrize("axis", [0, -1])
def test_colors(axis):
    rgb = STACK.reshape(3, 6, 12) if axis == 0 else STACK.reshape(-1, 3)
    x, color = xp.asarray(rgb), xp.color
    hsv, ycbcr = color.rgb_to_hsv(x, axis=axis), color.rgb_to_ycbcr(x, axis=axis)
    assert_allclose(hsv, numpy.apply_along_axis(lambda c: colorsys.rgb_to_hsv(*c), axis, rgb))
    assert_allclose(color.hsv_to_rgb(hsv, axis=axis), rgb)
    assert_allclose(color.ycbcr_to_rgb(ycbcr, axis=axis), rgb)
    gray = color.rgb_to_gray(x, axis=axis, standard="bt601")
    assert_allclose(gray, numpy.tensordot(rgb, [0.299, 0.587, 0.114], (axis, 0)))
    assert_allclose(numpy.take(numpy.asarray(ycbcr), 0, axis), 16 + 219 * gray)
    assert_array_equal(color.gray_to_rgb(gray, axis=axis), xp.stack([gray] * 3, axis=axis))


@pytest.mark.parametrize(
    ("method", "settings"),
    [
        (xp.image.tikhonov, {"penalty": 1e-8}),
        (xp.image.landweber, {"steps": 1000}),
        (xp.image.richardson_lucy, {"steps": 50}),
    ],
)
def test_deconvolution(method, settings):
    sharp = numpy.pad(STACK[0], 4) + 1
    blur = numpy.array([[0.1, 0, 0], [0, 0.7, 0.2], [0, 0, 0]])
    blurred = ndimage.convolve(sharp, blur, mode="nearest")
    assert_allclose(method(xp.asarray(blurred), xp.asarray(blur), **settings), sharp, atol=1e-2)


@pytest.mark.parametrize(
    "smooth",
    [
        lambda x: xp.image.mean_shift(x, spatial_sigma=2, tolerance=20),
        lambda x: xp.image.diffuse(x, steps=10),
    ],
    ids=["mean_shift", "diffuse"],
)
def test_smoothing_keeps_a_step(smooth):
    step = 100.0 * (numpy.arange(12) > 5)
    x = xp.asarray(step + STACK * [[[1]], [[2]]])
    found = numpy.asarray(smooth(x))
    assert (found - step).std() < 0.7 * float(xp.std(x - step))
    assert_allclose(smooth(x[1]), found[1])


def test_template_matching():
    template = STACK[1, 2:5, 6:10]
    windows = numpy.lib.stride_tricks.sliding_window_view(STACK, template.shape, (1, 2))
    x, sought = xp.asarray(STACK), xp.asarray(template)
    distances = xp.vision.match_template(x, sought, metric="cityblock", level="none")
    assert_allclose(distances, abs(windows - template).sum((3, 4)))
    scores = xp.vision.match_template(x, 2 * sought + 1)
    assert numpy.unravel_index(int(xp.argmax(scores)), scores.shape) == (1, 2, 6)
    assert_allclose(scores[1, 2, 6], 1)


@pytest.mark.parametrize(
    ("action", "words"),
    [
        (lambda x: xp.color.rgb_to_hsv(x), r"\(2, 9, 12\) does not have three channels"),
        (lambda x: xp.color.rgb_to_gray(x[0, :, :3], standard="pal"), "'pal' is not one of"),
        (lambda x: xp.image.pad(x, (1, 2, 3)), "one each for the rows and the columns"),
        (lambda x: xp.image.harris_corners(x), "not of one plane"),
        (lambda x: xp.image.grow_region(x[0], [(9, 0)]), r"at 9 .* \(9, 12\)"),
        (lambda x: xp.image.histogram(x, 0), "0 bins"),
        (lambda x: xp.image.tikhonov(x, x[0], penalty=0), "not positive"),
        (lambda x: xp.vision.match_template(x, x[0].T), "fits nowhere"),
    ],
)
def test_refusals(action, words):
    with pytest.raises(ValueError, match=words):
        action(xp.asarray(STACK))


@pytest.mark.parametrize("shape", [(2, 5), (2, 5, 3)])
def test_files(tmp_path, shape):
    pixels = numpy.arange(numpy.prod(shape), dtype="uint8").reshape(shape)
    xp.image.save(tmp_path / "a.pnm", xp.asarray(pixels))
    assert (tmp_path / "a.pnm").read_bytes().endswith(pixels.tobytes())
    assert_array_equal(xp.image.load(tmp_path / "a.pnm"), pixels, strict=True)
    assert xp.image.encode(xp.asarray(pixels), "pnm") == (tmp_path / "a.pnm").read_bytes()
    assert_array_equal(xp.image.decode(bytearray(xp.image.encode(xp.asarray(pixels)))), pixels)
    with pytest.raises(OSError, match="absent"):
        xp.image.load(tmp_path / "absent.png")


def test_geometry():
    x = xp.asarray(IMAGE)
    assert_allclose(xp.image.resize(x, (3, 6)), IMAGE[::3, ::2])
    moved = xp.image.warp(x, xp.asarray([[1, 0, 2], [0, 1, 1]]), (5, 7))
    assert_allclose(moved, numpy.pad(IMAGE[:4, :5], ((1, 0), (2, 0))), atol=1e-6)
    assert_allclose(xp.image.rotate(x, 90, grow=True), numpy.rot90(IMAGE))
    wrapped = numpy.pad(IMAGE, ((1, 1), (2, 2)), "wrap")
    assert_array_equal(xp.image.pad(x, (1, 2), mode="wrap"), wrapped)


@pytest.mark.parametrize(
    ("find", "metric", "method"),
    [
        (xp.vision.orb, "hamming", "ransac"),
        (xp.vision.sift, "sqeuclidean", "ransac"),
        (lambda x: xp.vision.sift(x, descriptor="gloh"), "sqeuclidean", "lmeds"),
    ],
)
def test_matching_finds_a_shift(find, metric, method):
    scene = ndimage.gaussian_filter(numpy.random.default_rng(1).normal(size=(140, 170)), 2)
    scene = xp.asarray(128 + 700 * scene, dtype=xp.float32)
    first, second = map(find, (scene[:-4, :-8], scene[4:, 8:]))
    nearest = xp.vision.nearest_neighbours(first.descriptors, second.descriptors, metric=metric)
    partners = second.points[nearest.indices[:, 0]]
    matrix, inliers = xp.vision.find_homography(first.points, partners, method=method)
    x, y, scale = numpy.asarray(matrix) @ (80, 70, 1)
    assert inliers >= 10
    assert_allclose((x / scale, y / scale), (72, 66), atol=0.5)
