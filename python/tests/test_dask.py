"""Flashover's arrays under NumPy's functions, and as Dask's chunks."""

import os
import signal

import flashover as xp
import numpy
import pytest

da = pytest.importorskip("dask.array")

BLOCK = numpy.random.default_rng(0).normal(size=(8, 12))


def test_numpys_functions():
    x = xp.asarray(BLOCK)
    for call in (numpy.exp, lambda y: numpy.sum(y, 1), lambda y: numpy.zeros_like(y, shape=3)):
        assert isinstance(call(x), xp.Array)
        numpy.testing.assert_allclose(call(x), call(BLOCK))
    assert numpy.median(x) == numpy.median(BLOCK)
    assert numpy.array_equal(numpy.take(x, [1, 2]), BLOCK[0, 1:3])
    with pytest.raises(TypeError):
        numpy.exp(BLOCK, out=x)


@pytest.mark.parametrize(
    "compute",
    [
        lambda x: da.sin(x) * 2 + x[:1].astype("float32"),
        lambda x: x.sum(axis=0),
        lambda x: x.mean(),
        lambda x: x.std(axis=1),
        lambda x: x.T.max(axis=1),
        lambda x: x.rechunk((3, 5)),
        lambda x: x.map_overlap(lambda y: numpy.roll(y, 1, 0), depth=1, boundary="reflect"),
        lambda x: x.map_overlap(lambda y: numpy.roll(y, 1, 1), depth=1, boundary=0),
    ],
)
def test_chunks_stay_flashovers(compute, monkeypatch):
    with monkeypatch.context() as patch:
        patch.delattr(xp._core, "to_host")
        chunks = da.from_array(xp.asarray(BLOCK), chunks=4, asarray=False, name=False)
        found = compute(chunks).compute()
    assert isinstance(found, xp.Array)
    numpy.testing.assert_allclose(found, compute(da.from_array(BLOCK, chunks=4)).compute())


def test_cluster_outlives_a_worker(tmp_path):
    distributed = pytest.importorskip("distributed")
    mark, tester = tmp_path / "died", os.getpid()

    def blur(chunk, block_id=None):
        if block_id == (1, 0, 0) and os.getpid() != tester and not mark.exists():
            mark.touch()
            os.kill(os.getpid(), signal.SIGKILL)
        return xp.image.gaussian_filter(chunk, (0.5,) * 3)

    volume = xp.random.Generator(0).uniform((16, 16, 8))
    chunks = da.from_array(volume, chunks=8, asarray=False)
    blurred = chunks.map_overlap(blur, depth=2, boundary="none", meta=volume)
    with distributed.Client(n_workers=2, threads_per_worker=1, dashboard_address=None):
        found = blurred.compute()
    assert mark.exists() and isinstance(found, xp.Array)
    numpy.testing.assert_allclose(found, blur(volume))
