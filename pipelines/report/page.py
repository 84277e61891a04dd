"""The report as one HTML file that loads nothing else."""

import base64
import hashlib
from importlib.resources import files
from string import Template
from typing import Any

import msgspec

SCRIPTS = ("model.js", "elements.js", "picture.js", "report.js")


def render(data: dict[str, Any]) -> bytes:
    """Text from pages reaches the browser only as JSON, and the page's policy lets no script run but its own."""
    assets = files(__package__) / "assets"
    script = "\n".join((assets / name).read_text("utf-8") for name in SCRIPTS)
    page = Template((assets / "report.html").read_text("utf-8")).substitute(
        style=(assets / "report.css").read_text("utf-8"),
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        data=msgspec.json.encode(data).decode().replace("<", "\\u003c"),
    )
    return page.encode()
