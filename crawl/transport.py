"""One GET, bounded in time and size. No redirect is followed, and neither cookies nor .netrc are used."""

import http.client
import os
import re
import ssl
import time
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from io import BytesIO
from tempfile import TemporaryFile
from typing import IO

import requests
import urllib3
from requests.utils import get_environ_proxies, select_proxy

from crawl.connection import EXCHANGE, Exchange, GuardedAdapter
from crawl.guard import allowed_names, check_name
from crawl.records import Failed, Reason
from crawl.responses import check_type, too_large
from crawl.settings import MB, CrawlSettings
from crawl.urls import host_of, is_web

CHUNK_BYTES = 2**16
IN_MEMORY_BYTES = 64 * MB
TUNNEL_REFUSAL = re.compile(r"Tunnel connection failed: (\d+)")
NETWORK_ERRORS = (OSError, ValueError, urllib3.exceptions.HTTPError, http.client.HTTPException)


@dataclass(frozen=True, slots=True)
class Wanted:
    """What a caller will take for a body. `max_bytes` counts decoded bytes."""

    max_bytes: int
    timeout: float
    text_only: bool = False
    cut: bool = False
    """Keep the start of a body that is too large."""


@dataclass(frozen=True, slots=True)
class Reply:
    """Only a success has a body. `sent_at` and `answered_at` are monotonic."""

    url: str
    status: int
    headers: Mapping[str, str]
    body: IO[bytes]
    captured_at: datetime
    sent_at: float
    answered_at: float


class Transport:
    def __init__(self, settings: CrawlSettings) -> None:
        self._adapter = GuardedAdapter(pool_connections=2 * settings.hosts_at_once, pool_maxsize=settings.hosts_at_once)
        self._allowed = allowed_names(settings.allow_hosts)
        self._headers = {"User-Agent": settings.user_agent, "Accept": "*/*", "Accept-Encoding": "gzip, deflate"}
        self._verify = os.environ.get("REQUESTS_CA_BUNDLE") or os.environ.get("CURL_CA_BUNDLE") or True

    def get(self, url: str, headers: Mapping[str, str], auth: tuple[str, str] | None, wanted: Wanted) -> Reply:
        """Raises Failed, whose detail never quotes a library's message: those can hold a proxy's password."""
        proxies = get_environ_proxies(url)
        exchange = Exchange(time.monotonic() + wanted.timeout, self._may_connect_to(url, select_proxy(url, proxies)))
        EXCHANGE.set(exchange)
        basic = requests.auth.HTTPBasicAuth(auth[0].encode(), auth[1].encode()) if auth else None
        try:
            request = requests.Request("GET", url, {**self._headers, **headers}, auth=basic).prepare()
            with self._adapter.send(request, True, wanted.timeout, self._verify, proxies=proxies) as response:
                now = time.monotonic()
                body = _read(response, wanted) if response.status_code // 100 == 2 else BytesIO()
        except NETWORK_ERRORS as error:
            raise _failure(error, wanted) from None
        return Reply(url, response.status_code, response.headers, body, datetime.now(UTC), exchange.sent_at or now, now)

    def close(self) -> None:
        self._adapter.close()

    def _may_connect_to(self, url: str, proxy: str | None) -> frozenset[str]:
        if not proxy:
            return self._allowed
        check_name(host_of(url), self._allowed)
        proxy = proxy if "://" in proxy else f"http://{proxy}"
        if not is_web(proxy):
            raise Failed(Reason.CONNECTION_ERROR, "only http and https proxies are supported")
        return frozenset({host_of(proxy)})


def _read(response: requests.Response, wanted: Wanted) -> IO[bytes]:
    if wanted.text_only:
        check_type(response.headers.get("Content-Type", ""))
    if (response.raw.length_remaining or 0) > wanted.max_bytes and not wanted.cut:
        raise too_large(wanted.max_bytes)
    body: IO[bytes] = BytesIO() if wanted.max_bytes <= IN_MEMORY_BYTES else TemporaryFile()  # noqa: SIM115
    for chunk in response.raw.stream(CHUNK_BYTES, decode_content=True):
        body.write(chunk)
        if body.tell() > wanted.max_bytes:
            if wanted.cut:
                break
            body.close()
            raise too_large(wanted.max_bytes)
    body.seek(0)
    return body


def _failure(error: BaseException, wanted: Wanted) -> Failed:
    causes = [error]
    while cause := causes[-1].__cause__ or causes[-1].__context__:
        causes.append(cause)
    if isinstance(error, urllib3.exceptions.DecodeError):
        return Failed(Reason.PARSE_ERROR, "the body does not match its Content-Encoding")
    if any(isinstance(cause, TimeoutError) for cause in causes):
        return Failed(Reason.TIMEOUT, f"no whole response in {wanted.timeout:g} s")
    root = causes[-1]
    words = root.verify_message if isinstance(root, ssl.SSLCertVerificationError) else getattr(root, "strerror", None)
    if refusal := TUNNEL_REFUSAL.match(str(root)):
        words = f"HTTP {refusal[1]}"
    place = "proxy: " if isinstance(error, requests.exceptions.ProxyError) else ""
    return Failed(Reason.CONNECTION_ERROR, place + (words or type(root).__name__))
