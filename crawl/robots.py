"""A site's robots.txt, by RFC 9309."""

import json
import re
from dataclasses import dataclass
from typing import Self

from protego import Protego

MAX_ROBOTS_BYTES = 512 * 1024
US, OTHER = "us", "other"
PRODUCT_TOKEN = re.compile(r"[A-Za-z_-]*")
AGENT_LINE = re.compile(r"(?<![^\r\n])[ \t]*user[- ]?agent[ \t:]+(\*|[A-Za-z_-]*)[^\r\n]*", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Robots:
    """The rules that one robots.txt sets for one crawler."""

    rules: Protego

    @classmethod
    def parse(cls, body: bytes, user_agent: str) -> Self:
        if len(body) > MAX_ROBOTS_BYTES:
            # Half a rule would be another rule.
            body = body[: body.rfind(b"\n", 0, MAX_ROBOTS_BYTES) + 1]
        text = body.decode(json.detect_encoding(body), errors="ignore")
        # Protego lets a group's name match the start of ours, where the RFC compares whole product tokens.
        names = {PRODUCT_TOKEN.findall(user_agent)[0].lower(): US, "*": "*"}
        return cls(Protego.parse(AGENT_LINE.sub(lambda line: f"user-agent: {names.get(line[1].lower(), OTHER)}", text)))

    def allows(self, url: str) -> bool:
        return self.rules.can_fetch(url, US)

    @property
    def delay(self) -> float:
        return self.rules.crawl_delay(US) or 0.0
