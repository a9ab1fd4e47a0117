"""Two pages of one template, aligned: first by their texts, then by their markup where the texts differ."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Hashable
from functools import cached_property

from sitesift.align import Gap, Run, align, gaps
from sitesift.extract.fields.contexts import Context
from sitesift.extract.fields.surveys import Survey
from sitesift.extract.outline import Box, Segment
from sitesift.extract.shapes import shape_of

_LANDMARK_REACH = 4
_MOST_RECORDS = 20


class Pairing:
    """`sample` is an example page, in which the segments `values` are data even where `page` has them too."""

    def __init__(self, sample: Survey, page: Survey, values: frozenset[int] = frozenset()) -> None:
        self.sample = sample
        self.page = page
        self.values = values
        self._by_name: dict[Box, bool] = {}
        self._in_gaps: dict[int, dict[int, int]] = {}

    @cached_property
    def kept(self) -> dict[int, int]:
        """The template: each segment of the sample that the page has too, with where the page has it."""
        pairs = ((run.old + step, run.new + step) for run in self._runs for step in range(run.length))
        return dict(pairs)

    @cached_property
    def kept_from(self) -> dict[int, int]:
        return {new: old for old, new in self.kept.items()}

    def counterpart(self, index: int) -> int | None:
        """The segment of the page that stands where this one of the sample does."""
        if index in self.kept:
            return self.kept[index]
        if (gap := self.gap_around(index)) is None:
            return None
        if gap.old.start not in self._in_gaps:
            self._in_gaps[gap.old.start] = self._align_markup(gap)
        return self._in_gaps[gap.old.start].get(index)

    def gap_around(self, index: int) -> Gap | None:
        at = bisect_right(self._gaps, index, key=lambda gap: gap.old.start) - 1
        return self._gaps[at] if at >= 0 and index in self._gaps[at].old else None

    def goes_by_name(self, old: Context) -> bool:
        """Whether the page has records of the same names, as the next version of a price list does."""
        if not (old.record_name and old.record and old.record.parent):
            return False
        if old.record not in self._by_name:
            others = [box for box in old.record.parent.children[:_MOST_RECORDS] if box.tag == old.record.tag]
            names = [
                self.sample.name_of(box) for box in others if box.children[:1] and box.children[0].tag != "th"
            ]
            shared = sum(name in self.page.by_text for name in names)
            self._by_name[old.record] = old.record_name in self.page.by_text or shared * 3 >= len(names) > 1
        return self._by_name[old.record]

    def landmark(self, survey: Survey, index: int, step: int) -> tuple[str, int] | None:
        """The nearest text before or after a segment that both pages have, and how far away it is."""
        other = self.page if survey is self.sample else self.sample
        for distance, near in enumerate(survey.worded(index, step, _LANDMARK_REACH)):
            text = survey.segments[near].text
            if text in other.by_text and text not in self._value_texts:
                return text, distance
        return None

    @cached_property
    def _value_texts(self) -> set[str]:
        return {self.sample.segments[index].text for index in self.values}

    @cached_property
    def _runs(self) -> list[Run]:
        old: list[Hashable] = [segment.text for segment in self.sample.segments]
        for index in self.values:
            old[index] = index
        return align(old, [segment.text for segment in self.page.segments])

    @cached_property
    def _gaps(self) -> list[Gap]:
        return [
            gap for gap in gaps(self._runs, len(self.sample.segments), len(self.page.segments)) if gap.old
        ]

    def _align_markup(self, gap: Gap) -> dict[int, int]:
        old = [token for index in gap.old for token in _markup(self.sample.segments[index])]
        new = [token for index in gap.new for token in _markup(self.page.segments[index])]
        agreed = Counter(
            ((run.old + step) // 4, (run.new + step) // 4)
            for run in align(old, new)
            for step in range(run.length)
        )
        return {gap.old[old]: gap.new[new] for (old, new), _ in reversed(agreed.most_common())}


def _markup(segment: Segment) -> tuple[Hashable, ...]:
    """Four tokens a segment, so that more of them agree the more alike two segments are."""
    box = segment.box
    return (box.tag,), box.path, (box.tag, box.names), (shape_of(segment.text[:20]), None)
