"""Runs of the real command, in this process, and views of what they publish."""

import json
from dataclasses import dataclass
from pathlib import Path

import pytest

from tests.crawl.conftest import site  # noqa: F401

SUBJECTS = "id,name,aliases\nN,Norvale Robotics,Norvale|NVR\nB,Brimlow Labs,\nI,Ilse Varnik,\n"
TIMES = ("first_seen", "last_seen")


@dataclass
class Project:
    """A folder with a subjects file, pages and an output."""

    folder: Path
    output: Path

    def write(self, name, content):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def documents(self, texts, name="pages/documents.jsonl"):
        return self.write(name, "".join(json.dumps({"url": url, "text": text}) + "\n" for url, text in texts.items()))

    def arguments(self, *options, input="pages", subjects="subjects.csv"):
        arguments = ["run", "--output", self.output, "--delay", 0, *options]
        arguments += ["--input", input if "://" in str(input) else self.folder / input] if input else []
        arguments += ["--subjects", self.folder / subjects] if subjects else []
        return list(map(str, arguments))

    def status(self, *options, **named):
        from pipelines.cli import main

        return main(self.arguments(*options, **named))

    def run(self, *options, **named):
        """The summary of a run that must succeed."""
        assert self.status(*options, **named) == 0
        return self.snapshot.commit.summary

    def forget(self, *options):
        from pipelines.cli import main

        return main(["forget", str(self.output), *map(str, options)])

    def beside(self, name="fresh"):
        return Project(self.folder, self.folder / name)

    @property
    def snapshot(self):
        from pipelines.store import open_snapshot

        return open_snapshot(self.output)

    def rows(self, table, without=()):
        rows = self.snapshot.read(table).to_pylist()
        return sorted(({key: value for key, value in row.items() if key not in without} for row in rows), key=repr)

    def column(self, table, name):
        return sorted(self.snapshot.read(table, [name])[name].to_pylist(), key=str)

    def by_url(self, name):
        return {row["url"]: row[name] for row in self.rows("documents")}

    def graph(self):
        """What two runs over the same pages must agree on."""
        return self.rows("facts", TIMES), self.rows("evidence"), self.rows("subjects")


@pytest.fixture
def project(tmp_path):
    made = Project(tmp_path, tmp_path / "output")
    made.write("subjects.csv", SUBJECTS)
    return made


@pytest.fixture(scope="session")
def warc():
    """Makes an archive of (url, day, status, text) records."""

    def record(url, day, status, text):
        body = f"<html><body><article><p>{text}</p></article></body></html>" if text else ""
        http = f"HTTP/1.1 {status} X\r\nContent-Type: text/html; charset=utf-8\r\n\r\n{body}".encode()
        head = (
            f"WARC/1.1\r\nWARC-Type: response\r\nWARC-Target-URI: {url}\r\nWARC-Date: {2000 + day}-01-01T00:00:00Z\r\n"
            f"Content-Type: application/http; msgtype=response\r\nContent-Length: {len(http)}\r\n\r\n"
        )
        return head.encode() + http + b"\r\n\r\n"

    return lambda records: b"".join(record(*fields) for fields in records)
