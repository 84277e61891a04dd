"""A model's exact-match figures on labelled sentences."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from typing import Any

from soie.corpora.queries import evaluation_pairs
from soie.extractor import Extractor
from soie.records import Example, Fact, Kind
from soie.scoring.exact import Outcome, best_score, compare, score_at, wrongly_asserted


def open_outcomes(extractor: Extractor, examples: Sequence[Example]) -> list[Outcome]:
    extractions = extractor.extract([example.text for example in examples])
    pairs = zip(examples, extractions, strict=True)
    return [outcome for example, extraction in pairs for outcome in compare(example, extraction.facts)]


def subject_outcomes(extractor: Extractor, examples: Sequence[Example]) -> list[Outcome]:
    """The USE paper's task: the subject is given, and the rest of each fact is compared."""

    def unsaid(facts: Sequence[Fact]) -> tuple[Fact, ...]:
        return tuple(replace(fact, subject=()) for fact in facts)

    pairs = [pair for example in examples for pair in evaluation_pairs(example)]
    answers = extractor.answer([query for query, _ in pairs])
    return [
        outcome
        for (_, gold), answer in zip(pairs, answers, strict=True)
        for outcome in compare(replace(gold, facts=unsaid(gold.facts)), unsaid(answer.facts))
    ]


def summarise(outcomes: Sequence[Outcome], threshold: float) -> dict[str, Any]:
    """Overall, by language and by kind: the score at the best single threshold, and at the given one."""

    def figures(group: Sequence[Outcome]) -> dict[str, Any]:
        gold = sum(outcome.gold is not None for outcome in group)
        return {"gold": gold, "best": asdict(best_score(group)), "default": asdict(score_at(group, threshold))}

    languages = {lang: [lang] for lang in sorted({outcome.lang for outcome in outcomes})}
    if others := [lang for lang in languages if lang not in ("en", "zh")]:
        languages["+".join(others)] = others
    asserted, matched = wrongly_asserted(outcomes, threshold)
    return {
        "all": figures(outcomes),
        "language": {name: figures([o for o in outcomes if o.lang in langs]) for name, langs in languages.items()},
        "kind": {kind: figures([o for o in outcomes if o.kind is kind]) for kind in Kind},
        "not_asserted": {"matched": matched, "given_as_asserted": asserted},
    }
