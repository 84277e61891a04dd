"""What the Flex Template runs. It takes the parameters of metadata.json and Beam's options, and never waits."""

import json
import sys
from argparse import ArgumentParser
from collections.abc import Sequence
from pathlib import Path

from pipelines.cli import main
from pipelines.config import LISTS

METADATA = Path(__file__).with_name("metadata.json")


def run_arguments(argv: Sequence[str]) -> list[str]:
    """Dataflow gives each parameter as one string: spaces separate a list's items, and an empty one is not set."""
    parser = ArgumentParser(allow_abbrev=False)
    for parameter in json.loads(METADATA.read_text())["parameters"]:
        parser.add_argument(f"--{parameter['name']}", default="")
    parameters, beam_flags = parser.parse_known_args(argv)
    options = [
        f"--{name.replace('_', '-')}={item}"
        for name, value in vars(parameters).items()
        for item in (value.split() if name in LISTS else [value.strip()])
        if item
    ]
    return ["run", *options, *beam_flags, "--sdk_location=container", "--no_wait_until_finish"]


if __name__ == "__main__":
    sys.exit(main(run_arguments(sys.argv[1:])))
