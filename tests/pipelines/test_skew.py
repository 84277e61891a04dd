"""One host and one subject have half of an archive's records. Every unit of work must stay a small share of it."""

import gzip
import json

from pipelines.stages import batching, carrying, reading, regrouping, tasks

PAGES = 320
SHARE = 0.15


def test_no_unit_of_work_holds_the_crawl_a_host_or_a_subject(project, warc, monkeypatch):
    others = [f"Firm{number} Labs" for number in range(PAGES // 2)]
    project.write("subjects.csv", "\n".join(["name", "Norvale", *others]))
    pages = [(f"https://big.example/{n}", f"Norvale acquired Firma{n}.") for n in range(PAGES // 2)]
    pages += [(f"https://small{n}.example/", f"{name} makes drones.") for n, name in enumerate(others)]
    archive = b"".join(gzip.compress(warc([(url, 1, 200, text)])) for url, text in pages)
    project.write("pages/crawl.warc.gz", archive)

    # The limits shrink with the crawl. Stages are copied as they run, so they report through a file.
    monkeypatch.setattr(reading, "TASK_BYTES", len(archive) // 16)
    monkeypatch.setattr(batching, "FILE_WEIGHT", batching.ROW_WEIGHT * PAGES // 16)
    monkeypatch.setattr(regrouping, "BUCKET_ROWS", PAGES // 16)
    log = project.write("units.jsonl", "")
    gather, read_file, carry = regrouping._gather, tasks.read_file, carrying.carry

    def noted(stage, size, unit):
        with log.open("a") as file:
            print(json.dumps([stage, size]), file=file)
        return unit

    def bucket(key, parts):
        sides = gather(key, parts)
        for side, rows in sides.items():
            noted(f"shuffled {side}", len(rows), rows)
        return sides

    monkeypatch.setattr(regrouping, "_gather", bucket)
    monkeypatch.setattr(tasks, "read_file", lambda *args: noted("read", len(items := list(read_file(*args))), items))
    monkeypatch.setattr(carrying, "carry", lambda *args: noted("extracted", len(items := list(carry(*args))), items))

    assert project.run().funnel["pages"] == PAGES
    assert max(project.column("subjects", "facts"), key=int) > PAGES // 3
    units = {}
    for stage, size in map(json.loads, log.read_text().splitlines()):
        units.setdefault(stage, []).append(size)
    assert {"read", "extracted", "shuffled attempts", "shuffled evidence", "shuffled documents"} <= set(units)
    assert {stage: max(sizes) for stage, sizes in units.items() if max(sizes) > SHARE * PAGES} == {}
