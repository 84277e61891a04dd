import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from pipelines.cli import main
from pipelines.store import publish_tables
from tests.pipelines.labelled import publish
from tests.pipelines.nights import HOSTILE, NIGHT_ONE, NIGHT_TWO

FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


@pytest.fixture(scope="module")
def tab():
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("chromium is not on PATH")
    is_root = hasattr(os, "geteuid") and os.geteuid() == 0  # As root, Chromium starts only without its sandbox.
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=FLAGS, chromium_sandbox=not is_root)
        yield browser.new_page()
        browser.close()


@pytest.fixture
def report(tab, tmp_path):
    """Opens the report of `tmp_path`. No script may fail, no dialog open, and nothing else be loaded."""
    faults = []
    address = (tmp_path / "report.html").as_uri()
    listeners = {
        "pageerror": lambda error: faults.append(error),
        "dialog": lambda dialog: (faults.append(dialog.message), dialog.dismiss()),
        "console": lambda message: faults.append(message.text),
        "request": lambda request: request.url == address or faults.append(request.url),
    }

    def show(*options):
        assert main(["report", str(tmp_path), *options]) == 0
        tab.goto(address)
        return tab

    for event, listener in listeners.items():
        tab.on(event, listener)
    yield show
    for event, listener in listeners.items():
        tab.remove_listener(event, listener)
    assert not faults


def choose(page, query, title):
    page.fill("#search", query)
    page.press("#search", "Enter")
    expect(page.locator("#title")).to_have_text(title)


def claims(page, within="#facts"):
    return page.locator(f"{within} .claim > p").all_text_contents()


def test_a_subject_by_its_alias_with_ranked_highlighted_and_linked_facts(report, tmp_path):
    publish(tmp_path, NIGHT_TWO)
    page = report()
    choose(page, "nvr", "Norvale Robotics")
    best = page.locator("#facts .fact").first
    expect(best).to_contain_text("Norvale → makes → drones2 sources · 2 statements")
    assert best.locator("blockquote").first.locator("mark").all_text_contents() == ["Norvale", "makes", "drones"]
    assert best.locator("cite a").first.get_attribute("href") == "https://a.example/about"
    best.locator("summary").click()
    expect(best.get_by_text("f.example")).to_be_visible()


def test_filters_apply_to_the_list_and_the_picture(report, tmp_path):
    publish(tmp_path, NIGHT_ONE)
    page = report()
    choose(page, "Q1", "Norvale Robotics")
    assert page.locator("svg .edge").count() == len(claims(page)) == 7
    page.get_by_label("asserted").uncheck()
    assert claims(page) == ["negatedNorvale → did not acquire → Brimlow Labs"]
    assert page.locator("svg .edge text").all_text_contents() == ["[negated] did not acquire"]
    page.locator("svg a", has_text="Brimlow Labs").click()
    expect(page.locator("#title")).to_have_text("Brimlow Labs")
    page.get_by_label("asserted").check()
    page.fill("#words", "oslo JOINED")
    assert claims(page) == ["Brimlow Labs → joined → Oslo Fair"]
    page.fill("#confidence", "0.95")
    assert claims(page) == []


def test_changes_and_funnel(report, tmp_path):
    publish(tmp_path, NIGHT_ONE)
    publish(tmp_path, NIGHT_TWO)
    page = report()
    page.click("#changes-tab")
    expect(page.locator("#retracted")).to_contain_text("Norvale → is based in → Tartu")
    assert sorted(claims(page, "#added")) == ["newNorvale → is based in → Riga", "reportednewNVR → owns → Brimlow Labs"]
    page.click("#funnel-tab")
    expect(page.locator("#funnel tr").first).to_have_text("pages5")


def test_text_stays_text_and_spans_count_code_points(report, tmp_path):
    closing = "</script><!--<img src=x onerror=alert(3)> $data"
    extra = (f"🚁 Brimlow Labs wrote {closing}", f"Brimlow Labs | wrote | {closing}")
    publish(tmp_path, NIGHT_ONE | {"https://g.example/\"onclick='x": extra})
    page = report()
    choose(page, "brim", "Brimlow Labs")
    assert {HOSTILE, closing} <= set(page.locator("mark.object").all_text_contents())
    assert page.locator("img, a[href^='javascript'], [onclick]").count() == 0


def test_no_facts_and_forgotten_ones(report, tmp_path):
    forgotten = {"change": "retracted", "fact_id": "1", "kind": "relation", "status": "asserted"}
    publish_tables(tmp_path, {"changes": [forgotten]})
    page = report()
    expect(page.locator("#facts")).to_contain_text("0 facts")
    page.click("#changes-tab")
    expect(page.locator("#retracted")).to_contain_text("removed by soie forget")


def test_a_long_report_draws_a_page_at_a_time_and_says_what_it_leaves_out(report, tmp_path):
    fact = {"kind": "relation", "predicate": "has", "status": "asserted", "unresolved": False, "confidence": 0.5}
    rows = [
        fact | {"fact_id": str(n), "subject": f"S{n % 400}", "object": f"O{n}", "source_count": n, "evidence_count": n}
        for n in range(1, 3001)
    ]
    publish_tables(tmp_path, {"facts": rows})
    page = report("--limit", "2000")
    expect(page.locator("#subtitle")).to_contain_text("2,000 of 3,000 facts")
    assert (len(claims(page)), claims(page)[0]) == (50, "S200 → has → O3000")
    page.get_by_text("Show more").click()
    assert len(claims(page)) == 100
    choose(page, "s39", "S39")
