"""Compiles the C++ and C columns of the chosen operations, and loads them into this process."""

import ctypes
import os
import re
import subprocess
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from inputs import ARRAYS, Setting
from table import HERE, ROOT, Operation

Timer = Callable[[int], float]  # seconds for so many calls

_CODES = {"f4": 0, "c8": 1, "f8": 2, "c16": 3, "b1": 4, "i4": 5, "u4": 6, "u1": 7}
_INPUT = re.compile(rf'(?<![\w"])({"|".join(ARRAYS)})\b(?![.(])')


class Refused(Exception):
    """The operation does not take these inputs."""


def _statements(interface: str, text: str) -> str:
    results = sorted(set(re.findall(r"\b[pqrs]\b", text)))
    if interface == "c":
        places = "".join(f"af_array {name}[1]{{}}; " for name in results)
        call, handles = _INPUT.sub(r"\1.get()", text), ", ".join(f"*{name}" for name in results)
        body = f"{places}af_features found[1]{{}}; const bool failed = {call}; "
        body += f"finish(failed, {{{handles}}}, *found);"
    elif text.endswith(";"):
        body = "".join(f"array {name}; " for name in results) + text
        if results:
            body += f" eval({', '.join(results)});"
    else:
        body = f"keep({text});"
    return body + "".join(f" {name}.eval();" for name in re.findall(r"\b(?:z|sink)\b", text)[:1])


def _extents(shape: tuple[int, ...]) -> Any:
    return (ctypes.c_longlong * 4)(*(*shape[::-1], 1, 1, 1)[:4])


class Native:
    def __init__(self, build: Path, operations: list[Operation], interfaces: list[str]) -> None:
        self._symbols: dict[str, str] = {}
        source = (
            f'#include "harness.hpp"\nnamespace sweep {{ extern "C" {{ array {", ".join(ARRAYS)};\n'
        )
        for operation in operations:
            for interface, text in operation.code.items():
                if interface != "python" and interface in interfaces and text not in self._symbols:
                    symbol = self._symbols[text] = f"case{len(self._symbols)}"
                    source += f"void {symbol}() {{ {_statements(interface, text)} }}\n"
        # Each case is a few calls into the library, so optimising it would gain nothing.
        command = [
            os.environ.get("CXX", "c++"),
            "-std=c++20",
            "-w",
            "-shared",
            "-fPIC",
            "-xc++",
            "-",
        ]
        command += [
            f"-I{ROOT}/include",
            f"-I{HERE}",
            f"-L{build}",
            f"-Wl,-rpath,{build},-Bsymbolic",
        ]
        subprocess.run([*command, "-laf", "-ocases.so"], input=source + "}}", text=True, check=True)
        self._library = ctypes.CDLL("./cases.so")
        self._setting: Setting | None = None
        self._inputs: dict[str, Any] = {}

    def _call(self, function: str, *arguments: Any) -> None:
        if not self._library[function](*arguments):
            raise Refused

    def _upload(self, name: str, value: Any, is_strided: bool) -> None:
        place = self._library[name]
        if isinstance(value, np.ndarray):
            value = np.ascontiguousarray(value)
            code = _CODES[value.dtype.str[1:]]
            self._call("set_dense", place, value.ctypes, _extents(value.shape), code, is_strided)
        else:
            sizes = map(ctypes.c_longlong, (value.shape[0], value.nnz))
            parts = (part.ctypes for part in (value.data, value.indptr, value.indices))
            self._call("set_sparse", place, *sizes, *parts)

    def timer(self, text: str, setting: Setting, inputs: dict[str, tuple[Any, bool]]) -> Timer:
        if setting != self._setting:
            self._library.set_shape(
                _extents(setting.shape), _CODES[np.dtype(setting.dtype).str[1:]]
            )
            self._setting = setting
        for name in self._inputs.keys() - inputs.keys():
            self._library.clear(self._library[name])
        held, self._inputs = self._inputs, {}
        for name, (value, is_strided) in inputs.items():
            if name in ARRAYS:
                if held.get(name) is not value:
                    self._upload(name, value, is_strided)
                self._inputs[name] = value
        case, seconds = self._library[self._symbols[text]], ctypes.c_double()

        def time(count: int) -> float:
            self._call("time_calls", case, count, ctypes.byref(seconds))
            return seconds.value

        return time
