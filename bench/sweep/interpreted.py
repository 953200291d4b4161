"""Times the Python column of operations.txt, and the peers."""

import ast
import importlib
import re
import timeit
from typing import Any

import numpy as np
from inputs import ARRAYS
from native import Refused, Timer

_MODULES = {"np": "numpy", "xp": "numpy", "cv2": "cv2", "torch": "torch"} | {
    name: f"scipy.{name}" for name in ("fft", "linalg", "ndimage", "signal", "sparse", "special")
}


def _timer(statement: str, scope: dict[str, Any], wait: Any = None) -> Timer:
    calls = timeit.Timer(statement, globals=scope)

    def time(count: int) -> float:
        try:
            seconds = calls.timeit(count)
        except Exception as error:
            raise Refused from error
        return seconds + (timeit.timeit(wait, number=1) if wait else 0)

    return time


def peer_name(text: str) -> str:
    names = {_MODULES[name].split(".")[0] for name in _modules(text)} - {"numpy"}
    if re.match(r"csr|narrow", text):
        return "scipy"
    return text if text == "copy" else min(names, default="numpy")


def _modules(text: str) -> set[str]:
    return set(re.findall(r"(?<![\w.])(\w+)\.", text)) & _MODULES.keys()


def peer_timer(text: str, inputs: dict[str, tuple[Any, bool]]) -> Timer:
    scope = {
        name: value[..., 1::2] if is_strided else value
        for name, (value, is_strided) in inputs.items()
    }
    if text == "copy":
        arrays = (name for name, value in scope.items() if isinstance(value, np.ndarray))
        return _timer("; ".join(f"{name}.copy()" for name in arrays) or "pass", scope)
    scope |= {name: importlib.import_module(_MODULES[name]) for name in _modules(text)}
    return _timer(text, scope | {"generator": np.random.default_rng(0)})


def python_timer(text: str, inputs: dict[str, tuple[Any, bool]]) -> Timer:
    xp = importlib.import_module("flashover")
    scope = {"xp": xp, "np": np, "generator": xp.random.Generator(0), "keep": xp.eval}
    for name, (value, is_strided) in inputs.items():
        if name in ARRAYS:
            is_dense = isinstance(value, np.ndarray)
            value = xp.asarray(value, copy=True) if is_dense else xp.sparse.from_scipy(value)
        scope[name] = value[..., 1::2] if is_strided else value

    # Results are lazy, and how to evaluate one is found outside the timed loop.
    if isinstance(ast.parse(text).body[0], ast.Assign):
        return _timer(f"{text}; keep({text.partition('[')[0]})", scope, xp.synchronize)
    try:
        result = eval(text, scope)
    except Exception as error:
        raise Refused from error
    if isinstance(result, xp.Array):
        text = f"keep({text})"
    elif isinstance(result, xp.sparse.Matrix):
        text = f"keep(*({text}).parts)"
    elif isinstance(result, tuple | list) and all(isinstance(part, xp.Array) for part in result):
        text = f"keep(*{text})"
    return _timer(text, scope, xp.synchronize)
