"""Other projects' archives, sitemaps, feeds and robots.txt files."""

import re
from pathlib import Path

import pytest

from crawl.records import Page, Reason, Target
from crawl.robots import Robots

DATA = Path(__file__).parents[3] / "shared" / "data"
pytestmark = pytest.mark.skipif(not DATA.is_dir(), reason="the public samples in ../shared/data are absent")

STRINGS = r'((?:"(?:[^"\\]|\\.)*"\s*)+)'
SPEC_ENTRY = re.compile(rf"robotstxt:\s*{STRINGS}|testurl:\s*{STRINGS}useragent:\s*{STRINGS}expected_outcome:\s*(\w+)")
ENTRY = re.compile(rb'<(?:sit:)?(?:url|sitemap|item|entry)[ >]|^(?:\xef\xbb\xbf)?http(?!.*&amp;)|"id":', re.MULTILINE)


def samples(folder):
    return [path for path in sorted((DATA / folder).rglob("*.*")) if "LICENSE" not in path.name]


def unquoted(strings):
    return "".join(re.findall(r'"((?:[^"\\]|\\.)*)"', strings)).encode().decode("unicode_escape").encode("latin-1")


def test_googles_robots_suite_differs_only_where_the_manual_says():
    differences, cases = [], 0
    for path in samples("formats/robots/google-spec-test"):
        for text, url, agent, outcome in SPEC_ENTRY.findall(path.read_text()):
            if text:
                body = unquoted(text)
                continue
            cases, url, agent = cases + 1, unquoted(url).decode(), unquoted(agent).decode()
            if Robots.parse(body, agent).allows(url) != (outcome == "ALLOWED"):
                differences.append(agent if re.search(r"[\d ]", agent) else url.rpartition("/")[2])
    assert cases == 400
    assert sorted(differences) == ["AB42bot"] * 2 + ["Foo Bar", "baz"] + ["robots.txt"] * 4 + ["ツ"] * 2


@pytest.mark.parametrize(
    ("name", "agent", "allowed", "closed"),
    [
        ("rfc9309-example-simple-robots", "foobot", "/example/page.html", "/publications/"),
        ("rfc9309-example-simple-robots", "soie", "/publications/", "/a.gif"),
        ("rfc9309-example-longest-match-robots", "foobot", "/example/page/", "/example/page/disallowed.gif"),
        ("rfc9309-example-rule-group-merging", "ExampleBot", "/", "/baz"),
        ("crawl-delay-group-merging", "mybot", "/", "/private/"),
        ("robots-with-utf8-bom", "soie", "/", "/profile"),
        ("robots-with-utf16le-bom", "soie", "/", "/profile"),
        ("robots-with-utf16be-bom", "soie", "/", "/profile"),
        ("format-errors-robots", "bot", "/whitespace-before-colon", "/no-colon/"),
        ("precedence-of-rules", "testy", "/foo/bar", "/foo/baz"),
        ("merge-rules", "wget", "/foo/bar", "/tmp/bar"),
        ("malformed-path", "soie", "/wiki/", "/wiki/Wikipedia_talk:Mediation_Committee/"),
    ],
)
def test_crawler_commons_robots(name, agent, allowed, closed):
    robots = Robots.parse((DATA / f"formats/robots/crawler-commons/{name}.txt").read_bytes(), agent)
    assert robots.allows("http://example.com" + allowed)
    assert not robots.allows("http://example.com" + closed)


def test_sitemaps_and_feeds_give_a_target_for_each_entry(read_bytes):
    counts = {"xmlSitemap.gz": 5, "sitemap.txt.gz": 5, "sitemap.xml.gz": 84, "feed1.atom": 1}
    for path in samples("formats/sitemaps"):
        entries = counts.get(path.name) or len(ENTRY.findall(path.read_bytes()))
        assert [type(item) for item in read_bytes(path.read_bytes(), path.name)] == [Target] * entries, path.name


def test_every_archive_is_read_and_each_offset_finds_its_record(read_bytes):
    pages = 0
    for path in samples("warc"):
        data = path.read_bytes()
        items = read_bytes(data, path.name)
        assert not [item for item in items if getattr(item, "reason", None) in (Reason.PARSE_ERROR, Reason.TRUNCATED)]
        for page in (item for item in items if isinstance(item, Page)):
            assert read_bytes(data, path.name, (page.archive_offset, page.archive_offset + 1)) == [page]
            pages += 1
    assert pages == 119
