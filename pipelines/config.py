"""The settings of a run, from a TOML file and the command line."""

import difflib
import tomllib
from collections.abc import Mapping
from dataclasses import fields
from pathlib import Path
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct

from crawl.settings import CrawlSettings
from crawl.urls import is_remote
from pipelines.store import files
from pipelines.store.publishing import KEEP_SNAPSHOTS
from soie.records import SoieError

LISTS = ("input", "allow_host")
PATHS = ("subjects", "input", "output", "summary")
CRAWL_KEYS = tuple(field.name for field in fields(CrawlSettings) if field.name != "allow_hosts")

Positive = Annotated[int, Meta(ge=1)]


class Config(Struct, frozen=True, kw_only=True):
    """Each key is named as its option is. `beam` holds Beam's options."""

    output: Annotated[str, Meta(min_length=1)]
    input: tuple[Annotated[str, Meta(min_length=1)], ...] = ()
    subjects: str | None = None
    search: str | None = None
    model: str | None = None
    min_confidence: Annotated[float, Meta(ge=0, le=1)] | None = None
    accelerator: Annotated[str, Meta(min_length=1)] | None = None
    keep_snapshots: Positive = KEEP_SNAPSHOTS
    fetch_shards: Positive | None = None
    summary: str | None = None
    runner: str | None = None
    beam: dict[str, str | int | float | bool | list[str]] = {}
    crawl: CrawlSettings = CrawlSettings()


KEYS = (*(name for name in Config.__struct_fields__ if name != "crawl"), "allow_host", *CRAWL_KEYS)


def load_config(path: str | None, options: Mapping[str, Any]) -> Config:
    """An option that is given replaces the file's key."""
    values = (_read(path) if path else {}) | {key: options[key] for key in KEYS if options.get(key) is not None}
    if "output" not in values:
        raise SoieError("give --output, the folder for the tables")
    crawl = {key: values.pop(key) for key in CRAWL_KEYS if key in values}
    crawl["allow_hosts"] = values.get("allow_host", ())
    try:
        return msgspec.convert(values | {"crawl": crawl}, Config, strict=False)
    except msgspec.ValidationError as error:
        problem, _, key = str(error).partition(" - at `$.")
        raise SoieError(f"bad value for {key.removeprefix('crawl.').rstrip('`')}: {problem}") from error


def _read(path: str) -> dict[str, Any]:
    try:
        written = tomllib.loads(files.read(files.absolute(path)).decode("utf-8-sig"))
    except OSError as error:
        raise SoieError(f"cannot read the config file {path}: {error.strerror or error}") from error
    except ValueError as error:
        raise SoieError(f"{path} is not TOML in UTF-8: {error}") from error
    values = {key.lower().replace("-", "_"): value for key, value in written.items()}
    for key, value in values.items():
        if key not in KEYS:
            hint = "".join(f"; did you mean {near}?" for near in difflib.get_close_matches(key, KEYS, 1))
            raise SoieError(f"{path} has an unknown key {key}{hint}")
        if key in LISTS and isinstance(value, str):
            values[key] = [value]
    folder = files.absolute(path).rpartition("/")[0]
    is_folder = isinstance(model := values.get("model"), str) and ("/" in model or Path(folder, model).is_dir())
    paths = (*PATHS, "model") if is_folder else PATHS
    return {key: _beside(folder, value) if key in paths else value for key, value in values.items()}


def _beside(folder: str, value: Any) -> Any:
    """A relative path starts at the config file, since a scheduler's working folder is anyone's guess."""
    if isinstance(value, list):
        return [_beside(folder, item) for item in value]
    if not value or not isinstance(value, str) or is_remote(value) or not files.is_local(value):
        return value
    return value if Path(value).expanduser().is_absolute() else f"{folder}/{value}"
