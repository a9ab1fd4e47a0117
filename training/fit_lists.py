"""Fit the weights that choose a page's list, and that say whether it is the page's main list.

Each FOLDER holds sets of pages: SET/pages/ID.html, with SET/truth.json.

  A set of one site has {"pages": {ID: [RECORD, ...]}}: the items of each page's main list.
  A set of many sites has {"pages": {ID: {"url": ..., "text": ...}}}: each page's main content. If its name
  ends in collection, listing or forum, the list that holds most of that text is taken for the main list.
  Otherwise its pages are taken to have none.
"""

import argparse
import json
from collections import Counter
from collections.abc import Iterator, Sequence
from math import log
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple

from sitesift.document.parsed import ParsedPage
from sitesift.extract.lists.main_list import evidence
from sitesift.extract.lists.page import ListItem, ListPage
from sitesift.extract.lists.ranking import Features, ranked
from sitesift.extract.lists.series import find_series
from sitesift.extract.lists.weights import MainListWeights, RankingWeights
from sitesift.extract.search import fold
from sitesift.model.pages import Page
from sitesift.model.urls import host_of
from training import linear
from training.folds import folds
from training.linear import Choice
from training.search import Values, rewrite, values_of

WITH_LISTS = ("collection", "listing", "forum")
MIN_AGREEMENT = 0.15  # Where no list agrees this well with what is known, the page teaches nothing.
NEARLY_AS_GOOD = 0.85
FULL_ITEM = 150  # Characters. Counting no more of an item puts items before the sections that hold them.
MIN_TEXT = 8  # A shorter text may be in the main content by chance.
KNOWN_ITEMS_WEIGHT = 3.0  # Of a site with known items, against a page with known text.
MISSED_LIST_COST = 4.0  # Against that of a list on a page that has none.
KNOWN_TEXT_NOISE = 0.2  # The main content of many a shop is its advice, and not its goods.
MIN_ITEMS = 4
PENALTY = 1.0


class LabelledPage(NamedTuple):
    """A page's candidate lists, and what is known of them."""

    name: str
    site: str
    weight: float
    noise: float
    ranking: list[Features]
    evidence: list[Features]
    right: frozenset[int] | None  # None if the page has no main list.


def labelled_pages(folders: Sequence[Path]) -> Iterator[LabelledPage]:
    for truth in sorted(file for folder in folders for file in folder.glob("*/truth.json")):
        pages = json.loads(truth.read_bytes())["pages"]
        for name, known in pages.items():
            if isinstance(known, list) or "text" in known:
                yield from _labelled(truth.parent / "pages" / f"{name}.html", known, len(pages))


def _labelled(file: Path, known: Any, siblings: int) -> Iterator[LabelledPage]:
    set_name, has_items = file.parents[1].name, isinstance(known, list)
    source = ParsedPage(Page(file.read_bytes(), content_type="text/html"))
    page = ListPage(source, source.tree)
    candidates = ranked(page, find_series(page))
    right = None
    if has_items or set_name.endswith(WITH_LISTS):
        agree = _agreement_with_items if has_items else _agreement_with_text
        is_thread = set_name.endswith("forum")
        scores = [
            0.0 if not has_items and _is_prose(features, is_thread) else agree(page, series.items, known)
            for series, features in candidates
        ]
        if (best := max(scores, default=0.0)) < MIN_AGREEMENT:
            return
        right = frozenset(index for index, score in enumerate(scores) if score >= NEARLY_AS_GOOD * best)
    if candidates:
        yield LabelledPage(
            f"{set_name}/{file.stem}",
            set_name if has_items else host_of(known["url"]),
            KNOWN_ITEMS_WEIGHT / siblings if has_items else 1.0,
            0.0 if has_items else KNOWN_TEXT_NOISE,
            [features for _, features in candidates],
            [evidence(page, series, features) for series, features in candidates],
            right,
        )


def _is_prose(features: Features, is_thread: bool) -> bool:
    """Paragraphs, sections and answers to questions are main content too, but are not what the page lists."""
    signs = ("links", "dates", "images") if is_thread else ("links", "prices", "table")
    is_section = features["holds_list"] > 0.5 or (features["regular"] < 0.5 and not is_thread)
    is_part = is_section or features["paragraphs"] or features["count"] < log(MIN_ITEMS)
    return bool(is_part) or not any(features[name] > 0.5 for name in signs)


