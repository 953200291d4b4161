"""Compile and run the code that the README and the manual show, and check their links.

    python3 tests/manual.py BUILD [PAGE...]

Code runs on the CPU, in an empty folder. A `text` block straight after it is what it prints, where
`...` matches anything and spacing is ignored.

- A `c` or `cpp` block with a `main` is a whole program. Any other `cpp` block is the body of a
  function, after PRELUDE.
- A page's `python` blocks are one script, which imports the package in BUILD.
- A block after `<!-- from PATH -->` is not run, and must be a part of that file.
"""

import argparse
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PRELUDE = """#include <flashover.h>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <vector>
using namespace af;
"""
FENCE = r"^```(?P<language>\w*)\n(?P<code>.*?)^```\n"
BLOCK = re.compile(
    rf"(?:^<!-- from (?P<source>\S+) -->\n)?{FENCE}(?:\n?```text\n(?P<output>.*?)^```\n)?",
    re.MULTILINE | re.DOTALL,
)


@dataclass
class Block:
    page: Path
    line: int
    language: str
    code: str
    output: str | None
    source: str | None

    def __str__(self) -> str:
        return f"{self.page.relative_to(ROOT)}:{self.line}"

    def located(self) -> str:
        return f'#line {self.line} "{self.page}"\n{self.code}'


def blocks_of(page: Path) -> Iterator[Block]:
    text = page.read_text()
    for found in BLOCK.finditer(text):
        yield Block(page, text.count("\n", 0, found.start("code")) + 1, **found.groupdict())


def prose_of(page: Path) -> str:
    return BLOCK.sub("", page.read_text())


def squeezed(text: str) -> str:
    return " ".join(text.split())


def check_links(page: Path) -> Iterator[str]:
    for link in re.findall(r"\]\((?!https?:)([^)\s]+)\)", re.sub(r"`[^`]*`", "", prose_of(page))):
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        if not target.exists():
            yield f"{page.relative_to(ROOT)}: {link} does not exist"
        elif anchor:
            headings = re.findall(r"^#+ (.*)", prose_of(target).lower(), re.MULTILINE)
            if anchor not in (re.sub(r"[^\w -]", "", text).replace(" ", "-") for text in headings):
                yield f"{page.relative_to(ROOT)}: {link} names no heading"


def check_output(block: Block, printed: str) -> Iterator[str]:
    if block.output is not None:
        pattern = ".*".join(re.escape(squeezed(part)) for part in block.output.split("..."))
        if not re.fullmatch(pattern, squeezed(printed)):
            yield f"{block} printed\n{printed}but the page says\n{block.output}"


class Runner:
    def __init__(self, build: Path, folder: Path) -> None:
        self.build, self.folder = build, folder
        self.environment = os.environ | {"FLASHOVER_BACKEND": "cpu", "PYTHONPATH": str(build)}
        if (build / "flashover/window.so").exists():
            self.environment |= {"FLASHOVER_WINDOW_FOLDER": ".", "FLASHOVER_WINDOW_FRAMES": "2"}
        else:
            self.environment["AF_DISABLE_GRAPHICS"] = "1"

    def run(self, *command: str | Path) -> str:
        with tempfile.TemporaryDirectory(dir=self.folder) as empty:
            return subprocess.check_output(command, cwd=empty, env=self.environment, text=True)

    def compile(self, language: str, code: str) -> Path:
        source, program = self.folder / f"program.{language}", self.folder / "program"
        source.write_text(code)
        compiler = os.environ.get("CXX", "c++")
        dialect = ["-xc", "-std=c99"] if language == "c" else ["-std=c++20"]
        library = [f"-I{ROOT}/include", f"-L{self.build}", f"-Wl,-rpath,{self.build}", "-laf"]
        self.run(compiler, *dialect, "-Wall", "-Werror", source, "-o", program, *library)
        return program

    def check_compiled(self, blocks: list[Block]) -> Iterator[str]:
        bodies = []
        for block in blocks:
            if "main(" in block.code:
                program = self.compile(block.language, block.located())
                yield from check_output(block, self.run(program))
            else:
                bodies.append(block)
        # One program holds them all, because the headers take most of the time.
        cases = "".join(
            f"case {i}: {{\n{body.located()}}} break;\n" for i, body in enumerate(bodies)
        )
        main = f"int main(int, char** words) {{ switch (std::atoi(words[1])) {{\n{cases}}} }}\n"
        program = self.compile("cpp", PRELUDE + main)
        for number, body in enumerate(bodies):
            yield from check_output(body, self.run(program, str(number)))

    def check_python(self, blocks: list[Block]) -> Iterator[str]:
        # The script keeps the page's line numbers, and a form feed ends each block's output.
        script = ""
        for block in blocks:
            script += "\n" * (block.line - 1 - script.count("\n")) + block.code + 'print("\\f")\n'
        path = self.folder / f"page_{blocks[0].page.stem}.py"
        path.write_text(script)
        for block, printed in zip(blocks, self.run(sys.executable, path).split("\f"), strict=False):
            yield from check_output(block, printed)


def check(pages: list[Path], runner: Runner) -> Iterator[str]:
    compiled: list[Block] = []
    for page in pages:
        yield from check_links(page)
        python = []
        for block in blocks_of(page):
            if block.source:
                if squeezed(block.code) not in squeezed((ROOT / block.source).read_text()):
                    yield f"{block} is not a part of {block.source}"
            elif block.language in ("c", "cpp"):
                compiled.append(block)
            elif block.language == "python":
                python.append(block)
        if python:
            yield from runner.check_python(python)
    yield from runner.check_compiled(compiled)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("build", type=Path, help="a build folder with libaf and the Python package")
    parser.add_argument("pages", type=Path, nargs="*", help="default: all")
    options = parser.parse_args()
    pages = options.pages or [*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")]
    with tempfile.TemporaryDirectory() as folder:
        runner = Runner(options.build.resolve(), Path(folder))
        faults = 0
        for fault in check(sorted(page.resolve() for page in pages), runner):
            print(fault, flush=True)
            faults += 1
    sys.exit(f"{faults} faults in the manual" if faults else 0)


if __name__ == "__main__":
    main()
