"""A subjects file as workers get it: a path to read, and one index of it in each process."""

import hashlib
import io
import threading
from dataclasses import dataclass, replace
from typing import Self

from crawl.mentions import SubjectIndex
from crawl.subjects import read_subjects
from pipelines.store import files
from soie.records import SoieError

_lock = threading.Lock()
_indexes: dict[str, SubjectIndex] = {}


@dataclass(frozen=True)
class SubjectList:
    path: str
    name: str
    digest: str

    @classmethod
    def at(cls, path: str) -> Self:
        try:
            return cls(files.absolute(path), path, _digest(files.read(files.absolute(path))))
        except OSError as error:
            raise SoieError(f"cannot read the subjects file {path}: {error.strerror or error}") from error

    def copied(self, path: str) -> Self:
        """The same list in a place that every worker can reach, and that nobody edits during the run."""
        files.write(path, self._content())
        return replace(self, path=path)

    def index(self) -> SubjectIndex:
        with _lock:
            if self.digest not in _indexes:
                _indexes.clear()
                _indexes[self.digest] = SubjectIndex(read_subjects(io.BytesIO(self._content()), self.name))
            return _indexes[self.digest]

    def _content(self) -> bytes:
        content = files.read(self.path)
        if _digest(content) != self.digest:
            raise SoieError(f"the subjects file {self.name} changed while it was being read")
        return content


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
