"""Tables as people save them: CSV, TSV, JSONL, a spreadsheet, or one value a line."""

import csv
import gzip
import io
import json
import re
import zlib
from collections.abc import Iterator
from itertools import islice
from typing import BinaryIO

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook
from w3lib.encoding import html_to_unicode

from crawl.header import MAX_ROWS_ABOVE_HEADER, Header, Row, column_name
from crawl.plain import tidy
from crawl.records import CrawlError

MAX_FILE_BYTES = 512 * 2**20
DELIMITERS = "\t,;|"
GZIP_MARK = b"\x1f\x8b"
SPREADSHEET_MARKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


def read_rows(file: BinaryIO, name: str, columns: tuple[str, ...]) -> Iterator[Row]:
    """The number and the cells, in the order of `columns`, of each row that is not empty.

    Only the first column must be there, and a file with one value a line fills that one. The format is told from the
    content; `name` is the file's name.
    """
    header = Header(columns, name)
    try:
        data = file.read(MAX_FILE_BYTES + 1)
        if data.startswith(GZIP_MARK):
            data = gzip.GzipFile(fileobj=io.BytesIO(data)).read(MAX_FILE_BYTES + 1)
        if len(data) > MAX_FILE_BYTES:
            raise CrawlError(f"{name} is larger than {MAX_FILE_BYTES >> 20} MB")
        yield from _spreadsheet(data, header) if data.startswith(SPREADSHEET_MARKS) else _text(data, header)
    except (csv.Error, CalamineError, EOFError, gzip.BadGzipFile, zlib.error) as error:
        raise CrawlError(f"{name} cannot be read: {error}") from error


def _text(data: bytes, header: Header) -> Iterator[Row]:
    text = html_to_unicode("charset=utf-8", data)[1]
    if bad := re.search("[\ufffd\0]", text):
        number = text.count("\n", 0, bad.start()) + 1
        raise header.error(number, "this is not UTF-8 text; save the file as UTF-8 (in Excel, as 'CSV UTF-8')")
    if re.match(r"\s*(?:\[\s*)?\{", text) or re.search(r"(?i)\.(jsonl?|ndjson)(\.gz)?$", header.file_name):
        return _json_lines(text, header)
    text = re.sub(r'(?i)\A"?sep=."?(?=[\r\n])', "", text)
    top = list(islice(_lines(text), MAX_ROWS_ABOVE_HEADER))
    headers = {delimiter: header.find([_cells(line, delimiter) for line in top]) for delimiter in DELIMITERS}
    delimiter, (known, above) = max(headers.items(), key=lambda item: (item[1][0], -item[1][1]))
    if known:
        return header.table(_records(text, delimiter, above, header))
    known, above = header.find([[line] for line in top])
    skipped = above + 1 if known else 0
    if not skipped and _has_columns(top, header.file_name):
        raise header.missing()
    lines = islice(enumerate(map(_only_cell, _lines(text)), 1), skipped, None)
    return header.single((number, line) for number, line in lines if not line.startswith("# "))


def _cells(line: str, delimiter: str) -> list[str]:
    """No cells, if the delimiter does not divide the line."""
    cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
    return cells if len(cells) > 1 else []


def _lines(text: str) -> Iterator[str]:
    return (line.group() for line in re.finditer(r"[^\r\n]*(?:\r*\n|\r)|[^\r\n]+", text))


def _only_cell(line: str) -> str:
    """The value on a line of a list. Commas in it belong to it."""
    line = tidy(line).rstrip(",; ")
    return line[1:-1].replace('""', '"') if line[:1] == '"' and re.fullmatch(r'"(?:[^"]|"")*"', line) else line


def _has_columns(top: list[str], name: str) -> bool:
    """Whether most lines hold a separator. Outside a CSV file, "Varnik, Ilse" is one value."""
    separator = re.compile(r"[\t;|,]" if re.search(r"\.csv(\.gz)?$", name, re.IGNORECASE) else r"[\t;|]|,\S")
    lines = [re.sub(r'"[^"]*"', "x", line.strip()).rstrip(",;") for line in top if not line.startswith("# ")]
    return 2 * sum(bool(separator.search(line)) for line in lines) > sum(map(bool, lines))


def _records(text: str, delimiter: str, above: int, header: Header) -> Iterator[Row]:
    # A quotation mark that is never closed swallows the rest of the file, and this last line with it.
    lines = islice(_lines(text + "\n\0"), above, None)
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    number = above + 1
    for cells in reader:
        if cells and cells[-1].endswith("\n\0"):
            raise header.error(number, "a quotation mark is never closed")
        if cells != ["\0"]:
            yield number, cells
        number = above + reader.line_num + 1


def _spreadsheet(data: bytes, header: Header) -> Iterator[Row]:
    """The first sheet that has a header, or else the first one, if it is a single column."""
    book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    sheets = [
        sheet for name in book.sheet_names if (sheet := book.get_sheet_by_name(name, load_merged_cells=False)).height
    ]
    for sheet in sheets:
        known, above = header.find([cells for _, cells in islice(_sheet_rows(sheet), MAX_ROWS_ABOVE_HEADER)])
        if known:
            return header.table(islice(_sheet_rows(sheet), above, None))
    if sheets and sheets[0].width > 1:
        raise header.missing()
    return header.single((number, "".join(cells)) for sheet in sheets[:1] for number, cells in _sheet_rows(sheet))


def _sheet_rows(sheet: CalamineSheet) -> Iterator[Row]:
    return ((number, list(map(_cell, cells))) for number, cells in enumerate(sheet.iter_rows(), 1))


def _json_lines(text: str, header: Header) -> Iterator[Row]:
    for number, line in enumerate(_lines(text), 1):
        if line.strip():
            try:
                values = {column_name(key): _cell(value) for key, value in json.loads(line).items()}
            except (ValueError, AttributeError, RecursionError) as error:
                raise header.error(number, "this is not JSONL, which has one JSON object a line") from error
            if header.columns[0] not in values:
                raise header.error(number, f"there is no {header.columns[0]!r}")
            yield number, [values.get(column, "") for column in header.columns]


def _cell(value: object) -> str:
    if isinstance(value, list):
        return "|".join(map(_cell, value))
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return "" if value is None else str(value)
