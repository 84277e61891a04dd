"""Requests to a search or index service. These are made for programs, so robots.txt does not speak of them."""

import json
from collections.abc import Mapping
from dataclasses import replace
from typing import Any
from urllib.parse import parse_qsl, urlencode

from crawl.client import Client
from crawl.listings import MAX_LISTING_BYTES
from crawl.records import Failed, Reason, Target
from crawl.transport import Reply, Wanted

MALFORMED = (ValueError, LookupError, TypeError, AttributeError, RecursionError)
"""What taking apart a reply of the wrong shape raises."""


def ask(client: Client, service: Target, parameters: Mapping[str, object]) -> Reply:
    """Adds to the parameters that the service's URL already has."""
    base, _, query = service.url.partition("?")
    pairs = [pair for pair in parse_qsl(query) if pair[0] not in parameters] + list(parameters.items())
    request = replace(service, location=f"{base}?{urlencode(pairs)}" if pairs else base)
    return client.get(request, Wanted(MAX_LISTING_BYTES, client.settings.timeout), robots=False)


def body_of(reply: Reply) -> bytes:
    """A service's 404 is a failure like any other: it must not read as a page that was removed."""
    if reply.status != 200:
        other = Reason.SERVER_ERROR if reply.status >= 500 else Reason.HTTP_ERROR
        raise Failed(Reason.RATE_LIMITED if reply.status == 429 else other, f"HTTP {reply.status}")
    return reply.body.read()


def json_of(reply: Reply) -> Any:
    return json.loads(body_of(reply))
