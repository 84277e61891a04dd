"""One written form for a URL, and the host that answers for it."""

import re
import string
import zlib
from urllib.parse import quote, unquote, urlsplit

from urllib3.util import parse_url

from crawl.records import Miss, Reason, Target

COMMON_CRAWL = "commoncrawl:"
MAX_URL_CHARS = 8192
DEFAULT_PORTS = {"http": 80, "https": 443}
UNRESERVED = frozenset(string.ascii_letters + string.digits + "-._~")
ESCAPE = re.compile(r"%([0-9A-Fa-f]{2})?")
HOST = re.compile(r"[a-z0-9_-]{1,63}(\.[a-z0-9_-]{1,63})*|\[[0-9a-f:.]+\]")
TRACKER = re.compile(r"(utm_\w+|gclid|dclid|fbclid|msclkid|yclid|igshid|mc_cid|mc_eid)=", re.IGNORECASE)
WEB_SCHEME = re.compile(r"https?://", re.IGNORECASE)
USERINFO = re.compile(r"(?<=://)[^/?#\n]*@")
# A password typed with a bare slash, question mark or hash: what follows the colon is no port.
BROKEN_USERINFO = re.compile(r"(?:(?<=://)|^)[^/?#:@\[\s]+:(?!\d*[/?#]|//)[^@\s]*@")


def is_web(value: str) -> bool:
    return bool(WEB_SCHEME.match(value.lstrip()))


def is_remote(value: str) -> bool:
    """Whether an input is asked of the web, as opposed to being a path or a glob."""
    return is_web(value) or value.startswith(COMMON_CRAWL)


def redact(text: str) -> str:
    """The text without the user names and passwords of its URLs."""
    return BROKEN_USERINFO.sub("", USERINFO.sub("", text))


def normalise(url: str) -> str:
    """RFC 3986, sections 6.2.2 and 6.2.3, less the credentials and the fragment. Raises ValueError."""
    if not is_web(url):
        raise ValueError("not an http or https URL")
    if len(url) > MAX_URL_CHARS:
        raise ValueError(f"longer than {MAX_URL_CHARS} characters")
    try:
        parts = parse_url(ESCAPE.sub(_normal_escape, url.strip()))
    except ValueError:
        raise ValueError("malformed host or port") from None
    host = (parts.host or "").removesuffix(".")
    if not HOST.fullmatch(host):
        raise ValueError("malformed host or port")
    port = "" if parts.port in (None, DEFAULT_PORTS[str(parts.scheme)]) else f":{parts.port}"
    return f"{parts.scheme}://{host}{port}{parts.path or '/'}{f'?{parts.query}' if parts.query else ''}"


def _normal_escape(match: re.Match[str]) -> str:
    if not match[1]:
        return "%25"
    char = chr(int(match[1], 16))
    return char if char in UNRESERVED else match[0].upper()


def canonical(url: str) -> str:
    """A page's identity: its normal form without click trackers. Raises ValueError."""
    base, _, query = normalise(url).partition("?")
    query = "&".join(pair for pair in query.split("&") if not TRACKER.match(pair))
    return f"{base}?{query}" if query else base


def identity(name: str) -> str:
    """The canonical form of a stored document's name, or the name itself where it is no web address."""
    try:
        return canonical(name)
    except ValueError:
        return redact(name.strip()[:MAX_URL_CHARS]).encode(errors="replace").decode()


def target_of(url: str, expand: bool = False) -> Target | Miss:
    """A URL as somebody wrote it, with its credentials set apart."""
    try:
        address = canonical(url)
    except ValueError as error:
        return Miss(identity(url), Reason.BAD_URL, str(error))
    userinfo = parse_url(url.strip()).auth if "@" in url else None
    user, _, password = (userinfo or "").partition(":")
    return Target(address, expand=expand, auth=(unquote(user), unquote(password)) if userinfo else None)


def from_header(location: str) -> str:
    """A Location header's raw bytes, which HTTP libraries hand over as Latin-1, as percent escapes."""
    return quote(location.strip(), safe=string.punctuation, encoding="latin-1")


def host_of(url: str) -> str:
    return urlsplit(url).hostname or ""


def origin_of(url: str) -> str:
    """The scheme, host and port of a normalised URL."""
    return "/".join(url.split("/", 3)[:3])


def site_of(url: str) -> str:
    """What shares one delay: a host on any port, with or without `www.`."""
    return host_of(url).removeprefix("www.")


def shard_of(target: Target, shards: int) -> int:
    """The one worker, of `shards`, that may talk to the target's site."""
    return zlib.crc32(site_of(target.location or target.url).encode()) % shards
