"""What a wrapper remembers: example pages, and where on them each field's value stands."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from sitesift.extract.fields.contexts import Survey
from sitesift.extract.fields.cutting import cut_out
from sitesift.extract.fields.lists import Items, Run, siblings_of_one
from sitesift.extract.fields.locating import locate
from sitesift.extract.fields.pairing import Pairing
from sitesift.extract.outline import Span


class Reading(NamedTuple):
    values: tuple[str, ...]
    spans: tuple[Span, ...]
    confidence: float


class Tally(NamedTuple):
    """How a mark fared on the other pages that were learned from."""

    right: int = 0
    wrong: int = 0
    doubtful: int = 0  # It found nothing, or it stayed the same while other marks changed.

    def plus(self, other: "Tally") -> "Tally":
        return Tally(*map(sum, zip(self, other, strict=True)))


@dataclass(frozen=True, eq=False)
class Mark:
    """One occurrence of a field's example on one page. A field has several, and they vote."""

    sample: Survey
    spans: tuple[Span, ...]  # One for each value.
    tally: Tally = Tally()
    decoy: bool = False  # The page lacks the field, and this is what was mistaken for it.

    @cached_property
    def values(self) -> tuple[str, ...]:
        return tuple(span.value(self.sample.outline) for span in self.spans)

    def read(self, pairing: Pairing) -> Reading | None:
        """What stands on the paired page where this mark does on its sample."""
        if not (located := locate(pairing, self.spans)):
            return None
        page, example = pairing.page, self.spans[0]
        if len(self.spans) > 1:
            spans, fit = self._list.collect(located.context), 1.0
        elif cut := cut_out(self.sample.outline, example, located.context):
            spans, fit = siblings_of_one(self.sample, example, page, cut.span) or [cut.span], cut.fit
        else:
            return None
        values = tuple(span.value(page.outline) for span in spans)
        return Reading(values, tuple(spans), located.agreement * (0.4 + 0.6 * fit)) if spans else None

    @cached_property
    def _list(self) -> Items | Run:
        if len({span.box for span in self.spans}) < len(self.spans):
            return Run(self.sample.outline, self.spans)
        return Items(self.sample, self.spans)


@dataclass(frozen=True)
class Field:
    name: str
    marks: tuple[Mark, ...]
    many: bool = False  # Whether its value is a list even where a page has only one.
