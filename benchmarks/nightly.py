"""What `soie run` costs: over the real pages, and fresh against a night on which one page in a hundred changed.

python benchmarks/nightly.py --data DIR [--pages 10000] [--real] [--subjects FILE]

Memory is the peak of the resident sizes of all the run's processes added up, sampled from /proc, so Linux only.
"""

import argparse
import gzip
import html
import json
import resource
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from itertools import cycle, islice
from pathlib import Path

SOIE = Path(sys.executable).with_name("soie")
MENU = "".join(f'<li><a href="/section/{number}">Section {number}</a></li>' for number in range(40))


def resident(pid: int) -> int:
    with suppress(OSError):
        own = int(Path(f"/proc/{pid}/statm").read_text().split()[1]) * resource.getpagesize()
        children = (
            child for task in Path(f"/proc/{pid}/task").glob("*/children") for child in task.read_text().split()
        )
        return own + sum(resident(int(child)) for child in children)
    return 0


def measure(label: str, *arguments: object) -> tuple[float, float]:
    """Wall and CPU seconds."""
    started, used, peak = time.monotonic(), sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]), 0
    with subprocess.Popen([SOIE, "run", *map(str, arguments)]) as process:
        while process.poll() is None:
            peak = max(peak, resident(process.pid))
            time.sleep(0.1)
    if process.returncode:
        sys.exit(f"{label} failed")
    wall, cpu = time.monotonic() - started, sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - used
    print(f"{label}: {wall:.1f} s, {cpu:.1f} s of CPU, {peak / 2**20:,.0f} MB\n", flush=True)
    return wall, cpu


def write_page(path: Path, title: str, text: str) -> None:
    body = f"<nav><ul>{MENU}</ul></nav><article><h1>{html.escape(title)}</h1><p>{html.escape(text)}</p></article>"
    path.write_text(f'<!doctype html><html lang="en"><meta charset="utf-8"><body>{body}</body></html>')


def nights(data: Path, count: int, folder: Path, options: list[object]) -> None:
    with gzip.open(data / "text/en.jsonl.gz") as lines:
        passages = list(islice(cycle(map(json.loads, lines)), count + count // 100))
    pages = folder / "pages"
    pages.mkdir()
    for number, passage in enumerate(passages[:count]):
        write_page(pages / f"{number}.html", passage["title"], passage["text"])
    fresh = measure(f"{count:,} pages, fresh", "--input", pages, *options)
    for number, passage in enumerate(passages[count:]):
        write_page(pages / f"{number * 100}.html", passage["title"], passage["text"])
    night = measure("1% changed", "--input", pages, *options)
    print(f"The night took {night[0] / fresh[0]:.1%} of the fresh run's time and {night[1] / fresh[1]:.1%} of its CPU.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--pages", type=int, default=10_000)
    parser.add_argument("--real", action="store_true", help="run over the real pages instead")
    parser.add_argument("--subjects", type=Path)
    parser.add_argument("--keep", type=Path, help="a new folder to leave the pages and the output in")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = args.keep or Path(scratch)
        folder.mkdir(exist_ok=True)
        options = ["--output", folder / "output", *(["--subjects", args.subjects] if args.subjects else [])]
        if args.real:
            measure("real pages", "--input", args.data / "pages/**/*.html.gz", *options)
        else:
            nights(args.data, args.pages, folder, options)


if __name__ == "__main__":
    main()
