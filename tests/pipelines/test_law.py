"""Any sequence of runs gives the facts of one fresh run over the last good capture of each page not retracted."""

import random

import pytest

from pipelines.stages import batching, regrouping, settling

TEXTS = [
    "Norvale makes drones.",
    "NVR makes drones. Norvale is based in Tartu.",
    "Norvale Robotics is based in Riga. It employs 90 people.",
    "Brimlow Labs makes sensors. Kestrel Capital bought Norvale.",
    "Kestrel Capital is based in Oslo.",
]
LISTS = ["name,aliases\nNorvale Robotics,Norvale|NVR\nBrimlow Labs,\n", "Norvale\nKestrel Capital\n"]
NIGHTS = 4


@pytest.mark.parametrize("seed", range(2))
def test_the_law(project, warc, monkeypatch, seed):
    monkeypatch.setattr(batching, "FILE_WEIGHT", 3000)
    monkeypatch.setattr(regrouping, "BUCKET_ROWS", 25)
    monkeypatch.setattr(settling, "PACKED_BYTES", 20_000)
    chance = random.Random(seed)
    days = chance.sample(range(1000), 1000)  # Captures arrive in no order.
    history, facts = [], set()
    for night in range(NIGHTS):
        records = chance.sample(history, min(4, len(history)))
        for _ in range(25):
            status = chance.choice([200] * 6 + [404, 410, 429, 503])
            text = chance.choice([*TEXTS, ""]) if status == 200 else ""
            records.append((f"https://site{chance.randrange(20)}.example/", days.pop(), status, text))
        history += records
        if night == 0 or chance.random() < 0.25:
            project.write("subjects.csv", chance.choice(LISTS))
        project.run(input=project.write(f"night{night}.warc", warc(records)))

        changes = {(row["change"], row["fact_id"]) for row in project.rows("changes")}
        before, facts = facts, set(project.column("facts", "fact_id"))
        assert changes == {("added", fact) for fact in facts - before} | {
            ("retracted", fact) for fact in before - facts
        }

    decisive = sorted((record for record in history if record[3] or record[2] in (404, 410)), key=lambda r: r[1])
    last = {record[0]: record for record in decisive}.values()
    fresh = project.beside()
    fresh.run(input=project.write("last.warc", warc(record for record in last if record[3])))
    assert facts
    assert project.graph() == fresh.graph()
    assert project.column("documents", "url") == sorted({record[0] for record in history})
