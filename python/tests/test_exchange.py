"""DLPack, and libraries that take any implementation of the standard."""

import time
import weakref

import flashover as xp
import numpy
import pytest


def test_borrowed_memory_is_shared():
    host = numpy.arange(12.0).reshape(3, 4)
    part = host[::-1, 1::2]
    x = xp.from_dlpack(part)
    xp.from_dlpack(host)[[0], [0]] = 7
    assert host[0, 0] == 7
    before, expected = x + 0, part.copy()
    host += 1
    assert numpy.array_equal(before, expected) and numpy.array_equal(x, expected + 1)
    x[1:] += 1
    x *= 2
    x[[0], [1]] = -1
    x[x == 20] = 0
    x[:, [1, 0]] = x[:, ::-1]
    assert part.tolist() == [[0, -1], [14, 18], [6, 10]]
    assert numpy.shares_memory(numpy.from_dlpack(x), host)


def test_lending_spares_earlier_copies():
    x = xp.asarray([1, 2, 3])
    copied, lazy = xp.asarray(x, copy=True), x + 1
    host = numpy.from_dlpack(x)
    host[0] = 9
    x[1] = 8
    del x
    assert [numpy.asarray(y).tolist() for y in (host, copied, lazy)] == [
        [9, 8, 3],
        [1, 2, 3],
        [2, 3, 4],
    ]


def test_borrowed_memory_is_returned():
    host = numpy.ones(8)
    watcher, x = weakref.ref(host), xp.from_dlpack(host)
    del host
    assert watcher() is not None and float(xp.sum(x)) == 8
    del x
    time.sleep(0)
    assert watcher() is None


def test_read_only_memory_is_never_written():
    host = numpy.zeros(3)
    host.flags.writeable = False
    x = xp.from_dlpack(host)
    x[0] = 1
    assert host[0] == 0
    with pytest.raises(BufferError):
        xp.from_dlpack(host, copy=False)


@pytest.mark.parametrize("shape", [(), (0, 2), (2, 3)])
@pytest.mark.parametrize("dtype", ["bool", "uint16", "float16", "complex128"])
def test_round_trip(shape, dtype):
    host = numpy.ones(shape, dtype)
    back = numpy.from_dlpack(xp.from_dlpack(host))
    numpy.testing.assert_array_equal(back, host, strict=True)


def test_any_device_gives_the_host_a_copy(device):
    x = xp.asarray([1, 2], device=device)
    assert numpy.from_dlpack(x, device="cpu", copy=True).tolist() == [1, 2]


@pytest.fixture(params=["torch", "cupy"])
def peer(request):
    """A CUDA library, a way to make its arrays, and a stream that is not the default one."""
    if all(found.backend != "cuda" for found in xp.__array_namespace_info__().devices()):
        pytest.skip("there is no CUDA device")
    module = pytest.importorskip(request.param)
    if request.param == "torch":
        stream = module.cuda.stream(module.cuda.Stream())
        return module, lambda size: module.zeros(size, device="cuda"), stream
    stream = module.cuda.Stream(non_blocking=True)
    return module, lambda size: module.zeros(size, dtype="float32"), stream


def test_cuda_memory_is_shared(peer):
    module, zeros, _ = peer
    theirs = zeros(100)
    ours = xp.from_dlpack(theirs[3:])
    ours += 1
    back = module.from_dlpack(ours)
    back *= 2
    assert ours.device.backend == "cuda"
    assert float(theirs.sum()) == float(xp.sum(ours)) == 194


def test_cuda_streams_keep_order(peer):
    module, zeros, stream = peer
    with stream:
        theirs = zeros(1 << 26)
        for _ in range(100):
            theirs += 1
        ours = xp.from_dlpack(theirs) + 0
        for _ in range(100):
            ours = ours + 1
            xp.eval(ours)
        assert float(module.from_dlpack(ours).min()) == 200


def test_scipy(agree):
    special, stats = pytest.importorskip("scipy.special"), pytest.importorskip("scipy.stats")
    data = numpy.random.default_rng(0).normal(size=(6, 5))
    agree(lambda m, x: (special.softmax(x, axis=1), special.logsumexp(x), stats.skew(x)), data)


def test_principal_components(agree):
    sklearn = pytest.importorskip("sklearn")
    analysis = pytest.importorskip("sklearn.decomposition").PCA(2, svd_solver="full")
    with sklearn.config_context(array_api_dispatch=True):
        data = numpy.random.default_rng(0).normal(size=(20, 4))
        agree(lambda m, x: (analysis.fit_transform(x), analysis.explained_variance_), data)
