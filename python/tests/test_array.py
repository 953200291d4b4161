"""Indexing, mutation, errors and the Python protocols."""

import copy
import multiprocessing
import pickle
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import flashover as xp
import numpy
import pytest
from numpy import s_

BLOCK = numpy.arange(24.0).reshape(2, 3, 4)
KEYS = [
    s_[1, -1, 2],
    s_[..., None, ::-2],
    s_[:, 5:, numpy.int32(1)],
    s_[:, [2, -3]],
    s_[..., [2, 0, 2], ::-2],
    s_[None, [1, 0]],
    s_[[[0], [1]], :, [3, 0]],
    s_[0, :, [1, 2]],
    s_[:, [0, 2], [1, 1], None],
    s_[:, BLOCK[0] % 3 == 0],
    BLOCK > 17,
    True,
    [],
]


@pytest.mark.parametrize("key", KEYS, ids=map(str, range(len(KEYS))))
def test_indexing(agree, key):
    def change(m, x):
        part = x[key] + 0
        x[key] = -part
        negated = m.asarray(x, copy=True)
        x[key] = 0.5
        return part, negated, x

    agree(change, BLOCK)


@pytest.mark.parametrize("key", [numpy.array([[1], [-2]]), numpy.array(1), BLOCK > 17])
def test_one_array_as_the_key(agree, key):
    def change(m, x, key):
        part = x[key] + 0
        x[key] = -part
        return part, x

    agree(change, BLOCK, key)


def test_arrays_are_values():
    x = same = xp.asarray([1, 2, 3])
    part, lazy, copied = x[:2], x * 2, copy.copy(x)
    x += 1
    x[1:] *= 10
    part[0] = 7
    assert x is same
    found = [numpy.asarray(y).tolist() for y in (x, part, lazy, copied)]
    assert found == [[2, 30, 40], [7, 2], [2, 4, 6], [1, 2, 3]]


def test_numpy_operands():
    x = xp.asarray([1, 2], dtype=xp.float32)
    y = numpy.float32(2) * x + numpy.asarray([1, 1], "int8")
    assert (type(y), y.dtype, list(map(float, y))) == (xp.Array, xp.float32, [3, 5])


ERRORS = [
    (lambda x: x + xp.ones((4, 2)), ValueError, r"\(2, 3\) and \(4, 2\)"),
    (lambda x: x + 300, OverflowError, "300 is out of the range of uint8"),
    (lambda x: x + "1", TypeError, "unsupported operand"),
    (lambda x: (x + 0.5) & x, TypeError, "float64"),
    (lambda x: x.__iadd__(0.5), TypeError, "in place"),
    (lambda x: x[0].__iadd__(x), ValueError, "in place"),
    (lambda x: x[2], IndexError, "index 2 .* length 2"),
    (lambda x: x[:, [0, -4]], IndexError, "index -4 .* length 3"),
    (lambda x: x[0, 0, 0], IndexError, "3 indices"),
    (lambda x: x[0.5], IndexError, "0.5"),
    (lambda x: x[[True]], IndexError, "mask"),
    (lambda x: x.__setitem__(0, [1, 2]), ValueError, r"\(2,\) .* \(3,\)"),
    (lambda x: x.__setitem__(s_[:, [3]], 1), IndexError, "index 3 .* length 3"),
    (lambda x: x.__setitem__(s_[:, :, [0]], 1), IndexError, "3 indices"),
    (lambda x: x.__setitem__([0], [1, 2]), ValueError, r"\(1, 2\) .* \(1, 3\)"),
    (lambda x: xp.sum(x, axis=2), numpy.exceptions.AxisError, "axis 2"),
    (lambda x: xp.max(x[:0]), ValueError, "empty"),
    (lambda x: xp.astype(x * 1j, xp.float32), TypeError, "complex128"),
    (lambda x: xp.asarray(["a"]), TypeError, "data type"),
    (lambda x: xp.zeros((2**40, 2**40)), MemoryError, "memory"),
    (lambda x: xp.device("cpu:9"), ValueError, "cpu:9"),
    (lambda x: xp.device("cpu:"), ValueError, "cpu:"),
    (lambda x: xp.Array(), TypeError, "asarray"),
    (lambda x: {x}, TypeError, "unhashable"),
    (bool, ValueError, "any or all"),
]