def _agreement_with_items(page: ListPage, items: list[ListItem], known: list[dict[str, Any]]) -> float:
    """F1, where an item is right if it holds the values of a known record that no other item took."""
    records, right = [[fold(str(value)) for value in record.values() if value] for record in known], 0
    for item in items:
        text = fold(page.tree.text(item.start, item.end))
        if record := next((each for each in records if all(value in text for value in each)), None):
            records.remove(record)
            right += 1
    return 2 * right / (len(items) + len(known))


def _agreement_with_text(page: ListPage, items: list[ListItem], known: dict[str, str]) -> float:
    """The root of the share of the main content that the items hold, times the share that hold any."""
    content = fold(known["text"] or "")
    texts = [set(map(fold, page.texts[item.start : item.end])) for item in items]
    repeats = Counter(text for each in texts for text in each)
    own = [[text for text in each if repeats[text] == 1 and len(text) >= MIN_TEXT] for each in texts]
    held = [min(sum(len(text) for text in each if text in content), FULL_ITEM) for each in own]
    return float((sum(held) / (len(content) or 1)) ** 0.5 * fmean(map(bool, held)))


def ranking_choices(pages: Sequence[LabelledPage]) -> list[Choice]:
    return [
        Choice(page.site, page.ranking, page.right, page.weight, page.noise) for page in pages if page.right
    ]


def main_list_choices(pages: Sequence[LabelledPage], ranking: Values) -> list[Choice]:
    """Between no list and the list that `ranking` puts first. A page with a wrong first list is left out."""
    choices = []
    for page in pages:
        sums = Choice(page.site, page.ranking, frozenset()).sums(ranking)
        first = sums.index(max(sums))
        options = [{}, page.evidence[first] | {"rank": sums[first]}]
        if page.right is None:
            choices.append(Choice(page.site, options, frozenset({0}), page.weight))
        elif first in page.right:
            choices.append(
                Choice(page.site, options, frozenset({1}), MISSED_LIST_COST * page.weight, page.noise)
            )
    return choices


def fit(pages: Sequence[LabelledPage]) -> tuple[Values, Values]:
    ranking = linear.fit(ranking_choices(pages), list(values_of(RankingWeights)), penalty=PENALTY)
    choices = main_list_choices(pages, ranking)
    return ranking, linear.fit(choices, list(values_of(MainListWeights)), penalty=PENALTY)


def verdicts(pages: Sequence[LabelledPage], ranking: Values, main_list: Values) -> Iterator[tuple[str, bool]]:
    for choice in ranking_choices(pages):
        yield "the right list is first", choice.is_made(ranking)
    for choice in main_list_choices(pages, ranking):
        kind = "it is then called the main list" if 1 in choice.right else "a page with none is given none"
        yield kind, choice.is_made(main_list)


def report(title: str, results: Sequence[tuple[str, bool]]) -> None:
    print(title)
    for kind, count in Counter(kind for kind, _ in results).items():
        print(f"  {kind}: {results.count((kind, True)) / count:.3f} of {count} pages")


def run(pages: Sequence[LabelledPage], *, write: bool) -> None:
    report("as the tables stand", [*verdicts(pages, values_of(RankingWeights), values_of(MainListWeights))])
    results: list[tuple[str, bool]] = []
    for _, held_out in folds(page.site for page in pages):
        weights = fit([page for page in pages if page.site not in held_out])
        results += verdicts([page for page in pages if page.site in held_out], *weights)
    report("cross-validated", results)
    ranking, main_list = fit(pages)
    report("fitted on all sites", [*verdicts(pages, ranking, main_list)])
    if write:
        rewrite(RankingWeights, ranking)
        rewrite(MainListWeights, main_list)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folders", metavar="FOLDER", type=Path, nargs="+")
    parser.add_argument("--write", action="store_true", help="rewrite the tables")
    args = parser.parse_args()
    run(list(labelled_pages(args.folders)), write=args.write)


if __name__ == "__main__":
    main()
