import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from crawl.records import CrawlError, Reason, Target
from crawl.settings import CrawlSettings
from crawl.urls import canonical, redact, shard_of, target_of


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        (" HTTP://Example.COM.:80 ", "http://example.com/"),
        ("https://example.com:443/a/./b/../c#top", "https://example.com/a/c"),
        ("https://example.com:80/A", "https://example.com:80/A"),
        ("http://example.com/%7euser/%2f%c3%a9", "http://example.com/~user/%2F%C3%A9"),
        ("http://bücher.example/é f", "http://xn--bcher-kva.example/%C3%A9%20f"),
        ("http://example.com/100%/a%20b", "http://example.com/100%25/a%20b"),
        ("http://example.com/?b=2&utm_source=x&a=1&fbclid=y", "http://example.com/?b=2&a=1"),
        ("http://example.com/?utm_medium=feed", "http://example.com/"),
        ("http://ann:secret@[2001:DB8::1]:8080/", "http://[2001:db8::1]:8080/"),
    ],
)
def test_canonical_form(written, expected):
    assert canonical(written) == expected


@pytest.mark.parametrize("url", ["example.com", "ftp://example.com/", "http://", "http://a b/", "http://a:99999/"])
def test_malformed_url_is_a_miss(url):
    assert target_of(url).reason is Reason.BAD_URL


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.text("ab/.%2eEfF?&=#é @:\\[]", max_size=20), st.sampled_from(["http://", "http://example.com/"]))
def test_canonical_form_is_stable(rest, start):
    target = target_of(start + rest)
    if isinstance(target, Target):
        assert canonical(target.url) == target.url
    else:
        assert target.reason is Reason.BAD_URL


@pytest.mark.parametrize(
    "url",
    [
        "http://ann:secret@example.com/",
        "http://ann:p@secret@example.com/",
        "http://ann:p/secret@example.com/",
        "http://ann:secret#1@example.com/",
        "ftp://ann:secret@example.com/",
        "ann:secret@example.com/",
        "http://secret@example.com:port/",
    ],
)
def test_credentials_are_not_shown(url):
    assert "secret" not in repr(target_of(url)) + redact(url)


def test_an_at_sign_in_a_path_is_no_credential():
    assert redact("http://example.com:8080/@ann") == "http://example.com:8080/@ann"


def test_a_site_has_one_shard():
    urls = ["http://example.com/a", "https://www.example.com/b", "https://example.com:8443/"]
    assert len({shard_of(Target(url), 1000) for url in urls}) == 1


@pytest.mark.parametrize("change", [{"delay": -1}, {"timeout": 0}, {"user_agent": "bot\r\nX: 1"}])
def test_bad_setting_is_named(change):
    with pytest.raises(CrawlError, match=next(iter(change))):
        CrawlSettings(**change)
