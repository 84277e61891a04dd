import csv
import gzip
import io
import json
import zipfile
from xml.sax.saxutils import escape

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from crawl.records import CrawlError
from crawl.subjects import Subject, read_subjects

ROWS = [
    ["id", "name", "aliases", "context", "exclude"],
    ["1", "Norvale Robotics", "Norvale|NVR", "", ""],
    ["2", "Tern, Inc.", "", "bicycle|folding frame", "seabird"],
    ["3", "Café 诺维尔", "", "", ""],
]
SUBJECTS = [
    Subject("1", "Norvale Robotics", ("Norvale", "NVR")),
    Subject("2", "Tern, Inc.", (), ("bicycle", "folding frame"), ("seabird",)),
    Subject("3", "Café 诺维尔"),
]


def read(data, name="subjects.csv"):
    return read_subjects(io.BytesIO(data.encode() if isinstance(data, str) else data), name)


def table(rows=ROWS, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


def workbook(*sheets):
    def cell(value):
        return f"<c><v>{value}</v></c>" if value.isdigit() else f'<c t="inlineStr"><is><t>{escape(value)}</t></is></c>'

    kind = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
    listed = "".join(f'<sheet name="S{n}" sheetId="{n + 1}" r:id="r{n}"/>' for n in range(len(sheets)))
    links = "".join(f'<Relationship Id="r{n}" Type="{kind}/worksheet" Target="worksheets/{n}.xml"/>' for n in range(9))
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as book:
        main = f'<Relationship Id="r" Type="{kind}/officeDocument" Target="xl/workbook.xml"/>'
        book.writestr("_rels/.rels", f"<Relationships>{main}</Relationships>")
        book.writestr("xl/workbook.xml", f'<workbook xmlns:r="{kind}"><sheets>{listed}</sheets></workbook>')
        book.writestr("xl/_rels/workbook.xml.rels", f"<Relationships>{links}</Relationships>")
        for number, rows in enumerate(sheets):
            body = "".join(f"<row>{''.join(map(cell, row))}</row>" for row in rows)
            book.writestr(f"xl/worksheets/{number}.xml", f"<worksheet><sheetData>{body}</sheetData></worksheet>")
    return data.getvalue()


FORMS = {
    "csv": table(),
    "semicolons": table(delimiter=";"),
    "tabs": table(delimiter="\t", lineterminator="\n"),
    "old line ends": table(lineterminator="\r"),
    "bom": table().encode("utf-8-sig"),
    "utf-16": table(delimiter="\t").encode("utf-16"),
    "gzip": gzip.compress(table().encode()),
    "header case": table([["ID", "Name", "Aliases (optional)", "CONTEXT", "Exclude"], *ROWS[1:]]),
    "padded": table([[f" {cell.replace('|', ' | ')}\u00a0" for cell in row] for row in ROWS]),
    "empty rows": table([[], ROWS[0], [""] * 5, *ROWS[1:], [], [" "]]),
    "title": "sep=;\nFirms, by name\n;;\n" + table(delimiter=";"),
    "other columns": table([["", *reversed(row), "note"] for row in ROWS]),
    "twice over": table() + table(),
    "jsonl": "\n\n".join(json.dumps(dict(zip(ROWS[0], row, strict=True))) for row in ROWS[1:]),
    "jsonl with lists": "\n".join(
        json.dumps(
            {"id": int(s.id), "Name": s.name, "aliases": s.aliases or None, "context": s.context, "exclude": s.exclude}
        )
        for s in SUBJECTS
    ),
    "xlsx": workbook(ROWS),
    "xlsx with a title and a cover": workbook([["Read me"]], [["Firms"], [], *ROWS]),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_clean_result(form):
    assert read(FORMS[form]) == SUBJECTS


@pytest.mark.parametrize(
    ("data", "name"),
    [
        ("Norvale\nTern, Inc.\n", "a.txt"),
        ("\ufeff# Firms\r\n\r\n  Norvale \r\nTern, Inc.\r\nNorvale", "a.txt"),
        ('Firms\nName\nNorvale\n"Tern, Inc."\n', "a.csv"),
        ('Norvale,,\n"Tern, Inc.",,\n', "a.csv"),
        (workbook([["Norvale"], ["Tern, Inc."]]), "a.xlsx"),
    ],
    ids=range(5),
)
def test_a_list_of_names(data, name):
    assert read(data, name) == [Subject("Norvale", "Norvale"), Subject("Tern, Inc.", "Tern, Inc.")]


def test_rows_of_one_subject_merge():
    assert read("id,name,alias\n1,Norvale,NVR\n1,Norvale,NR") == [Subject("1", "Norvale", ("NVR", "NR"))]


def test_namesakes_without_ids_stay_apart():
    assert [s.id for s in read("name,context\nTern,bicycle\nTern,flight")] == ["Tern (bicycle)", "Tern (flight)"]
    assert len({s.id for s in read("name,exclude\nTern,bicycle\nTern,flight")}) == 2


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        ("", "lists no subjects"),
        ("id,name\n", "lists no subjects"),
        ("id,firm\n1,Norvale", "none is headed 'name'"),
        (workbook([["1", "Norvale"]]), "none is headed 'name'"),
        ("id,name\n1,Norvale\n2,", "row 3: the name is empty"),
        ("id,name\n1,Norvale\n1,Tern", "row 3: the id '1' is given to both"),
        ("id,name\nTern,Norvale\n,Tern", "the id 'Tern' is given to both"),
        ("id,name\n1,Tern, Inc.", "row 2: more cells"),
        ('id,name\n1,"Norvale\n2,Tern\n', "row 2: a quotation mark"),
        ("Norvale\nCafé".encode("cp1252"), "row 2: this is not UTF-8"),
        ('{"name": "Norvale"}\n{"name"', "row 2: this is not JSONL"),
        ('{"firm": "Norvale"}', "row 1: there is no 'name'"),
        ("x" * 2000, "longer than"),
        (workbook(ROWS)[:200], "cannot be read"),
        (gzip.compress(b"Norvale")[:15], "cannot be read"),
    ],
    ids=range(15),
)
def test_a_bad_file_gives_its_cause(data, cause):
    with pytest.raises(CrawlError, match=rf"subjects\.csv.*{cause}"):
        read(data)


NAMES = st.text("aZ诺,;|\"' ", min_size=1).map(lambda name: " ".join(name.split())).filter(bool)


@settings(derandomize=True, deadline=None)
@given(st.lists(NAMES, min_size=1), st.sampled_from(",;\t"))
def test_any_name_survives_a_table(names, delimiter):
    rows = [["id", "name"], *enumerate(names)]
    assert [subject.name for subject in read(table(rows, delimiter=delimiter))] == names


@pytest.mark.parametrize(
    "data",
    [
        "sep=,\nNorvale\nTern\n",
        "Company Name\nNorvale\nTern\n",
        "Name:,Our list\n\nid,name\n,Norvale\n,Tern\n",
        "Name, id and more\nid;name\n-;Norvale\nN/A;Tern\n",
        workbook([["Name", "Our list"], [], ["id", "name"], ["", "Norvale"], ["", "Tern"]]),
    ],
    ids=range(5),
)
def test_no_heading_or_placeholder_is_taken_for_a_value(data):
    assert read(data) == [Subject("Norvale", "Norvale"), Subject("Tern", "Tern")]


def test_the_word_name_far_down_a_list_is_no_header():
    names = ["Brimlow", "Finch", "Ilse", "Kestrel", "Name", "Tern"]
    for data in ("\n".join(names), workbook([[name] for name in names])):
        assert [subject.name for subject in read(data)] == names
