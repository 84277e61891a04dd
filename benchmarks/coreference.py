"""Draws coreference links from a run, to be read and judged, and says what coreference adds in facts.

coreference.py pages DATA WORK      runs the real pages, with the names that open their sentences as subjects
coreference.py passages DATA WORK   runs Wikipedia passages, with their titles as subjects
coreference.py draw OUTPUT          draws from any output; the two runs above publish to WORK/output
"""

import argparse
import csv
import gzip
import json
import random
from collections import Counter, defaultdict
from itertools import islice
from pathlib import Path
from zlib import crc32

import pyarrow.compute as pc
import regex

from pipelines import cli
from pipelines.store import Table, open_snapshot

LANGUAGES = ("en", "zh", "es", "pt", "de")
ARTICLES_A_LANGUAGE = 160
PASSAGES_AN_ARTICLE = 2
CONTEXT = 420
OPENING_NAME = regex.compile(
    r"(?m)(?<=^|[.!?] |。)(\p{Lu}[\w&-]+(?: \p{Lu}[\w&-]+){0,2}(?= \p{Ll}| \()"
    r"|\p{Han}[\p{Han}·]{1,7}?(?=表示|认为|指出|强调|说|是|称|（|，))"
)
FULL_NAME = regex.compile(r"(?<!\p{Lu}\w* )\b\p{Lu}\p{Ll}+ \p{Lu}\w+\b(?! \p{Lu})")
NO_NAME = regex.compile(r"[他她它我你这那其该此的了不就也但而因所如同目前年月日时后然于在据]|\b(?:Sie|Mr|Dr)\b|-$")


def run(inputs: list[Path], output: Path, subjects: dict[str, list[str]]) -> None:
    with output.with_name("subjects.csv").open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([("name", "aliases"), *((n, "|".join(a)) for n, a in sorted(subjects.items()))])
    arguments = ["run", "--output", output, "--subjects", file.name, "--input", *inputs]
    assert cli.main(list(map(str, arguments))) == 0


def opening_names(output: Path) -> dict[str, list[str]]:
    """Names that open a sentence. Where a full name's last word does, it becomes an alias."""
    pages = open_snapshot(output).read(Table.DOCUMENTS, ["text"], pc.field("language").isin(LANGUAGES))
    texts = pages["text"].drop_null().to_pylist()
    lower = Counter(word for text in texts for word in regex.findall(r"\b\p{Ll}+\b", text))
    subjects: dict[str, list[str]] = {}
    for text in sorted(texts):
        full = {
            name.rpartition(" ")[2]: name
            for name in reversed(FULL_NAME.findall(text))
            if not lower[name.split()[0].lower()]
        }
        for name in OPENING_NAME.findall(text):
            is_word = lower[name.split()[0].lower()] > (20 if " " in name else 1)
            if not is_word and not NO_NAME.search(name) and (" " in name or text.count(name) > 1):
                is_short = name in full
                subjects.setdefault(full[name] if is_short else name, []).extend([name] * is_short)
    taken = {alias for aliases in subjects.values() for alias in aliases}
    return {name: sorted(set(aliases)) for name, aliases in subjects.items() if name not in taken}


def run_pages(args: argparse.Namespace) -> None:
    """The first run, with a subject that no page names, only stores the texts."""
    inputs, output = [args.data / "pages/**/*.html*"], args.work / "output"
    if not (output / "commits").exists():
        args.work.mkdir(parents=True, exist_ok=True)
        run(inputs, output, {"Zzqxy": []})
    run(inputs, output, opening_names(output))


def run_passages(args: argparse.Namespace) -> None:
    args.work.mkdir(parents=True, exist_ok=True)
    titles = {}
    with (args.work / "passages.jsonl").open("w", encoding="utf-8") as documents:
        for language in LANGUAGES:
            articles = defaultdict(list)
            with gzip.open(args.data / f"text/{language}.jsonl.gz", "rt", encoding="utf-8") as file:
                for row in map(json.loads, file):
                    articles[regex.sub(r"\s*[(（].*", "", row["title"].replace("_", " "))].append(row["text"])
            for title in islice(sorted(filter(None, articles), key=lambda t: crc32(t.encode())), ARTICLES_A_LANGUAGE):
                titles[title] = []
                text = "\n\n".join(articles[title][:PASSAGES_AN_ARTICLE])
                print(json.dumps({"url": f"https://{language}.example/{len(titles)}", "text": text}), file=documents)
    run([args.work / "passages.jsonl"], args.work / "output", titles)


def draw(args: argparse.Namespace) -> None:
    """A link is one phrase of one sentence, however many facts it has. The halves are split by the page's file name."""
    snapshot = open_snapshot(args.output)
    pages = {row["url"]: row for row in snapshot.read(Table.DOCUMENTS, ["url", "text", "language"]).to_pylist()}
    evidence = snapshot.read(Table.EVIDENCE).to_pylist()
    if args.half:
        evidence = [r for r in evidence if crc32(r["url"].rpartition("/")[2].encode()) % 2 == (args.half == "report")]
    links = {(row["url"], row["sentence_start"]): row for row in evidence if row["link"] == "coreference"}
    named = {row["fact_id"] for row in evidence if row["link"] != "coreference" or row["object_id"]}
    added = {row["fact_id"] for row in evidence} - named
    chosen = random.Random(0).sample(sorted(links), min(args.count, len(links)))
    for number, (url, start) in enumerate(sorted(chosen), 1):
        row, page = links[url, start], pages[url]
        sentence = row["sentence"]
        first, last = (row["subject_spans"] or [{"start": 0, "end": 0}])[0].values()
        before = page["text"][max(0, start - CONTEXT // (3 if page["language"] == "zh" else 1)) : start]
        marked = f"{before}{sentence[:first]}[[{sentence[first:last]} = {row['subject_id']}]]{sentence[last:]}"
        print(f"{number}. ({page['language']}) {cli.one_line(marked.replace(chr(10), ' ¶ '))}\n")
    print(f"{len(links)} links: {dict(Counter(pages[url]['language'] for url, _ in links).most_common())}")
    print(f"{len(added)} facts added to {len(named)} ({len(added) / max(1, len(named)):.1%})")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    commands = parser.add_subparsers(required=True)
    for name, action in (("pages", run_pages), ("passages", run_passages)):
        command = commands.add_parser(name)
        command.add_argument("data", type=Path)
        command.add_argument("work", type=Path)
        command.set_defaults(action=action)
    command = commands.add_parser("draw")
    command.add_argument("output", type=Path)
    command.add_argument("--half", choices=("tune", "report"))
    command.add_argument("--count", type=int, default=100)
    command.set_defaults(action=draw)
    args = parser.parse_args()
    args.action(args)


if __name__ == "__main__":
    main()
