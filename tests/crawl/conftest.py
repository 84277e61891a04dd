import json
import os
import threading
import time
from collections import namedtuple
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from io import BytesIO
from itertools import pairwise
from urllib.parse import parse_qsl

import pytest

from crawl.inputs import read_file
from crawl.settings import CrawlSettings

Request = namedtuple("Request", "path query headers at")


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        path, _, query = self.path.partition("?")
        self.query = dict(parse_qsl(query))
        self.server.requests.append(Request(path, self.query, self.headers, time.monotonic()))
        route = self.server.routes.get(path, 404)
        if isinstance(route, list):
            route = route.pop(0) if len(route) > 1 else route[0]
        with suppress(OSError):
            reply = route(self) if callable(route) else route
            if reply is None:
                self.close_connection = True
            else:
                self.answer(*reply if isinstance(reply, tuple) else (reply, "") if type(reply) is int else (200, reply))

    do_CONNECT = do_GET

    def answer(self, status, body, headers=()):
        body = json.dumps(body) if isinstance(body, dict) else body
        body = body.encode() if isinstance(body, str) else body
        self.send_response(status)
        for name, value in {"Content-Type": "text/html", "Content-Length": len(body), **dict(headers)}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *args):
        pass


class Site(ThreadingHTTPServer):
    """A route is a body, a status, (status, body, headers), a function of the handler, or a list to go through."""

    def __init__(self, routes, host, tls):
        super().__init__((host, 0), Handler)
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)
        self.routes, self.requests = routes, []
        self.url = f"{'https' if tls else 'http'}://{host}:{self.server_port}"

    def server_bind(self):
        self.socket.bind(self.server_address)
        self.server_port = self.socket.getsockname()[1]

    def handle_error(self, *args):
        pass

    @property
    def paths(self):
        return [request.path for request in self.requests]

    @property
    def gaps(self):
        times = [request.at for request in self.requests]
        return [later - earlier for earlier, later in pairwise(times)]


@pytest.fixture
def site(monkeypatch):
    """Starts loopback servers, which no proxy of the machine stands before."""
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    sites = []

    def start(routes, host="127.0.0.1", tls=None):
        sites.append(Site(routes, host, tls))
        threading.Thread(target=sites[-1].serve_forever, args=(0.01,), daemon=True).start()
        return sites[-1]

    yield start
    for server in sites:
        server.shutdown()
        server.server_close()


@pytest.fixture
def quick():
    """Settings with no delay that allow the test servers."""
    base = CrawlSettings(allow_hosts=tuple(f"127.0.0.{number}" for number in range(1, 9)), delay=0, timeout=10)
    return lambda **changes: replace(base, **changes)


@pytest.fixture(scope="session")
def read_bytes():
    def read(data, name="input", byte_range=None, **settings):
        when = datetime(2026, 1, 1, tzinfo=UTC)
        return list(read_file(BytesIO(data), f"file:///{name}", when, CrawlSettings(**settings), byte_range))

    return read
