"""Time and memory to load a large subjects file, and the time to search a page with it."""

import argparse
import gzip
import json
import random
import resource
import tempfile
import time
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from crawl.mentions import SubjectIndex
from crawl.subjects import read_subjects

SYLLABLES = [consonant + vowel for consonant in "bcdfghklmnprstvz" for vowel in ("a", "e", "i", "o", "u", "ar", "en")]
KINDS = ("Labs", "Robotics", "Group", "Holdings", "University", "Bank")
PASSAGES_PER_PAGE = 8


def rows(count: int) -> Iterator[str]:
    """Each subject has an id, a name of three words and one alias; one in ten has context."""
    rng = random.Random(0)
    yield "id,name,aliases,context\n"
    for number in range(count):
        alias = " ".join("".join(rng.choices(SYLLABLES, k=length)).title() for length in (3, 2))
        yield f"Q{number},{alias} {rng.choice(KINDS)},{alias},{'' if number % 10 else 'drone|sensor'}\n"


def load_pages(data: Path) -> list[str]:
    pages = []
    for path in sorted((data / "text").glob("*.jsonl.gz")):
        with gzip.open(path, "rt", encoding="utf-8") as file:
            passages = [json.loads(line)["text"] for line in islice(file, 25 * PASSAGES_PER_PAGE)]
        pages += ["\n".join(passages[i : i + PASSAGES_PER_PAGE]) for i in range(0, len(passages), PASSAGES_PER_PAGE)]
    return pages


def measure(count: int, pages: list[str]) -> None:
    with tempfile.TemporaryFile() as file:
        file.writelines(row.encode() for row in rows(count))
        file.seek(0)
        start = time.process_time()
        index = SubjectIndex(read_subjects(file, "subjects.csv"))
        fingerprint = index.fingerprint
    loaded = time.process_time()
    mentions = sum(len(index.find(page)) for page in pages)
    page_ms = (time.process_time() - loaded) * 1000 / len(pages)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    print(
        f"{len(index):,} subjects ({fingerprint[:8]}): loaded in {loaded - start:.1f} s of CPU time, "
        f"peak {peak:.0f} MB; {page_ms:.2f} ms a page ({len(pages)} pages, {mentions} mentions)"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=Path("../shared/data"), help="the folder that holds text/")
    parser.add_argument("--subjects", type=int, default=1_000_000)
    args = parser.parse_args()
    pages = load_pages(args.data)
    for count in (1000, args.subjects):
        measure(count, pages)


if __name__ == "__main__":
    main()
