"""Quality floors on real pages."""

from pathlib import Path
from statistics import fmean, harmonic_mean

import pytest

from benchmarks.main_text import gold_sets, overlap, text_of, whole_sentences
from crawl.article import read_article

PAGES = Path(__file__).parents[3] / "shared" / "data" / "pages"

pytestmark = pytest.mark.skipif(not PAGES.is_dir(), reason=f"needs the benchmark pages in {PAGES}")


@pytest.mark.parametrize(
    ("name", "min_f1", "min_whole"), [("article-extraction-benchmark", 0.95, 0.96), ("magic-html, Chinese", 0.90, 0.90)]
)
def test_main_text_keeps_its_quality(name, min_f1, min_whole):
    pairs = [(text_of(read_article(case.page)), case.gold) for case in gold_sets(PAGES)[name]]
    precisions, recalls = zip(*(overlap(*pair) for pair in pairs), strict=True)
    assert all(text for text, _ in pairs)
    assert harmonic_mean([fmean(precisions), fmean(recalls)]) >= min_f1
    assert fmean(kept for pair in pairs for kept in whole_sentences(*pair)) >= min_whole
