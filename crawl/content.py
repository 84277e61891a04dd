"""From the block that goose3 chooses to the whole article."""

import re
from collections.abc import Iterable
from itertools import chain, dropwhile

from crawl.goose import best_block
from crawl.outline import Block, Outline, Paragraph, prose_size, size

MIN_STORY = 200
MIN_BELOW_HEADLINE = 0.3
MIN_GAIN = 0.2
MIN_GAIN_PROSE = 0.8
"""The choice widens to an outer block that adds `MIN_GAIN` of its prose, if this share of the addition is prose."""
MIN_NEIGHBOUR_PROSE = 0.6

_FULL_STOP = re.compile(r"[^.][.。]$")


def story_scope(outline: Outline) -> Block:
    """Where to look: the `<article>` or `<main>` around the headline if it holds a story, or else the whole page."""
    for leaf, paragraph in outline.paragraphs.items():
        if paragraph.is_headline:
            for block in leaf.iterancestors("article", "main"):
                inside = outline.within(block)
                if (prose_size if block.tag == "article" else size)(inside) >= MIN_STORY:
                    return block
    return _lone_story(outline)


def _lone_story(outline: Outline) -> Block:
    """The page's only `<main>` or `<article>`, unless the headline or a story stands outside it."""
    for tag in ("main", "article"):
        blocks = list(outline.root.iter(tag))
        if len(blocks) == 1 and prose_size(inside := outline.within(blocks[0])):
            outside = list(set(outline.paragraphs.values()).difference(inside))
            if prose_size(outside) < MIN_STORY and not any(paragraph.is_headline for paragraph in outside):
                return blocks[0]
    return outline.root


def drop_above_headline(outline: Outline, scope: Block) -> None:
    """Outside an `<article>`, text above the headline is a ticker or the like, if a story follows the headline."""
    paragraphs = outline.within(scope)
    first = next((place for place, paragraph in enumerate(paragraphs) if paragraph.is_headline), 0)
    enough = max(MIN_STORY, MIN_BELOW_HEADLINE * prose_size(paragraphs))
    if scope.tag != "article" and prose_size(paragraphs[first:]) >= enough:
        for leaf in list(scope.iter("p"))[:first]:
            leaf.getparent().remove(leaf)


def main_paragraphs(outline: Outline, scope: Block, language: str | None) -> list[Paragraph]:
    """The paragraphs of the article. Where none is long enough for goose3 to score, all of the scope's."""
    best = best_block(outline, scope, language)
    if best is None:
        return outline.within(scope)
    paragraphs = _with_neighbours(outline, _widened(outline, best, scope), scope)
    return _lead(outline.within(scope), paragraphs[0]) + paragraphs


def without_links(paragraphs: list[Paragraph]) -> list[Paragraph]:
    """Drop links at either end, and links to other stories. A link that is a whole sentence is content."""
    solid = [not p.is_link or bool(_FULL_STOP.search(p.text)) for p in paragraphs]
    if not any(solid):
        return []
    inner = range(solid.index(True), len(solid) - solid[::-1].index(True))
    return [paragraphs[i] for i in inner if solid[i] or not paragraphs[i].is_teaser]


def _widened(outline: Outline, best: Block, scope: Block) -> Block:
    """goose3 picks one block, but pictures and advertisements cut many articles into several."""
    inside = outline.within(best)
    for outer in best.iterancestors():
        if best is scope or best.tag == "article":
            break
        if len(outer) > 1:
            wider = outline.within(outer)
            gain, added = prose_size(wider) - prose_size(inside), size(wider) - size(inside)
            if gain >= max(MIN_GAIN * prose_size(inside), MIN_GAIN_PROSE * added):
                best, inside = outer, wider
            elif added > MIN_GAIN * size(inside):
                break
        if outer is scope or outer.tag == "article":
            break
    return best


def _lead(paragraphs: list[Paragraph], first: Paragraph) -> list[Paragraph]:
    """The prose between the headline and the first paragraph chosen, such as an encyclopedia's summary."""
    between = dropwhile(lambda paragraph: not paragraph.is_headline, paragraphs[: paragraphs.index(first)])
    return [paragraph for paragraph in between if paragraph.is_prose]


def _with_neighbours(outline: Outline, best: Block, scope: Block) -> list[Paragraph]:
    """A lead or a closing paragraph often stands outside the chosen block: beside it, or further up in its article."""
    paragraphs = outline.within(best)
    while best is not scope and best.tag != "article":
        before = _up_to_last_prose(outline, best.itersiblings(preceding=True))
        after = _up_to_last_prose(outline, best.itersiblings(), or_list=scope is not outline.root)
        paragraphs = [*chain(*reversed(before)), *paragraphs, *chain(*after)]
        best = best.getparent() if scope is not outline.root else scope
    return paragraphs


def _up_to_last_prose(outline: Outline, blocks: Iterable[Block], or_list: bool = False) -> list[list[Paragraph]]:
    groups = [outline.within(block) for block in blocks]
    while groups and not (_is_mostly_prose(groups[-1]) or (or_list and _is_plain_list(groups[-1]))):
        groups.pop()
    return groups


def _is_plain_list(paragraphs: list[Paragraph]) -> bool:
    items = [paragraph for paragraph in paragraphs if paragraph.is_item and not paragraph.is_link]
    return len(items) > 1 and size(items) >= MIN_NEIGHBOUR_PROSE * size(paragraphs)


def _is_mostly_prose(paragraphs: list[Paragraph]) -> bool:
    return prose_size(paragraphs) >= MIN_NEIGHBOUR_PROSE * size(paragraphs)
