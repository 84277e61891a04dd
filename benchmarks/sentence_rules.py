"""Sentence boundaries against pySBD's test cases."""

import argparse
import json
from pathlib import Path

from crawl.plain import unwrap
from crawl.sentences import split_sentences


def squeezed(sentences: list[str]) -> list[str]:
    return ["".join(sentence.split()) for sentence in sentences]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=Path("../shared/data"), help="the folder that holds formats/")
    parser.add_argument("--show", action="store_true", help="print each case that differs")
    args = parser.parse_args()
    for path in sorted((args.data / "formats" / "sentences").glob("*.json")):
        cases = json.loads(path.read_text(encoding="utf-8"))
        agreed = 0
        for case in cases:
            found = [sentence.text for sentence in split_sentences(unwrap(case["text"]), path.stem)]
            if squeezed(found) == squeezed(case["sentences"]):
                agreed += 1
            elif args.show:
                print(f"  {case['set']}\n    expected {case['sentences']}\n    found    {found}")
        print(f"{path.stem}: {agreed} of {len(cases)}")


if __name__ == "__main__":
    main()
