"""Labelled sentences as (subject, sentence) pairs, which is USE's task."""

import random
from dataclasses import replace

import regex

from soie.records import Example, Query, Span
from soie.subjects import occurrences, without_article

Pair = tuple[Query, Example]
"""A query, and its sentence with only the facts that answer it."""

_NAME = regex.compile(r"\b\p{Lu}[\p{L}\p{N}]+(?: \p{Lu}[\p{L}\p{N}]+)*")
EMPTY_SHARE = 0.3


def evaluation_pairs(example: Example) -> list[Pair]:
    """Each distinct unbroken subject, and the first object that is no subject, which must give nothing."""
    subjects = _subjects(example)
    objects = (_text(example, *fact.object) for fact in example.facts if len(fact.object) == 1)
    return [_pair(example, name, name) for name in subjects + [name for name in objects if name not in subjects][:1]]


def training_pairs(example: Example, chance: random.Random) -> list[Pair]:
    """Subjects as users name them (often with no article), and some names that are no subject.

    Those include a name inside a longer subject, so that "Acme's lawyer resigned" says nothing of Acme.
    """
    bare = {name: name[without_article(name, (0, len(name)))[0] :] for name in _subjects(example)}
    pairs = [_pair(example, name, chance.choice([name, short])) for name, short in bare.items()]
    objects = [_text(example, *fact.object) for fact in example.facts if len(fact.object) == 1]
    inner = [name for subject in bare.values() for name in _NAME.findall(subject)]
    for names in objects + _NAME.findall(example.text), inner:
        others = [name for name in names if name not in bare and name not in bare.values()]
        if others and chance.random() < EMPTY_SHARE:
            name = chance.choice(others)
            pairs.append(_pair(example, name, name))
    return [(query, answer) for query, answer in pairs if query.subjects]


def _pair(example: Example, subject: str, asked: str) -> Pair:
    facts = tuple(f for f in example.facts if len(f.subject) == 1 and _text(example, *f.subject) == subject)
    return Query(example.text, occurrences(example.text, [asked])), replace(example, facts=facts)


def _subjects(example: Example) -> list[str]:
    return list(dict.fromkeys(_text(example, *fact.subject) for fact in example.facts if len(fact.subject) == 1))


def _text(example: Example, span: Span) -> str:
    return example.text[slice(*span)]
