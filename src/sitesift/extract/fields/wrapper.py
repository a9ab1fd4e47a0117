"""A wrapper that reads one row from a page, and refuses a page of another template."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from typing import Any, Self

from propcache import cached_property

from sitesift.document.html.regions import FRAME_TAGS
from sitesift.document.html.vocabulary import EMPHASIS
from sitesift.document.parsed import ParsedPage
from sitesift.document.tree import Node, ValueSpan, text_runs_in
from sitesift.errors import MismatchError
from sitesift.extract.extractor import NOTHING, Extractor, FieldValue, LocatedRow, Row
from sitesift.extract.fields import storage
from sitesift.extract.fields.alignment import PageAlignment
from sitesift.extract.fields.marks import FieldMatch, MarkedField, marked_spans
from sitesift.extract.fields.page_index import PageIndex
from sitesift.extract.fields.voting import FieldVoters
from sitesift.extract.shapes import shape_of
from sitesift.extract.weights import MatchWeights
from sitesift.model.changes import Record, Value
from sitesift.model.urls import without_credentials

_WITHIN_PROSE = EMPHASIS | {"a", "font"}
_FRAME_TAGS = FRAME_TAGS | {"head"}


class TemplateSignature:
    """The elements around the values of an example page, and their texts, which identify its template."""

    def __init__(self, sample: PageIndex, spans: Iterable[ValueSpan]) -> None:
        self._size = len(sample.text_runs)
        regions = dict.fromkeys(_region(span.node) for span in spans)
        text_runs = [each for node in regions for each in sample.tree.text_runs_of(node)]
        content = [each for each in text_runs if _FRAME_TAGS.isdisjoint(each.node.path.split("/"))]
        self._texts: dict[tuple[str, tuple[str, ...]], set[str]] = defaultdict(set)
        for each in content or text_runs:
            node = next(up for up in each.node.lineage() if up.classes or up.tag not in _WITHIN_PROSE)
            self._texts[node.path, node.classes].add(each.text)

    def fits(self, page: PageIndex, clear_values: int) -> bool:
        """Whether the page is of this template. A small overlap suffices if values were found clearly."""
        if not self._texts:
            return clear_values > 0
        reworded = [kind for kind, texts in self._texts.items() if page.text_set.isdisjoint(texts)]
        kept = 1 - len(reworded) / len(self._texts)
        shares_text = kept > 0
        for path, classes in reworded:
            if kept < MatchWeights.min_overlap:
                kept += _element_overlap(page, path, classes, self._texts[path, classes]) / len(self._texts)
        has_other_evidence = clear_values + shares_text >= 2 and len(page.text_runs) * 2 > self._size
        return kept >= (
            MatchWeights.min_overlap_with_evidence if has_other_evidence else MatchWeights.min_overlap
        )


class FieldWrapper(Extractor):
    """Reads each field by aligning a page with the example pages on which the field is marked."""

    of_records = False

    def __init__(self, fields: Iterable[MarkedField]) -> None:
        self.by_name: dict[str, MarkedField] = {field.name: field for field in fields}

    @property
    def samples(self) -> Record:
        return {
            name: _value(field, next(mark.values for mark in field.marks if not mark.decoy))
            for name, field in self.by_name.items()
        }

    @property
    def reads_scripts(self) -> bool:
        return bool(self.script_paths)

    def iter_rows(self, page: ParsedPage) -> list[Row]:
        return [{name: _found(self.by_name[name], each) for name, each in self._matched(page).items()}]

    def locate(self, page: ParsedPage) -> list[LocatedRow]:
        matches = self._matched(page)
        data = {name: _found(self.by_name[name], match).value for name, match in matches.items()}
        return [LocatedRow(0, 0, data, {name: nodes_of(match) for name, match in matches.items()})]

    def with_fields(self, names: dict[str, str]) -> Self:
        return type(self)(replace(self.by_name[old], name=new) for old, new in names.items())

    def to_json(self) -> dict[str, Any]:
        return storage.to_json(self.by_name.values())

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> Self:
        return cls(storage.from_json(data))

    def alignments(self, page: PageIndex) -> dict[PageIndex, PageAlignment]:
        """The page aligned with each example page, those most like it first."""
        samples = list(self._values)
        if len(samples) > 1:
            samples.sort(key=page.resemblance, reverse=True)
        return {sample: PageAlignment(sample, page, self._values[sample]) for sample in samples}

    def matches(self, page: PageIndex) -> dict[str, FieldMatch | None]:
        alignments = self.alignments(page)
        return {name: voters.decide(alignments) for name, voters in self._voters.items()}

    @cached_property
    def script_paths(self) -> set[str]:
        """Where its values stand in the data of scripts. With none, no script is ever read."""
        spans = (span for field in self.by_name.values() for mark in field.marks for span in mark.spans)
        return {span.node.path for span in spans if span.node.is_script_data}

    def _matched(self, source: ParsedPage) -> dict[str, FieldMatch | None]:
        has_subdocuments = any(sample.tree.has_subdocuments for sample in self._values)
        page = PageIndex(source.tree_with_scripts(self.script_paths, subdocuments=has_subdocuments))
        matches = self.matches(page)
        clear = sum(match.confidence >= MatchWeights.clear for match in matches.values() if match)
        if not any(each.fits(page, clear if clear * 2 >= len(matches) else 0) for each in self._templates):
            raise MismatchError(
                f"{without_credentials(source.page.address) or 'the page'} does not match this wrapper: "
                "it may be an error or a login page; if it is not, teach the wrapper this page"
            )
        return matches

    @cached_property
    def _voters(self) -> dict[str, FieldVoters]:
        return {name: FieldVoters(field) for name, field in self.by_name.items()}

    @cached_property
    def _values(self) -> dict[PageIndex, set[int]]:
        """The example pages, each with its text runs that hold values."""
        return {sample: text_runs_in(spans) for sample, spans in marked_spans(self.by_name.values()).items()}

    @cached_property
    def _templates(self) -> list[TemplateSignature]:
        fields = self._voters.values()
        places = {sample: [voters.main_place(sample) for voters in fields] for sample in self._values}
        return [TemplateSignature(sample, filter(None, spans)) for sample, spans in places.items()]


def nodes_of(match: FieldMatch | None) -> list[Node]:
    return list(dict.fromkeys(span.node for span in match.spans)) if match else []


def _value(field: MarkedField, values: tuple[str, ...]) -> Value:
    return list(values) if field.many or len(values) > 1 else values[0]


def _found(field: MarkedField, match: FieldMatch | None) -> FieldValue:
    return FieldValue(_value(field, match.values), round(match.confidence, 2)) if match else NOTHING


def _region(node: Node) -> Node:
    return next(
        each for each in node.lineage() if each.size >= MatchWeights.signature_size or each.depth <= 1
    )


def _element_overlap(page: PageIndex, path: str, classes: tuple[str, ...], texts: set[str]) -> float:
    """How far the page has an element of the sample: 1 with the same classes, less for the tags alone."""
    if path == "/text/line":  # Plain text has only the form of its lines to go by.
        return float(not set(map(shape_of, texts)).isdisjoint(map(shape_of, page.by_text)))
    nodes = page.tree.at(path)
    if any(node.classes == classes for node in nodes):
        return 1.0
    if any(node.classes for node in nodes):
        return MatchWeights.other_classes
    return MatchWeights.other_divs if path.replace("/div", "") in page.paths_without_divs else 0.0
