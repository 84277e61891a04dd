"""From the model's spans to statements about the user's own subjects."""

VERSION = 2
"""Raised whenever the same extractions would give other statements, so that stored pages are linked again."""
