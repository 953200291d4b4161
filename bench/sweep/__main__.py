"""Time every public operation beside its peer, and list the widest gaps.

A call on 100 elements may cost twice NumPy's, and a larger one 1.5 times its peer's. Each time is
the best of a few rounds, after a first call that compiles. The peers run on the CPU.
"""

import argparse
import contextlib
import csv
import ctypes
import fnmatch
import functools
import itertools
import os
import re
import sys
import tempfile
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import scipy.fft
from inputs import ARRAYS, PLAIN, SHAPES, TYPES, VIEWED, Setting, make
from interpreted import peer_name, peer_timer, python_timer
from native import Native, Refused, Timer
from table import INTERFACES, Operation, read_operations, uncovered


class Result(NamedTuple):
    operation: str
    size: str
    type: str
    shape: str
    interface: str
    peer: str  # empty if the operation refused the inputs
    ours: float  # microseconds
    theirs: float

    @property
    def gap(self) -> float:
        return self.ours / self.theirs

    @property
    def bound(self) -> float | None:
        if self.size == "small":
            return 2 if self.peer == "numpy" else None
        return 1.5 if self.peer != "copy" else None


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("operations", nargs="*", default=["*"], help="names or patterns, such as 'sum*'")
    add("--build", type=Path, default="build/release", help="holds libaf.so and the package")
    add("--backend", default="cpu", choices=["cpu", "cuda", "opencl", "oneapi"])
    for name, every in [
        ("sizes", ("small", "medium", "large")),
        ("types", TYPES),
        ("shapes", SHAPES),
        ("interfaces", INTERFACES),
    ]:
        add(f"--{name}", nargs="+", choices=list(every), default=list(every))
    add("--large", type=int, default=50_000_000, help="how many elements the large size has")
    add("--sample", action="store_true", help="vary the type or the shape, but not both")
    add("--seconds", type=float, default=0.05, help="how long to go on repeating one case")
    add("--log", type=Path, help="keep results in this TSV file, and skip the cases that it has")
    add("--show", type=int, default=40, help="how many of each size's widest gaps to print")
    add("--check", action="store_true", help="only look for operations that have no row")
    return parser.parse_args()


def microseconds(timer: Timer, seconds: float, patience: float) -> float:
    """A first call that outlasts `patience` is the only one; warming up is a small part of it."""
    first = timer(1)
    if first > patience:
        return 1e6 * first
    best = spent = timer(1)
    count = max(1, int(seconds / 8 / best))
    while spent + count * best < seconds:
        took = timer(count)
        best, spent = min(best, took / count), spent + took
    return 1e6 * best


def measure(
    options: argparse.Namespace, operations: list[Operation], done: set[tuple[str, ...]]
) -> Iterator[Result]:
    counts = {"small": 100, "medium": 100_000, "large": options.large}
    native = functools.cache(lambda: Native(options.build, operations, options.interfaces))
    cases = itertools.product(options.sizes, options.types, options.shapes, operations)
    for size, type, shape, operation in cases:
        case = operation.name, size, type, shape
        faces = [f for f in options.interfaces if f in operation.code and (*case, f) not in done]
        is_varied_twice = type != "f32" and shape != operation.shapes[0]
        if not faces or shape not in operation.shapes or (options.sample and is_varied_twice):
            continue
        setting = Setting(SHAPES[shape](min(counts[size], operation.most)), TYPES[type])
        words = set(re.findall(r"\w+", " ".join([operation.peer, *operation.code.values()])))
        try:
            viewed = VIEWED if shape == "strided" else {}
            inputs = {
                name: (make(name, setting, name in viewed), name in viewed)
                for name in words & (ARRAYS | PLAIN).keys()
            }
        except (KeyError, ValueError):  # they have no such type
            continue
        peer = None
        for face in faces:
            text = operation.code[face]
            try:
                is_python = face == "python"
                timer = (
                    python_timer(text, inputs)
                    if is_python
                    else native().timer(text, setting, inputs)
                )
                ours = microseconds(timer, options.seconds, patience=2)
            except Refused:
                yield Result(*case, face, "", 0, 0)
                continue
            for text in [] if peer else [operation.peer, "copy"]:
                with contextlib.suppress(Refused, ImportError):
                    timer = peer_timer(text, inputs)
                    peer = peer_name(text), microseconds(timer, options.seconds, patience=0.2)
                    break
            assert peer
            yield Result(*case, face, peer[0], ours, peer[1])


def report(results: list[Result], show: int) -> None:
    timed = sorted((r for r in results if r.peer), key=lambda r: -r.gap)
    for size in dict.fromkeys(r.size for r in results):
        bounded = [r for r in timed if r.size == size and r.bound]
        rest = [r for r in timed if r.size == size and not r.bound]
        over = sum(r.gap > (r.bound or 0) for r in bounded)
        print(
            f"\n{size}: {over} of {len(bounded)} cases break their bound; {len(rest)} have none\n"
        )
        print("| Gap | Operation | Type | Shape | Interface | Ours, us | Peer | Its us |")
        print("|--:|---|---|---|---|--:|---|--:|")
        for r in bounded[:show] + rest[: show // 4]:
            case = f"{r.operation} | {r.type} | {r.shape} | {r.interface}"
            print(f"| {r.gap:.2f} | {case} | {r.ours:.2f} | {r.peer} | {r.theirs:.2f} |")
    never = {(r.operation, r.interface) for r in results} - {
        (r.operation, r.interface) for r in timed
    }
    if never:
        print("\nRefused every input:", ", ".join(" in ".join(pair) for pair in sorted(never)))


def main() -> None:
    options, operations = parse_options(), read_operations()
    if missing := uncovered(operations):
        print("operations.txt has no row for:", ", ".join(missing), file=sys.stderr)
    if options.check:
        sys.exit(bool(missing))
    operations = [
        operation
        for operation in operations
        if any(
            fnmatch.filter([operation.name, operation.name.split(":")[0]], pattern)
            for pattern in options.operations
        )
    ]
    if not operations:
        sys.exit(f"no operation matches {' '.join(options.operations)}")
    options.build = options.build.resolve()
    sys.path.append(str(options.build))
    os.environ["FLASHOVER_BACKEND"] = options.backend
    warnings.simplefilter("ignore")
    # The peers would otherwise pay a page fault for each page of each result.
    for setting, value in (-4, 0), (-1, -1):  # M_MMAP_MAX, M_TRIM_THRESHOLD
        ctypes.CDLL(None).mallopt(setting, value)

    with open(options.log or os.devnull, "a+", buffering=1) as log:
        log.seek(0)
        rows = csv.reader(log, delimiter="\t")
        results = [Result._make([*row[:6], *map(float, row[6:])]) for row in rows]
        with (
            tempfile.TemporaryDirectory() as folder,
            contextlib.chdir(folder),
            scipy.fft.set_workers(len(os.sched_getaffinity(0))),
        ):
            for result in measure(options, operations, {r[:5] for r in results}):
                results.append(result)
                print(*result, sep="\t", file=log)
    report(results, options.show)


main()
