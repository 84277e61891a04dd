"""Crawls real pages from 20 loopback hosts, some slow and some failing, through `soie run`.

Checks that every host's delay was kept, that every URL has a row, and that the run took at most 1.5 times what the
delays or the parsing alone would need. The hosts are 127.0.0.2 and up, which Linux has by default.
"""

import argparse
import gzip
import json
import os
import subprocess
import sys
import tempfile
import threading
import time
from collections import Counter
from datetime import UTC, datetime
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import pairwise
from pathlib import Path

from crawl.article import read_article
from crawl.records import Page
from soie.loading import usable_cores

MANNERS = ["slow"] * 4 + ["flaky", "flaky", "down", "hangs up"] + ["sound"] * 12
SUBJECTS = ["NASA", "Tesla", "Volkswagen", "Angela Merkel", "华为"]
MAX_RATIO = 1.5
JITTER = 0.01
"""How late, in seconds, a server thread may note a request."""


class Host(ThreadingHTTPServer):
    def __init__(self, number: int, pages: list[bytes], delay: float) -> None:
        super().__init__((f"127.0.0.{number + 2}", 0), Handler)
        self.manner, self.pages, self.delay = MANNERS[number], pages, delay
        self.arrivals: list[float] = []
        self.url = f"http://127.0.0.{number + 2}:{self.server_port}"

    def server_bind(self) -> None:
        """Without the base class's reverse DNS query."""
        self.socket.bind(self.server_address)
        self.server_port = self.socket.getsockname()[1]


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    server: Host

    def do_GET(self) -> None:
        host = self.server
        host.arrivals.append(time.monotonic())
        if self.path == "/robots.txt":
            return self.answer(200, b"User-agent: *\nDisallow: /private\n")
        if host.manner == "hangs up":
            self.close_connection = True
            return None
        if host.manner == "slow":
            time.sleep(0.8 * host.delay)
        if host.manner == "down" or (host.manner == "flaky" and len(host.arrivals) % 10 == 0):
            return self.answer(503, b"")
        number = int(self.path[1:])
        return self.answer(404, b"") if number % 97 == 0 else self.answer(200, host.pages[number % len(host.pages)])

    def answer(self, status: int, body: bytes) -> None:
        self.send_response(status)
        self.send_header("Content-Type", "text/html")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *args: object) -> None:
        pass


def parsing_seconds(pages: list[bytes], count: int) -> float:
    """For `count` pages, spread evenly over the cores."""
    started = time.process_time()
    for body in pages:
        read_article(Page("http://example.com/", "http://example.com/", body, "text/html", datetime.now(UTC)))
    return (time.process_time() - started) * count / len(pages) / usable_cores()


def crawl(urls: list[str], hosts: list[Host], delay: float) -> tuple[float, list[dict[str, str]]]:
    soie = str(Path(sys.executable).with_name("soie"))
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "urls.txt").write_text("\n".join(urls))
        Path(folder, "subjects.txt").write_text("\n".join(SUBJECTS), encoding="utf-8")
        command = [soie, "run", "--input", "urls.txt", "--subjects", "subjects.txt", "--output", "out"]
        command += [f"--delay={delay}", *(f"--allow-host={host.url}" for host in hosts)]
        started = time.monotonic()
        subprocess.run(command, cwd=folder, check=True, env=os.environ | {"no_proxy": "*"})
        seconds = time.monotonic() - started
        rows = subprocess.check_output([soie, "export", "out", "--format=jsonl", "--table=documents"], cwd=folder)
    return seconds, [json.loads(row) for row in rows.splitlines()]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="a folder with gzipped HTML under pages/")
    parser.add_argument("--urls", type=int, default=2000)
    parser.add_argument("--delay", type=float, default=1.0)
    args = parser.parse_args()
    pages = [gzip.decompress(path.read_bytes()) for path in sorted(args.data.glob("pages/**/*.html.gz"))[: args.urls]]
    if not pages:
        parser.error(f"no pages/**/*.html.gz in {args.data}")
    hosts = [Host(number, pages, args.delay) for number in range(len(MANNERS))]
    for host in hosts:
        threading.Thread(target=host.serve_forever, daemon=True).start()
    urls = [f"{hosts[number % len(hosts)].url}/{number}" for number in range(args.urls)]

    seconds, rows = crawl(urls, hosts, args.delay)
    delays = -(-len(urls) // len(hosts)) * args.delay
    parsing = parsing_seconds(pages, sum(row["reason"] is None for row in rows))
    gap = min(later - earlier for host in hosts for earlier, later in pairwise(host.arrivals))
    ratio = seconds / max(delays, parsing)
    checks = {
        f"{len(rows):,} rows for {len(urls):,} URLs": sorted(row["url"] for row in rows) == sorted(urls),
        f"least gap at a host {gap:.3f} s, for a delay of {args.delay:g} s": gap >= args.delay - JITTER,
        f"{seconds:.1f} s is {ratio:.2f}x the longer of delays ({delays:.1f} s) and parsing ({parsing:.1f} s)": (
            ratio <= MAX_RATIO
        ),
    }
    print(dict(Counter(row["reason"] or "text" for row in rows)))
    for line, passed in checks.items():
        print("ok    " if passed else "FAILED", line)
    return 0 if all(checks.values()) else 1


if __name__ == "__main__":
    sys.exit(main())
