"""Time Flashover beside its peers, and print a Markdown table.

Every peer is timed once. The fastest then takes turns with Flashover, so that a machine whose
speed drifts treats both alike, and the table has the median of each.
"""

import argparse
import functools
import importlib
import os
import statistics
import subprocess
import time


def run_ours(program: str, backend: str, *arguments: str) -> list[str]:
    # The peers' allocator and maths library are not ours to use.
    environment = {key: value for key, value in os.environ.items() if key != "LD_PRELOAD"}
    environment["FLASHOVER_BACKEND"] = backend
    if backend == "cpu":
        time.sleep(0.3)  # A peer's idle threads spin for a while.
    return subprocess.check_output([program, *arguments], env=environment, text=True).split()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", help="the built `workloads`")
    parser.add_argument("names", nargs="*", help="default: all")
    parser.add_argument("--backend", default="cpu", choices=["cpu", "cuda", "opencl", "oneapi"])
    parser.add_argument(
        "--device",
        choices=["cpu", "gpu"],
        help="picks the sizes and the peers; default: cpu for the CPU backend, else gpu",
    )
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_intermixed_args()
    on_gpu = options.device == "gpu" if options.device else options.backend != "cpu"
    ours = functools.partial(run_ours, options.program, options.backend, *["--gpu"] * on_gpu)
    peers = importlib.import_module("peers.gpu" if on_gpu else "peers.cpu")
    pipelines = importlib.import_module("peers.pipelines")

    print("| Workload | Flashover, ms | Best peer | Its ms | Speed-up |\n|---|--:|---|--:|--:|")
    ratios = []
    for name in options.names or ours("--list"):
        is_pipeline = name in pipelines.PIPELINES
        timers = (
            [("jax", functools.partial(peers.median_ms, pipelines.jitted(name)))]
            if is_pipeline
            else peers.timers(name)
        )
        best = min(((timer(), peer, timer) for peer, timer in timers), default=None)
        if best is None:
            print(f"| {name} | {float(ours(name)[1]):.3f} | none | | |", flush=True)
            continue
        _, peer, timer = best
        rounds = [(float(ours(name)[1]), timer()) for _ in range(options.rounds)]
        our_ms, their_ms = (statistics.median(times) for times in zip(*rounds, strict=True))
        ratio = their_ms / our_ms
        print(f"| {name} | {our_ms:.3f} | {peer} | {their_ms:.3f} | {ratio:.2f} |", flush=True)
        if not is_pipeline:
            ratios.append(ratio)
    if ratios:
        mean = statistics.geometric_mean(ratios)
        print(f"\nGeometric mean, without the pipelines from other fields: {mean:.2f}")


if __name__ == "__main__":
    main()
