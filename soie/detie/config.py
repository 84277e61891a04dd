"""The shape of a DetIE network."""

from typing import Literal

import msgspec


class DetieConfig(msgspec.Struct, frozen=True, forbid_unknown_fields=True, tag_field="architecture", tag="detie"):
    head: Literal["anchored", "fixed"] = "anchored"
    """Slots that belong to the word on which the object starts, or the paper's slots for the whole sentence."""
    slots: int = 6
    """For each word when anchored, for each sentence when fixed."""
    pair_width: int = 160
    row_width: int = 192
    dropout: float = 0.15
    foreground_weight: float = 1.0
    """The loss weight of subject, predicate and object words against the background. The paper has 2."""
