"""Time the workloads in Python beside C++, on the default device, and print a Markdown table.

The two take turns, so that a machine whose speed drifts treats both alike, and the table has the
median of each. S_small is bound by the interpreter, so it is set beside NumPy too.
"""

import argparse
import statistics
import subprocess
import time

import flashover as xp
import numpy
import workloads


def milliseconds(run: workloads.Run, count: int = 1) -> float:
    start = time.perf_counter()
    for _ in range(count):
        run()
    xp.synchronize()
    return 1e3 * (time.perf_counter() - start) / count


def median_ms(run: workloads.Run) -> float:
    """As main.cpp measures."""
    milliseconds(run)
    batch = min(max(int(10 / milliseconds(run)), 1), 20) if workloads.gpu else 1
    times: list[float] = []
    while sum(times) * batch < 400 or len(times) < 5:
        times.append(milliseconds(run, batch))
    return statistics.median(times)


def small_steps_in_numpy() -> workloads.Run:
    start, a, b = (numpy.asarray(workloads.noise(1024)) for _ in range(3))

    def run() -> None:
        x = start
        for _ in range(1000):
            x = x * a + b

    return run


def print_row(name: str, rounds: list[tuple[float, float]]) -> None:
    ours, theirs = (statistics.median(times) for times in zip(*rounds, strict=True))
    print(f"| {name} | {ours:.3f} | {theirs:.3f} | {ours / theirs:.2f} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", help="the built `workloads`")
    parser.add_argument("names", nargs="*", help="default: all")
    parser.add_argument("--gpu", action="store_true", help="use the large sizes")
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_intermixed_args()
    if unknown := set(options.names) - workloads.WORKLOADS.keys():
        parser.error(f"there is no workload named {min(unknown)}")
    workloads.gpu = options.gpu

    def cpp_ms(name: str) -> float:
        command = [options.program, *["--gpu"] * options.gpu, name]
        return float(subprocess.check_output(command).split()[1])

    print("| Workload | Python, ms | C++, ms | Ratio |\n|---|--:|--:|--:|")
    rounds = range(options.rounds)
    for name in options.names or workloads.WORKLOADS:
        run = workloads.WORKLOADS[name]()
        print_row(name, [(median_ms(run), cpp_ms(name)) for _ in rounds])
        if name == "S_small":
            peer = small_steps_in_numpy()
            print_row("S_small, beside NumPy", [(median_ms(run), median_ms(peer)) for _ in rounds])


if __name__ == "__main__":
    main()
