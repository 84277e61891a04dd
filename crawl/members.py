"""The separately compressed members of an archive, each with its offset in the file."""

import io
import zlib
from typing import IO, Any

import lz4.frame

GZIP, LZ4 = b"\x1f\x8b\x08", b"\x04\x22\x4d\x18"
BLOCK_BYTES = 2**15
SEARCH_BYTES = 2**20
DAMAGE = (EOFError, zlib.error, RuntimeError)
"""What reading a member that is cut short or corrupt raises. The last is lz4's."""


def compression_of(head: bytes) -> bytes | None:
    return next((magic for magic in (GZIP, LZ4) if head.startswith(magic)), None)


class Member(io.RawIOBase):
    """The content of the member at `offset`, or with no `magic`, the rest of a plain file.

    `pending` holds bytes from `offset` on that were already read, and the file stands just after them.
    """

    def __init__(self, file: IO[bytes], magic: bytes | None, offset: int, pending: bytes = b"") -> None:
        self.offset = offset
        self._file, self._magic, self._pending, self._position = file, magic, pending, 0
        self._codec: Any = lz4.frame.LZ4FrameDecompressor() if magic == LZ4 else zlib.decompressobj(wbits=31)

    def readable(self) -> bool:
        return True

    def tell(self) -> int:
        return self._position

    def readinto(self, buffer: Any) -> int:
        data = self._inflate(len(buffer)) if self._magic else self._file.read(len(buffer))
        buffer[: len(data)] = data
        self._position += len(data)
        return len(data)

    def following(self) -> "Member | None":
        """The next member, once this one is read to its end."""
        rest = self._magic and (self._codec.unused_data or self._file.read(BLOCK_BYTES))
        return Member(self._file, self._magic, self._file.tell() - len(rest), rest) if rest else None

    def _inflate(self, size: int) -> bytes:
        while not self._codec.eof:
            data = self._codec.decompress(self._pending, size)
            self._pending = getattr(self._codec, "unconsumed_tail", b"")
            if data or self._codec.eof:
                return data
            if not (block := self._file.read(BLOCK_BYTES)):
                raise EOFError
            self._pending += block
        return b""


def find_magic(file: IO[bytes], magic: bytes, start: int, end: int) -> int | None:
    """The first offset in a range at which a member might start."""
    for offset in range(start, end, SEARCH_BYTES):
        file.seek(offset)
        found = file.read(min(SEARCH_BYTES, end - offset) + len(magic) - 1).find(magic)
        if found >= 0:
            return offset + found
    return None
