"""Draw docs/speed.svg, the README's chart, from the main table of docs/performance.md.

That is the first table with two columns named Speed-up: the CPU's, and then the GPU's.
"""

import math
import re
import statistics
from dataclasses import dataclass
from html import escape
from pathlib import Path

DOCS = Path(__file__).resolve().parent.parent / "docs"
WIDTH, HEIGHT = 900, 440
LEFT, RIGHT, TOP, BOTTOM = 48, 888, 76, 340  # the edges of the plot
INK, FAINT = "#24292f", "#d8dee4"
COLOURS = ("#0969da", "#e16f24")


@dataclass
class Series:
    device: str
    speed_ups: dict[str, float]  # by workload; one without a peer is left out


def read_table(page: str) -> list[Series]:
    for table in re.findall(r"(?:^\|.*\n)+", page, re.MULTILINE):
        header, _, *rows = ([c.strip() for c in row.split("|")[1:-1]] for row in table.splitlines())
        columns = [i for i, title in enumerate(header) if title == "Speed-up"]
        if len(columns) == 2:
            workloads = [row for row in rows if re.fullmatch(r"\w+", row[0])]  # and not the mean
            # A device's name heads its times, two columns before its speed-ups.
            return [
                Series(header[i - 2], {row[0]: float(row[i]) for row in workloads if row[i]})
                for i in columns
            ]
    raise SystemExit("docs/performance.md has no table with two Speed-up columns")


def text(x: float, y: float, words: str, style: str = "") -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" {style}>{escape(words)}</text>'


def draw(all_series: list[Series]) -> str:
    def mean_for(name: str) -> float:
        return statistics.geometric_mean(
            s.speed_ups[name] for s in all_series if name in s.speed_ups
        )

    names = sorted(all_series[0].speed_ups, key=mean_for, reverse=True)
    step = (RIGHT - LEFT) / len(names)

    # The scale is logarithmic, so that twice as fast and half as fast are equally far from a tie.
    values = [math.log2(value) for series in all_series for value in series.speed_ups.values()]
    low, high = min(-0.5, min(values) - 0.1), math.ceil(max(values))

    def height_of(speed_up: float) -> float:
        return BOTTOM - (math.log2(speed_up) - low) / (high - low) * (BOTTOM - TOP)

    title = "Speed-up over the best peer for each workload"
    marks = [text(LEFT, 26, title, 'font-size="16" font-weight="bold"')]
    for power in range(math.ceil(low), high + 1):
        y = height_of(2**power)
        marks.append(f'<path d="M{LEFT} {y:.1f}H{RIGHT}" stroke="{FAINT if power else INK}"/>')
        marks.append(text(LEFT - 6, y + 4, f"{2**power:g}×", 'text-anchor="end"'))
    marks.append(text(LEFT + 4, height_of(1) + 15, "as fast as the best peer"))

    for place, name in enumerate(names):
        x, y = LEFT + (place + 0.5) * step + 3, BOTTOM + 4
        turned = f'text-anchor="end" font-size="11" transform="rotate(-60 {x:.1f} {y})"'
        marks.append(text(x, y, name, turned))

    for number, (series, colour) in enumerate(zip(all_series, COLOURS, strict=True)):
        mean, key = statistics.geometric_mean(series.speed_ups.values()), LEFT + 240 * number
        marks.append(f'<rect x="{key}" y="41" width="11" height="11" fill="{colour}"/>')
        marks.append(text(key + 16, 51, f"{series.device}: geometric mean {mean:.1f}×"))
        for name, speed_up in series.speed_ups.items():
            # A bar grows from the tie, and even a tie is thick enough to see.
            x = LEFT + (names.index(name) + 0.12 + 0.38 * number) * step
            top, bottom = sorted((height_of(speed_up), height_of(1)))
            marks.append(
                f'<rect x="{x:.1f}" y="{top - 1:.1f}" width="{0.38 * step:.1f}" '
                f'height="{bottom - top + 2:.1f}" fill="{colour}"/>'
            )

    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {HEIGHT}" role="img" '
            f'font-family="sans-serif" font-size="12" fill="{INK}">',
            f"<title>{title}</title>",
            '<rect width="100%" height="100%" rx="6" fill="white"/>',  # readable on a dark page too
            *marks,
            "</svg>\n",
        ]
    )


if __name__ == "__main__":
    (DOCS / "speed.svg").write_text(draw(read_table((DOCS / "performance.md").read_text())))
