"""Tell a page of an example's template from an error or a login page, which may share its menus and footer."""

from collections import defaultdict
from collections.abc import Iterable
from statistics import fmean

from sitesift.extract.fields.contexts import Survey
from sitesift.extract.outline import Box, Span

# On 16 sites, pages of the same template kept 0.55 or more in 98% of cases, and those with a login
# form in place of their content at most 0.35.
_CLEARLY_KEPT = 0.45
_BARELY_KEPT = 0.2
# What is looked at is the innermost box around each value that has this many segments.
_LEAST_SEGMENTS = 15
_FRAME_TAGS = frozenset({"nav", "footer", "head"})


class Template:
    """The kinds of element that stand around the values of an example page, and what they say."""

    def __init__(self, sample: Survey, spans: Iterable[Span]) -> None:
        self._size = len(sample.segments)
        regions = {_region(span.box) for span in spans}
        segments = [each for box in regions for each in sample.segments[box.start : box.end]]
        self._texts: dict[tuple[str, tuple[str, ...]], set[str]] = defaultdict(set)
        for each in [
            each for each in segments if _FRAME_TAGS.isdisjoint(each.box.path.split("/"))
        ] or segments:
            self._texts[each.box.path, each.box.classes].add(each.text)

    def fits(self, page: Survey, *, values_found: bool) -> bool:
        """A page that has kept little must be of about the same size, and show most values clearly."""
        kept = fmean(
            [_kept(page, *kind, texts) for kind, texts in self._texts.items()] or [float(values_found)]
        )
        return kept >= _CLEARLY_KEPT or (
            kept >= _BARELY_KEPT and values_found and len(page.segments) * 2 > self._size
        )


def _region(box: Box) -> Box:
    return next(each for each in box.lineage() if each.end - each.start >= _LEAST_SEGMENTS or each.depth <= 1)


def _kept(page: Survey, path: str, classes: tuple[str, ...], texts: set[str]) -> float:
    """In full if the page has such an element or one of its texts; less for the same tags alone."""
    if not page.by_text.keys().isdisjoint(texts):
        return 1.0
    if path in page.by_path and not path.startswith("/text"):
        return 1.0 if any(box.classes == classes for box in page.by_path[path]) else 0.5
    return 0.25 if path.replace("/div", "") in page.paths_without_divs else 0.0
