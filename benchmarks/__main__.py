"""Run the benchmarks, and print a Markdown table for each area."""

import argparse
import pkgutil
from collections import defaultdict
from importlib import import_module
from pathlib import Path
from statistics import geometric_mean

import dsepnb as ds
from benchmarks.harness import Race, Reading, run

FOLDER = Path(__file__).resolve().parent
PAGE, RESULTS = FOLDER.parent / "docs" / "benchmarks.md", "<!-- written by --write -->"
SUPPORT = {"__main__", "harness", "inputs"}
AREAS = [name for _, name, _ in pkgutil.iter_modules([str(FOLDER)]) if name not in SUPPORT]
HEADER = """| Feature | Workload | dsepnb | Peak | Peers | Times the fastest |
|---|---|--:|--:|---|--:|"""


def duration(seconds: float) -> str:
    scale, unit = (1, "s") if seconds >= 1 else (1e3, "ms") if seconds >= 1e-3 else (1e6, "µs")
    return f"{float(f'{seconds * scale:.3g}'):g} {unit}"


def times(ratio: float) -> str:
    """A ratio, in bold if it misses the target of 2."""
    text = f"{ratio:,.1f}" if ratio >= 0.1 else f"{ratio:.1g}"
    return f"**{text}**" if ratio < 2 else text


def row(reading: Reading) -> str:
    peers = ", ".join(f"{name} {duration(seconds)}" for name, seconds in reading.peers.items())
    peak = "" if reading.peak is None else f"{reading.peak / 1e6:.1f} MB"
    ratio = times(reading.ratio()) if peers else ""
    cells = reading.feature, reading.workload, duration(reading.ours), peak, peers, ratio
    return f"| {' | '.join(cells)} |"


def by_feature(readings: list[Reading]) -> str:
    """Each feature's ratios to the fastest peer, over the workloads that have one."""
    ratios = defaultdict(list)
    for reading in filter(lambda reading: reading.peers, readings):
        ratios[reading.feature].append(reading.ratio())
    lines = ["| Feature | Workloads | Geometric mean | Worst |", "|---|--:|--:|--:|"]
    for feature, each in ratios.items():
        figures = f"{len(each)} | {times(geometric_mean(each))} | {times(min(each))}"
        lines.append(f"| {feature} | {figures} |")
    return "\n".join(lines) if ratios else ""


def run_area(area: str, only: str) -> str:
    """Print the area's rows as they come, and return its section of the page."""
    module, readings = import_module(f"benchmarks.{area}"), []
    heading = f"### {area.capitalize()}\n\n{module.__doc__.strip()}"
    print(f"\n{heading}\n\n{HEADER}")
    for entry in module.races():
        if only in f"{entry.feature} {entry.workload}":
            readings.append(run(entry) if isinstance(entry, Race) else entry)
            print(row(readings[-1]), flush=True)
    summary = by_feature(readings)
    if hasattr(module, "summary") and not only:
        summary += f"\n\n{module.summary(readings)}"
    print(f"\n{summary}")
    table = "\n".join([HEADER, *map(row, readings)])
    folded = f"<details><summary>Every workload</summary>\n\n{table}\n\n</details>"
    return f"{heading}\n\n{summary}\n\n{folded}" if summary else f"{heading}\n\n{table}"


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("areas", nargs="*", help=f"any of {', '.join(AREAS)}; default: all")
    parser.add_argument("--only", default="", help="text that the feature or workload must hold")
    parser.add_argument("--write", action="store_true", help=f"put the results in {PAGE.name}")
    arguments = parser.parse_args()
    if unknown := sorted(set(arguments.areas) - set(AREAS)):
        parser.error(f"there is no area {unknown[0]}")
    if arguments.write and arguments.only:
        parser.error("--write needs whole areas")
    ds.d_separated_many(ds.Graph([(0, 1)]), [(0, 1, [])])  # loads numba, so small calls use it too
    for area in arguments.areas or AREAS:
        section = run_area(area, arguments.only)
        if arguments.write:
            record(section)


def record(section: str) -> None:
    """Put one area's section on the page, in place of its old one."""
    text, _, results = PAGE.read_text(encoding="utf-8").partition(RESULTS)
    parts = [*results.split("\n### ")[1:], section.removeprefix("### ")]
    sections = {part.splitlines()[0]: f"### {part.strip()}" for part in parts}
    PAGE.write_text("\n\n".join([text + RESULTS, *sections.values()]) + "\n", encoding="utf-8")


main()
