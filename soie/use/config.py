"""The shape of a USE network. Each switch is an ablation of the paper's Tables 6 and 7."""

import msgspec


class UseConfig(msgspec.Struct, frozen=True, forbid_unknown_fields=True, tag_field="architecture", tag="use"):
    table_width: int = 160
    attention_width: int = 24
    dropout: float = 0.1
    subject_query: bool = True
    """Put the subject before the sentence."""
    conditional_norm: bool = True
    attentive_tagging: bool = True
    collaborative_learning: bool = True
    """Off, it takes the next three and the auxiliary tasks with it."""
    predicate_object_exchange: bool = True
    """R1."""
    predicate_to_alignment: bool = True
    """R2."""
    object_to_alignment: bool = True
    """R3."""
