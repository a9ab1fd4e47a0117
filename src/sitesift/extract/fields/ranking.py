"""Order columns as a person would keep them: the title, and then each time the one that adds the most."""

from collections.abc import Mapping, Sequence
from decimal import Decimal
from statistics import fmean

from sitesift.document.html.vocabulary import HEADINGS
from sitesift.extract.fields.columns import CandidateField, words_in
from sitesift.extract.fields.features import (
    Features,
    column_features,
    crowding_features,
    repetition_features,
    runs_together,
    stock_share,
    weighed,
)
from sitesift.extract.fields.naming import key_of, stated_name
from sitesift.extract.fields.page_index import PageIndex
from sitesift.extract.fields.value_types import ValueType
from sitesift.extract.fields.weights import ColumnThresholds
from sitesift.extract.shapes import has_letters
from sitesift.scoring import jaccard

_MAX_TITLE_LENGTH = 250


class ColumnRanking:
    """The features of some columns. They are weighed anew for each order that is asked for."""

    def __init__(self, columns: Sequence[CandidateField], prices: Mapping[PageIndex, Decimal | None]) -> None:
        """`prices` has the price of what each page offers."""
        self.title = _title(columns)
        starts = _starts(self.title) if self.title else {}
        self._features = {column: column_features(column, starts, prices) for column in columns}
        self._relations: dict[tuple[CandidateField, CandidateField], tuple[Features, Features]] = {}

    def by_own_score(self) -> list[CandidateField]:
        scores = self._scores()
        return sorted(scores, key=lambda column: (column is not self.title, -scores[column]))

    def best(self, count: int) -> list[CandidateField]:
        scores = self._scores()
        chosen: list[CandidateField] = []
        # Repeating several columns is no worse than repeating one.
        novelty = dict.fromkeys(scores, 1.0)
        while scores and len(chosen) < count:
            best = max(scores, key=lambda column: (column is self.title, scores[column] * novelty[column]))
            chosen.append(best)
            del scores[best]
            for column in scores:
                repetition, crowding = self._relation(column, best)
                if repetition:
                    novelty[column] = min(novelty[column], weighed(repetition))
                if crowding:
                    scores[column] *= weighed(crowding)
        return chosen

    def _scores(self) -> dict[CandidateField, float]:
        return {column: weighed(features) for column, features in self._features.items()}

    def _relation(self, column: CandidateField, earlier: CandidateField) -> tuple[Features, Features]:
        if (pair := (column, earlier)) not in self._relations:
            name = "title" if earlier is self.title else stated_name(earlier)
            self._relations[pair] = repetition_features(*pair, name), crowding_features(*pair, name)
        return self._relations[pair]


def _title(columns: Sequence[CandidateField]) -> CandidateField | None:
    """The column that names each page's subject, if any does."""
    if not columns:
        return None
    titles = {page: words_in(page.title) for page in columns[0].confidences}
    site_name = frozenset.intersection(*titles.values())
    own_words = {page: words - site_name for page, words in titles.items()}
    scores = {column: _title_score(column, own_words) for column in columns}
    best = max(scores, key=scores.__getitem__)
    if scores[best] < ColumnThresholds.min_title_score:
        return None
    shorter = (column for column in columns if scores[column] and _is_core_of(column, best))
    return max(shorter, key=scores.__getitem__, default=best)


def _is_core_of(column: CandidateField, title: CandidateField) -> bool:
    """Whether it is "Blue Door", and the title adds only "(Paperback)", or a "Review" that all pages add."""
    if column.whole:
        return False
    pairs = [
        (column.values[page][0], whole) for page, (whole,) in title.values.items() if page in column.cells
    ]
    added = [whole.replace(core, "", 1).strip() for core, whole in pairs if _is_most_of(core, whole)]
    is_note = len(set(added)) == 1 or all(text.endswith(")") for text in added)
    return is_note and len(added) * 2 > len(title.cells)


def _is_most_of(core: str, whole: str) -> bool:
    return core in whole and ColumnThresholds.min_title_core <= len(core) / len(whole) < 1


def _title_score(column: CandidateField, titles: dict[PageIndex, frozenset[str]]) -> float:
    """A title is a heading, or has the key of one, and says what the `title` element says."""
    texts = column.texts()
    is_wording = column.value_type in (ValueType.OTHER, ValueType.PROSE) and all(map(has_letters, texts))
    if column.many or not is_wording or max(map(len, texts)) > _MAX_TITLE_LENGTH:
        return 0.0
    evidence = fmean(_agreement(words, titles[page]) for page, words in column.words.items())
    opens = (page.title.startswith(values[0]) for page, values in column.values.items())
    evidence += ColumnThresholds.title_opening * fmean(opens)
    evidence += max(map(_title_markup, (column, *column.duplicates)))
    if all((each.whole or each).node.tag in ("title", "meta") for each in (column, *column.duplicates)):
        evidence *= ColumnThresholds.title_unconfirmed * (1 - stock_share(texts))
    evidence *= ColumnThresholds.title_cut if column.whole and column.whole.node.tag != "title" else 1
    return evidence * len(set(texts)) / len(titles)


def _agreement(words: frozenset[str], title: frozenset[str]) -> float:
    """A word that the `title` element lacks counts against more than one that it adds, as it often does."""
    return (len(words & title) / max(len(words), 1) + jaccard(words, title)) / 2


def _title_markup(column: CandidateField) -> float:
    page, (span, *_) = column.first
    if span.node.is_data:
        is_own_name = key_of(span) in ("name", "title", "headline")
        return ColumnThresholds.title_key * (is_own_name and not column.whole)
    if span.node.tag == "title":
        return ColumnThresholds.title_part * bool(column.whole)
    heading = next((node for node in span.node.lineage() if node.tag in HEADINGS), None)
    if heading is None or runs_together(page, span):
        return ColumnThresholds.title_shown
    share = len(column.texts()[0]) / len(page.tree.text_of(heading))
    level = ColumnThresholds.title_in_h1 if heading.tag == "h1" else ColumnThresholds.title_in_subheading
    return ColumnThresholds.title_shown + level * share


def _starts(title: CandidateField) -> dict[PageIndex, int]:
    """For each page, the text run at which its body shows the title."""
    starts: dict[PageIndex, int] = {}
    for column in sorted((title, *title.duplicates), key=_title_markup):
        starts |= {page: span.start for page, (span, *_) in column.cells.items() if span.is_in_body}
    return starts
