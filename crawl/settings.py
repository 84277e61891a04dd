"""The limits and manners of a crawl."""

from dataclasses import dataclass, fields

from crawl.records import CrawlError

MB = 2**20
MAY_BE_ZERO = frozenset({"delay", "max_wait", "retries", "max_redirects"})


@dataclass(frozen=True, slots=True)
class CrawlSettings:
    """Times are in seconds."""

    allow_hosts: tuple[str, ...] = ()
    user_agent: str = "soie/0.1 (fact extraction crawler; obeys robots.txt)"
    delay: float = 1.0
    timeout: float = 30.0
    max_wait: float = 60.0
    retries: int = 2
    max_redirects: int = 10
    max_page_bytes: int = 10 * MB
    hosts_at_once: int = 64
    max_discovered: int = 50_000
    search_results: int = 10
    commoncrawl_index: str = "https://index.commoncrawl.org/"
    commoncrawl_data: str = "https://data.commoncrawl.org/"

    def __post_init__(self) -> None:
        for name in (field.name for field in fields(self) if field.type in (int, float)):
            value = getattr(self, name)
            if not (value >= 0 if name in MAY_BE_ZERO else value > 0):
                raise CrawlError(f"{name} must be {'zero or more' if name in MAY_BE_ZERO else 'above zero'}: {value}")
        if not (self.user_agent[:1].isalpha() and self.user_agent.isascii() and self.user_agent.isprintable()):
            raise CrawlError(f"user_agent must be one line of ASCII that starts with a name: {self.user_agent!r}")
