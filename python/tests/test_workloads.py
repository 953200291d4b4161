"""The benchmark's Python side keeps up with its C++ side."""

import re
import runpy
from pathlib import Path

BENCH = Path(__file__).parents[2] / "bench"


def test_both_languages_have_every_workload():
    in_python = runpy.run_path(str(BENCH / "workloads.py"))["WORKLOADS"]
    in_cpp = re.findall(r"^WORKLOAD\((\w+)\)", (BENCH / "workloads.cpp").read_text(), re.MULTILINE)
    assert list(in_python) == in_cpp
