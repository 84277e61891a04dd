"""A site's robots.txt, by RFC 9309.

Protego matches the paths. The groups are chosen here, since Protego lets a group's name match the mere start of
a product token (against section 2.2.1) and lets a Crawl-delay line end a group (against section 2.2.4).
"""

import json
import re
from dataclasses import dataclass
from typing import Self

from protego import Protego

MAX_ROBOTS_BYTES = 512 * 1024
AGENT = re.compile(r"\*(?!\S)|[a-z_-]*")
LINE = re.compile(r"\s*(?:(user[- ]?agent)|(allow|di[as]+l+[ao]w)|(crawl[- ]delay))(?:\s*:|\s)\s*([^#]*)", re.I)


@dataclass(frozen=True, slots=True)
class Robots:
    """The rules that one robots.txt sets for one crawler."""

    rules: Protego

    @classmethod
    def parse(cls, body: bytes, user_agent: str) -> Self:
        if len(body) > MAX_ROBOTS_BYTES:
            # Half a rule would be another rule.
            body = body[: body.rfind(b"\n", 0, MAX_ROBOTS_BYTES) + 1]
        lines = _lines_for(_token(user_agent), body.decode(json.detect_encoding(body), errors="ignore"))
        return cls(Protego.parse("\n".join(["user-agent: *", *lines])))

    def allows(self, url: str) -> bool:
        return self.rules.can_fetch(url, "*")

    @property
    def delay(self) -> float:
        return self.rules.crawl_delay("*") or 0.0


def _token(agent: str) -> str:
    return AGENT.findall(agent.lower())[0]


def _lines_for(token: str, text: str) -> list[str]:
    """The lines of all groups that name the token, or if there is none, of those for `*`."""
    groups: dict[str, list[str]] = {}
    names: set[str] = set()
    has_rules = False
    for line in filter(None, map(LINE.match, re.split(r"[\r\n]", text))):
        agent, rule, _, value = line.groups()
        if agent:
            names = (set() if has_rules else names) | ({_token(value)} & {token, "*"})
        has_rules = not agent and (has_rules or bool(rule))
        for name in names:
            groups.setdefault(name, []).extend([] if agent else [line[0]])
    return groups.get(token, groups.get("*", []))
