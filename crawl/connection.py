"""A requests adapter whose connections obey the address guard and one deadline for a whole response."""

import http.client
import io
import socket
import time
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any

from requests.adapters import HTTPAdapter
from urllib3 import HTTPConnectionPool, HTTPSConnectionPool
from urllib3.connection import HTTPConnection, HTTPSConnection
from urllib3.util.connection import create_connection

from crawl.guard import resolve


@dataclass(slots=True)
class Exchange:
    """One request, as its connection needs to know it. Times are monotonic."""

    deadline: float
    allowed: frozenset[str]
    sent_at: float | None = None

    def time_left(self) -> float:
        if (left := self.deadline - time.monotonic()) <= 0:
            raise TimeoutError
        return left


EXCHANGE: ContextVar[Exchange] = ContextVar("exchange")


class _TimedReader(io.RawIOBase):
    """A socket's time-out starts anew with each byte, so shorten it before each read."""

    def __init__(self, raw: Any, sock: socket.socket, exchange: Exchange) -> None:
        self._raw, self._sock, self._exchange = raw, sock, exchange

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int | None:
        self._sock.settimeout(self._exchange.time_left())
        return self._raw.readinto(buffer)

    def close(self) -> None:
        self._raw.close()
        super().close()


class _TimedResponse(http.client.HTTPResponse):
    def __init__(self, sock: socket.socket, *args: Any, **kwargs: Any) -> None:
        super().__init__(sock, *args, **kwargs)
        exchange = EXCHANGE.get()
        exchange.sent_at = time.monotonic()
        self.fp = io.BufferedReader(_TimedReader(self.fp.detach(), sock, exchange))


class _Connection(HTTPConnection):
    response_class = _TimedResponse

    def _new_conn(self) -> socket.socket:
        exchange = EXCHANGE.get()
        addresses = resolve(self.host.strip("[]"), exchange.allowed)
        while True:
            # An address that stays silent must leave time for the next.
            timeout = exchange.time_left() / min(len(addresses), 2)
            try:
                return create_connection((addresses.pop(0), self.port), timeout, socket_options=self.socket_options)
            except OSError:
                if not addresses:
                    raise


class _SecureConnection(_Connection, HTTPSConnection):
    pass


class _Pool(HTTPConnectionPool):
    ConnectionCls = _Connection


class _SecurePool(HTTPSConnectionPool):
    ConnectionCls = _SecureConnection


POOLS = {"http": _Pool, "https": _SecurePool}


class GuardedAdapter(HTTPAdapter):
    """Set `EXCHANGE` before each `send`."""

    def init_poolmanager(self, *args: Any, **kwargs: Any) -> None:
        super().init_poolmanager(*args, **kwargs)
        self.poolmanager.pool_classes_by_scheme = POOLS

    def proxy_manager_for(self, proxy: str, **kwargs: Any) -> Any:
        manager = super().proxy_manager_for(proxy, **kwargs)
        manager.pool_classes_by_scheme = POOLS
        return manager
