import pytest

from crawl.records import Reason, Target

PAGE, MORE = "http://example.com/p?a=1&b=2", "http://example.com/more"
ESCAPED = PAGE.replace("&", "&amp;")
ATOM = 'xmlns="http://www.w3.org/2005/Atom"'


@pytest.mark.parametrize(
    "listing",
    [
        f"\ufeff\n<?xml version='1.0'?><urlset><url><loc>\n {ESCAPED} </loc></url></urlset>",
        f"<urlset><url><loc>{PAGE}</loc></url></urlset>",
        f"<s:urlset xmlns:s='s' xmlns='i'><s:url><loc>/</loc><s:loc><![CDATA[{PAGE}]]></s:loc></s:url></s:urlset>",
        f"<rss><channel><link>{MORE}</link><image><url>{MORE}</url></image><item><link>{PAGE}</link></item></channel></rss>",
        f"<rss><channel><item><title>a&nbsp;b</title><guid>{ESCAPED}</guid></item></channel></rss>",
        f"<r:RDF xmlns:r='r' xmlns='http://purl.org/rss/1.0/'><item><link>{ESCAPED}</link></item></r:RDF>",
        f"<feed {ATOM} xml:base='{MORE}'><entry><link rel='edit' href='e'/><link href='p?a=1&amp;b=2'/></entry></feed>",
        f'{{"version": "https://jsonfeed.org/version/1.1", "items": [{{"url": "{PAGE}"}}, {{"id": "2"}}]}}',
    ],
    ids=["sitemap", "bare ampersand", "prefixes", "RSS", "guid", "RSS 1.0", "Atom", "JSON Feed"],
)
def test_listing_gives_its_pages_alone(read_bytes, listing):
    assert read_bytes(listing.encode()) == [Target(PAGE)]


@pytest.mark.parametrize(
    "listing",
    [
        f"<sitemapindex><sitemap><loc>{MORE}</loc></sitemap></sitemapindex>",
        f"<feed {ATOM}><link rel='self' href='{ESCAPED}'/><link rel='next' href='{MORE}'/></feed>",
        f'{{"version": "https://jsonfeed.org/version/1.1", "items": [], "next_url": "{MORE}"}}',
    ],
)
def test_further_listing(read_bytes, listing):
    assert read_bytes(listing.encode()) == [Target(MORE, expand=True)]


def test_empty_sitemap(read_bytes):
    assert [miss.reason for miss in read_bytes(b"<urlset/>")] == [Reason.NO_RESULTS]


def test_sitemap_cut_short_gives_no_half_address(read_bytes):
    target, miss = read_bytes(f"<urlset><url><loc>{MORE}</loc></url><url><loc>http://example.co".encode())
    assert (target.url, miss.reason) == (MORE, Reason.TRUNCATED)


def test_entities_are_not_expanded(read_bytes, tmp_path):
    (tmp_path / "private").write_text("secret")
    doctype = f"<!DOCTYPE urlset [<!ENTITY e SYSTEM '{(tmp_path / 'private').as_uri()}'>]>"
    assert read_bytes(f"{doctype}<urlset><url><loc>{MORE}&e;</loc></url></urlset>".encode()) == [Target(MORE + "&e;")]


def test_open_tag_changes_no_address_and_is_reported(read_bytes):
    items = f"<item><link>{ESCAPED}</link><title>a<br></title></item>" * 2
    *targets, miss = read_bytes(f"<rss><channel>{items}</channel></rss>".encode())
    assert (targets, miss.reason) == ([Target(PAGE)] * 2, Reason.PARSE_ERROR)
