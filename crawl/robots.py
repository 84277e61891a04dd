"""A site's robots.txt, by RFC 9309."""

import json
import re
from dataclasses import dataclass
from typing import Self

from protego import Protego

MAX_ROBOTS_BYTES = 512 * 1024
PRODUCT_TOKEN = re.compile(r"[A-Za-z_-]*")


@dataclass(frozen=True, slots=True)
class Robots:
    """The rules that one robots.txt sets for one crawler."""

    rules: Protego
    token: str

    @classmethod
    def parse(cls, body: bytes, user_agent: str) -> Self:
        if len(body) > MAX_ROBOTS_BYTES:
            # Half a rule would be another rule.
            body = body[: body.rfind(b"\n", 0, MAX_ROBOTS_BYTES) + 1]
        text = body.decode(json.detect_encoding(body), errors="replace")
        return cls(Protego.parse(text), PRODUCT_TOKEN.findall(user_agent)[0])

    def allows(self, url: str) -> bool:
        return self.rules.can_fetch(url, self.token)

    @property
    def delay(self) -> float:
        return self.rules.crawl_delay(self.token) or 0.0
