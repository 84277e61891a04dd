"""Follows one page and one subject through the stages, and stops at the one that lost them."""

from collections.abc import Iterator
from dataclasses import dataclass
from difflib import get_close_matches
from enum import StrEnum
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from crawl.folding import fold
from crawl.mentions import SubjectIndex
from crawl.sentences import split_sentences
from crawl.subjects import Subject
from crawl.urls import identity, is_web
from pipelines.forgetting import covers_subject, covers_url
from pipelines.report.labels import counted
from pipelines.report.lookup import subject_ids
from pipelines.report.replay import Fate, Replay, can_replay, replay
from pipelines.store import Snapshot, State, Table, files
from soie.records import SoieError

MAX_SUGGESTED_FROM = 20_000
_READING_REASONS = ("no_text", "not_text", "too_large", "parse_error")


class Stage(StrEnum):
    FORGET = "forget"
    INPUT = "input"
    FETCH = "fetch"
    TEXT = "main text"
    SUBJECTS = "subject list"
    MENTIONS = "mentions"
    MODEL = "model"
    CONFIDENCE = "confidence"
    LINKING = "linking"
    FACTS = "facts"


@dataclass(frozen=True)
class Step:
    stage: Stage
    passed: bool
    note: str
    sentences: tuple[Replay, ...] = ()


def trace(snapshot: Snapshot, subject: str, url: str) -> list[Step]:
    """The stages passed, ending with the one that was not, or with the facts."""
    steps = []
    for step in _steps(snapshot, subject, url):
        steps.append(step)
        if not step.passed:
            break
    return steps


def _steps(snapshot: Snapshot, name: str, url: str) -> Iterator[Step]:
    forgotten = snapshot.commit.forgotten
    urls = [identity(url)] if is_web(url) else [identity(url), Path(files.absolute(url)).as_uri()]
    if any(covers_url(forgotten, each) for each in urls):
        yield Step(Stage.FORGET, False, "`soie forget` removed this page or its host; --undo lets it back")
    page = _page(snapshot, urls)
    if page is None:
        yield Step(Stage.INPUT, False, f"no run was given this page{_suggestion(snapshot, urls[-1])}")
        return
    yield Step(Stage.INPUT, True, page["url"])
    yield from _reading(page)

    ids = subject_ids(snapshot, name)
    if covers_subject(forgotten, None, name) or any(covers_subject(forgotten, each, name) for each in [name, *ids]):
        yield Step(Stage.FORGET, False, "`soie forget` removed this subject; --undo lets it back")
    listed = snapshot.commit.recipe.subjects_fingerprint is not None
    if listed and not ids:
        yield Step(Stage.SUBJECTS, False, f"{name!r} is no id, name or alias in the subject list")
    if len(ids) > 1:
        raise SoieError(f"several subjects are named {name}: give one of the ids {', '.join(ids)}")
    index = _index(snapshot, [*ids, *(row["subject_id"] for row in page["mentions"] or ())]) if listed else None
    index = index or SubjectIndex([Subject(name, name)])
    subject = index.get(ids[0] if listed else name)
    assert subject
    yield from _extraction(snapshot, page, subject, index, listed)


def _reading(page: dict[str, Any]) -> Iterator[Step]:
    cause = ": ".join(filter(None, (page["reason"], page["detail"])))
    if page["state"] == State.GONE:
        yield Step(Stage.FETCH, False, f"the page is gone, so its facts were retracted ({cause})")
    elif page["state"] == State.FAILED:
        yield Step(Stage.TEXT if page["reason"] in _READING_REASONS else Stage.FETCH, False, cause)
    elif page["state"] == State.STALE:
        yield Step(Stage.FETCH, True, f"the last attempt failed, so an earlier capture stands ({cause})")
    yield Step(Stage.TEXT, True, f"{counted(len(page['text'] or ''), 'character')}, language {page['language']}")


def _extraction(
    snapshot: Snapshot, page: dict[str, Any], subject: Subject, index: SubjectIndex, listed: bool
) -> Iterator[Step]:
    mentions = index.find(page["text"])
    own = sum(mention.subject == subject for mention in mentions)
    rivals = sorted({other.id for m in mentions if m.ambiguous and subject in m.candidates for other in m.candidates})
    if not own:
        yield Step(Stage.MENTIONS, False, _no_mention(page["text"], subject, rivals))
    yield Step(Stage.MENTIONS, True, counted(own, "mention") + (", besides ambiguous ones" if rivals else ""))

    sentences = replay(snapshot, page, split_sentences(page["text"], page["language"], mentions), subject, listed)
    fates = [fate for sentence in sentences for fate, _ in sentence.facts]
    recipe = snapshot.commit.recipe
    threshold = f"{recipe.min_confidence:.2f}"
    if recipe.companion_confidence not in (None, recipe.min_confidence):
        threshold += f", or {recipe.companion_confidence:.2f} where DetIE gave it"
    if kept := fates.count(Fate.KEPT):
        yield Step(Stage.FACTS, True, f"{counted(kept, 'statement')} from this page", sentences)
    elif not can_replay(snapshot):
        yield Step(
            Stage.MODEL, False, "no fact was kept, and the model has changed since: repeat `soie run`", sentences
        )
    elif Fate.UNLINKED in fates:
        yield Step(Stage.LINKING, False, f"no fact has {subject.name} as its whole subject or object", sentences)
    elif Fate.UNSURE in fates:
        yield Step(Stage.CONFIDENCE, False, f"every fact is below --min-confidence {threshold}", sentences)
    else:
        yield Step(Stage.MODEL, False, "the model gave no fact for the sentences that mention it", sentences)


def _no_mention(text: str, subject: Subject, rivals: list[str]) -> str:
    if rivals:
        return f"the name is ambiguous here ({', '.join(rivals)}): no `context` word on the page settles it"
    folded = fold(text)
    if found := next((name for name in subject.names if fold(name) in folded), None):
        return f"{found!r} stands only inside another word or name, in lower case, or near an `exclude` word"
    return f"the main text holds none of its names ({', '.join(subject.names)}); menus and comments are not read"


def _page(snapshot: Snapshot, urls: list[str]) -> dict[str, Any] | None:
    for column in ("url", "final_url"):
        if rows := snapshot.read(Table.DOCUMENTS, filter=pc.field(column).isin(urls)).to_pylist():
            return min(rows, key=lambda row: row["url"])
    return None


def _suggestion(snapshot: Snapshot, url: str) -> str:
    known = snapshot.read(Table.DOCUMENTS, ["url"])["url"]
    host = url.split("/")[2].removeprefix("www.") if is_web(url) else url.rpartition("/")[2]
    near = known.filter(pc.match_substring(known, host))[:MAX_SUGGESTED_FROM].to_pylist()
    return "".join(f"; the nearest is {match}" for match in get_close_matches(url, near, n=1, cutoff=0.8))


def _index(snapshot: Snapshot, ids: list[str]) -> SubjectIndex:
    """Only the subjects that the page can mean, so that a list of a million costs nothing."""
    rows = snapshot.read(Table.SUBJECTS, filter=pc.field("subject_id").isin(pa.array(ids, pa.string()))).to_pylist()
    lists = ("aliases", "context", "exclude")
    return SubjectIndex(Subject(row["subject_id"], row["name"], *(tuple(row[n] or ()) for n in lists)) for row in rows)