@pytest.mark.parametrize(("action", "error", "words"), ERRORS)
def test_errors(action, error, words):
    with pytest.raises(error, match=words):
        action(xp.ones((2, 3), dtype=xp.uint8))


def test_numbers():
    assert int(xp.full((), 2**64 - 1, dtype=xp.uint64)) == 2**64 - 1
    assert f"{xp.asarray(0.25):.1%}" == "25.0%"
    assert "abc"[xp.asarray(1)] == "b"


def test_repr_computes_only_the_edges():
    assert repr(xp.arange(10**12) % 10) == (
        "Array([0, 1, 2, ..., 7, 8, 9], shape=(1000000000000,), dtype=int64, device='cpu:0')"
    )


def test_pickling(device):
    x = pickle.loads(pickle.dumps(xp.asarray(BLOCK, dtype=xp.float32, device=device)))
    assert (x.device, x.dtype) == (device, xp.float32)
    assert numpy.array_equal(x, BLOCK)


def test_threads_read_while_one_writes():
    x, spreads = xp.zeros(1 << 17), []

    def read():
        for _ in range(20):
            seen = numpy.asarray(x * 2)
            spreads.append(numpy.ptp(seen))

    readers = [threading.Thread(target=read) for _ in range(2)]
    for reader in readers:
        reader.start()
    for _ in range(50):
        x += 1
        xp.eval(x)
    for reader in readers:
        reader.join()
    assert spreads == [0] * 40


def test_threads_write_parts_of_one_array():
    x = xp.zeros((3, 1 << 14))
    masks = xp.broadcast_to(xp.arange(3)[:, None], x.shape)
    keys = [0, xp.asarray([1]), masks == 2]

    def write(key):
        for step in range(1, 31):
            x[key] = step
            assert numpy.all(numpy.asarray(x[key]) == step)

    with ThreadPoolExecutor(3) as pool:
        list(pool.map(write, keys))
    assert xp.all(x == 30)


@pytest.mark.parametrize(
    "action",
    [
        lambda x, shared: x.__setitem__(slice(0, 8), shared),
        lambda x, shared: shared.__iadd__(shared),
        lambda x, shared: xp._core.to_capsule(x + x, (1, 0), False, False),
    ],
    ids=["write", "shared memory", "lend"],
)
def test_other_threads_run_meanwhile(action):
    x, shared = xp.zeros(64), xp.from_dlpack(numpy.zeros(8))
    has_begun, interval = threading.Event(), sys.getswitchinterval()
    sys.setswitchinterval(1000)  # so that only the action can let go of the GIL
    try:
        with ThreadPoolExecutor(1) as pool:
            other = pool.submit(has_begun.wait)
            has_begun.set()
            for _ in range(10**6):
                action(x, shared)
                if other.done():
                    break
            assert other.done()
    finally:
        sys.setswitchinterval(interval)


def test_a_daemon_thread_lets_the_process_end():
    program = """
import threading, time, flashover as xp
def work(x):
    while True:
        x[3] = 1
threading.Thread(target=work, args=[xp.zeros(8)], daemon=True).start()
time.sleep(0.1)
"""
    subprocess.run([sys.executable, "-c", program], check=True)


def test_numbers_go_to_the_arrays_device(device):
    x = xp.asarray([1, 2], dtype=xp.float32, device=device)  # the default is the CPU
    x += 1
    x[0] = 5
    y = xp.where(x > 4, xp.clip(2 - x, min=-1), 7) + numpy.ones(2, "float32")
    assert (y.device, numpy.asarray(y).tolist()) == (device, [0, 8])


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_fork(device):
    x = xp.ones(1 << 20, dtype=xp.float32, device=device)
    assert float(xp.sum(x)) == 1 << 20

    def child():
        assert float(xp.sum(xp.ones(1 << 20) * 3)) == 3 << 20
        if device.backend != "cpu":
            with pytest.raises(RuntimeError, match="forked"):
                x + 1

    process = multiprocessing.get_context("fork").Process(target=child, daemon=True)
    process.start()
    process.join(60)
    assert process.exitcode == 0
