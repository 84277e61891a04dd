"""Works through many sites at once, each on one thread."""

import queue
import threading
from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress

from crawl.client import Client
from crawl.records import Item, Target
from crawl.urls import site_of

WAITING_ITEMS = 32
"""How far fetching may run ahead of whoever takes its results."""
POLL_SECONDS = 0.2


def map_by_site(work: Callable[[Target], Iterable[Item]], targets: Iterable[Target], client: Client) -> Iterator[Item]:
    """The items of every target as they come. The longest queues start first, since they end last."""
    by_site = defaultdict(list)
    for target in targets:
        by_site[site_of(target.location or target.url)].append(target)
    sites = deque(sorted(by_site.values(), key=len, reverse=True))
    results: queue.Queue[Item | BaseException | None] = queue.Queue(WAITING_ITEMS)

    def hand_over(result: Item | BaseException | None) -> bool:
        while not client.stop.is_set():
            with suppress(queue.Full):
                results.put(result, timeout=POLL_SECONDS)
                return True
        return False

    def next_site() -> list[Target]:
        try:
            return sites.popleft()
        except IndexError:
            return []

    def run() -> None:
        try:
            while site := next_site():
                if not all(hand_over(item) for target in site for item in work(target)):
                    return
                client.forget_robots(site[0].location or site[0].url)
            hand_over(None)
        except BaseException as bug:
            hand_over(bug)

    running = min(client.settings.hosts_at_once, len(sites))
    for _ in range(running):
        threading.Thread(target=run, name="fetch", daemon=True).start()
    while running:
        result = results.get()
        if isinstance(result, BaseException):
            raise result
        if result is None:
            running -= 1
        else:
            yield result
