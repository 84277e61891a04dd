"""How a fact reads."""

from soie.records import Kind

KIND_LABELS = {
    Kind.DESCRIPTION: "is",
    Kind.SYNONYM: "also called",
    Kind.HYPONYM: "includes",
    Kind.BORN: "born",
    Kind.DIED: "died",
}


def predicate_label(kind: str, predicate: str) -> str:
    """The predicate, or a word for a kind of fact that has none."""
    return predicate or KIND_LABELS.get(Kind(kind), "")


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
