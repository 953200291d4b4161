"""Reads operations.txt, and finds the public operations that it leaves out."""

import ast
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
INTERFACES = ("c++", "c", "python")

# Headers whose functions manage devices, memory, windows and handles, and compute no array.
_MANAGING = """backend compatible complex cuda defines device devices event exception features gfor
    graphics internal macros memory oneapi opencl runtime seq timing""".split()

# Queries, settings, handles, printing, and older names for operations that have a row.
_EXEMPT = re.compile(
    r"""(af_)?(get|is|set)_(?!data_ptr|union|unique|intersect).*|(get|is|set)(?!Uni|Inter|Inf|NaN)[A-Z].*
    |af_(retain|release|random_engine|sparse_get|print|eval).*|af_create_(handle|indexers|random.*)
    |af_(var|stdev|cov|var_all|stdev_all|array_to_string|example_function|read_array_key_check)
    |af_create_sparse_array_from_ptr|sparseGet.*|print|toString|exampleFunction|readArrayCheck|eval
    |[A-Z].*|_.*|(u?int|float|complex)\d+|bool|can_cast|[fi]info|isdtype|result_type|from_scipy
    |device|set_default_device|synchronize""",
    re.VERBOSE,
)


@dataclass(frozen=True)
class Operation:
    name: str
    code: dict[str, str]  # for each interface that has it
    peer: str
    shapes: tuple[str, ...]
    most: int


def _expand(row: str, shapes: tuple[str, ...], most: int) -> Iterator[Operation]:
    names, *columns = row.split(" | ")
    if len(columns) == 3:
        columns.append(columns[2])
    for name in names.split():
        spellings = name.split("/")
        spellings += spellings[-1:] * (4 - len(spellings))
        title = next(word for word in (spellings[1], *spellings) if word != "-")
        for axis in (0, 1) if "@" in re.sub(" @ ", "", columns[3]) else (None,):
            texts = []
            for place, column in enumerate(columns):
                text = column.replace("$", spellings[place])
                if axis is not None:
                    text = re.sub(r"(?<=\w)@", str(axis), text)
                    text = text.replace("@", str(axis if place < 2 else -1 - axis))
                texts.append(text)
            code = {key: text for key, text in zip(INTERFACES, texts, strict=False) if text != "-"}
            suffix = "" if axis is None else f":{axis}"
            yield Operation(title + suffix, code, texts[3], shapes, most)


def read_operations() -> list[Operation]:
    operations: list[Operation] = []
    for line in (HERE / "operations.txt").read_text().splitlines():
        if line.startswith("["):
            words = line.strip("[]").split()
            most = int(words.pop()) if words[-1].isdigit() else 2**62
        elif line and not line.startswith("#"):
            operations += _expand(line, tuple(words), most)
    return operations


def _public_names() -> Iterator[tuple[str, str]]:
    for header in sorted((ROOT / "include").glob("*/*.h")):
        if header.stem not in _MANAGING:
            for name in re.findall(r"^AFAPI [^(;]*?(\w+)\(", header.read_text(), re.MULTILINE):
                yield "c" if name.startswith(("af_", "flashover_")) else "c++", name
    for module in sorted((ROOT / "python/flashover").glob("*.py")):
        for node in ast.parse(module.read_text()).body:
            if isinstance(node, ast.ImportFrom) and module.stem == "__init__":
                if node.level == 1 and node.module:
                    yield from (("python", alias.asname or alias.name) for alias in node.names)
            elif isinstance(node, ast.Assign) and ast.unparse(node.targets[0]) == "__all__":
                yield from (("python", name) for name in ast.literal_eval(node.value))


def uncovered(operations: list[Operation]) -> list[str]:
    used = {
        (interface, word)
        for operation in operations
        for interface, text in operation.code.items()
        for word in re.findall(r"\w+", text)
    }
    missing = sorted(set(_public_names()) - used)
    return [f"{interface} {name}" for interface, name in missing if not _EXEMPT.fullmatch(name)]
