"""A polite HTTP client: robots.txt, each site's delay, and redirects. Threads may share one."""

import threading
import time
from collections import defaultdict
from dataclasses import dataclass, field, replace
from functools import partial
from urllib.parse import urljoin

from crawl.pacing import Pace
from crawl.records import Failed, Reason, Target
from crawl.responses import REDIRECTS
from crawl.robots import MAX_ROBOTS_BYTES, Robots
from crawl.settings import CrawlSettings
from crawl.transport import Reply, Transport, Wanted
from crawl.urls import from_header, host_of, normalise, origin_of, site_of

ROBOTS_LIFETIME = 24 * 3600
ROBOTS_REDIRECTS = 5


@dataclass(slots=True)
class _Site:
    pace: Pace
    robots_lock: threading.Lock = field(default_factory=threading.Lock)
    robots: dict[str, tuple[float, Robots | Failed]] = field(default_factory=dict)


class Client:
    """With `resumed`, any site may have just been asked by another worker, so each gets its delay first."""

    def __init__(self, settings: CrawlSettings, resumed: bool = False) -> None:
        self.settings = settings
        self.stop = threading.Event()
        self._transport = Transport(settings)
        self._lock = threading.Lock()
        self._sites: dict[str, _Site] = defaultdict(lambda: _Site(Pace(settings, self.stop, resumed)))

    def get(self, target: Target, wanted: Wanted, robots: bool = True) -> Reply:
        """The reply at the end of the target's redirects. Raises Failed."""
        while isinstance(step := self.step(target, wanted, robots), Target):
            target = step
        return step

    def step(self, target: Target, wanted: Wanted, robots: bool = True) -> Reply | Target:
        """One request's reply, or the target moved on by a redirect. Raises Failed."""
        url = target.location or target.url
        if robots and not self._robots(url, target.auth).allows(url):
            raise Failed(Reason.ROBOTS_DISALLOWED, f"{origin_of(url)}/robots.txt")
        headers = _headers(target)
        reply = self._site(url).pace.ask(partial(self._transport.get, url, headers, target.auth, wanted))
        if reply.status == 304 and not headers:
            raise Failed(Reason.HTTP_ERROR, "HTTP 304 to a request with no condition")
        if reply.status not in REDIRECTS:
            return reply
        return _redirected(target, reply, self.settings.max_redirects if robots else ROBOTS_REDIRECTS)

    def forget_robots(self, url: str) -> None:
        """Frees the rules of a site that is done with."""
        site = self._site(url)
        with site.robots_lock:
            site.robots.clear()

    def rest(self) -> None:
        """Waits out every site's delay, so that another worker can take over at once."""
        paces = (site.pace for site in self._sites.values())
        time.sleep(max([0.0, *(pace.wait for pace in paces if pace.wait <= pace.patience)]))

    def close(self) -> None:
        self.stop.set()
        self._transport.close()

    def _site(self, url: str) -> _Site:
        with self._lock:
            return self._sites[site_of(url)]

    def _robots(self, url: str, auth: tuple[str, str] | None) -> Robots:
        site, origin = self._site(url), origin_of(url)
        with site.robots_lock:
            if origin not in site.robots or site.robots[origin][0] < time.monotonic():
                site.robots[origin] = time.monotonic() + ROBOTS_LIFETIME, self._read_robots(origin, auth)
            rules = site.robots[origin][1]
        if isinstance(rules, Failed):
            raise Failed(rules.reason, rules.detail)
        site.pace.delay = max(site.pace.delay, rules.delay)
        return rules

    def _read_robots(self, origin: str, auth: tuple[str, str] | None) -> Robots | Failed:
        """RFC 9309, section 2.3.1: an unavailable file allows all, and an unreachable one allows nothing."""
        wanted = Wanted(MAX_ROBOTS_BYTES, self.settings.timeout, cut=True)
        try:
            reply = self.get(Target(f"{origin}/robots.txt", auth=auth), wanted, robots=False)
        except Failed as failure:
            if failure.reason is Reason.TOO_MANY_REDIRECTS:
                return Robots.parse(b"", self.settings.user_agent)
            place = "" if failure.reason is Reason.BLOCKED_ADDRESS else " (asking for robots.txt)"
            return Failed(failure.reason, failure.detail + place)
        if reply.status >= 500 or reply.status == 429:
            return Failed(Reason.ROBOTS_UNREACHABLE, f"HTTP {reply.status} for robots.txt")
        return Robots.parse(reply.body.read(), self.settings.user_agent)


def _headers(target: Target) -> dict[str, str]:
    if target.byte_range:
        return {"Range": f"bytes={target.byte_range[0]}-{target.byte_range[1] - 1}", "Accept-Encoding": "identity"}
    if (target.location or target.url) != (target.final_url or target.url):
        return {}
    conditions = {"If-None-Match": target.etag, "If-Modified-Since": target.last_modified}
    return {name: value for name, value in conditions.items() if value and value.isprintable()}


def _redirected(target: Target, reply: Reply, limit: int) -> Target:
    if target.redirects >= limit:
        raise Failed(Reason.TOO_MANY_REDIRECTS, f"more than {limit}")
    if not reply.headers.get("Location"):
        raise Failed(Reason.HTTP_ERROR, f"HTTP {reply.status} without a Location")
    try:
        location = normalise(urljoin(reply.url, from_header(reply.headers["Location"])))
    except ValueError:
        raise Failed(Reason.BAD_URL, "redirected to something that is no http or https URL") from None
    if location in (reply.url, target.url):
        raise Failed(Reason.TOO_MANY_REDIRECTS, "a loop")
    trusted = origin_of(location) in (origin_of(reply.url), f"https://{host_of(reply.url)}")
    return replace(target, location=location, redirects=target.redirects + 1, auth=target.auth if trusted else None)
