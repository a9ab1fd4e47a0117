"""Check a page as earlier releases read it: with its consent dialog, and no frames or shadow roots."""

from collections.abc import Sequence
from dataclasses import replace

from sitesift.check.inputs import CheckInput
from sitesift.check.reader import PageReader
from sitesift.document.html.frames import FLATTENED_PARTS
from sitesift.document.reading import read, read_parsed
from sitesift.model.changes import Change
from sitesift.model.options import Scope
from sitesift.model.pages import FetchResult
from sitesift.noise.masking import FilteredDiff, Sample


def selects_what_was_left_out(options: Scope, fetched: FetchResult) -> bool:
    """Whether the selectors match only in the unflattened page, as those for a consent dialog do."""
    if not (options.select and fetched.unflattened) or fetched.unflattened == fetched.page:
        return False
    scope = Scope(select=options.select)
    return not read(fetched.page, scope).matched and read(fetched.unflattened, scope).matched


def changes_in_flattened_parts(
    check: CheckInput, pages: PageReader, *, besides: Sequence[Change]
) -> list[Change]:
    """What has changed in the frames and shadow roots since the baseline."""
    without = replace(check.options, ignore=(*check.options.ignore, FLATTENED_PARTS))
    ends = pages.baseline, pages.latest
    outer = [Sample(read_parsed(end.document.source, without), end.server_time) for end in ends]
    elsewhere = {(change.old, change.new) for change in _changes(check, outer)}
    told = {change.new for change in besides if change.new}  # What fills a slot is in the page either way.
    changes = _changes(check, ends)
    return [each for each in changes if (each.old, each.new) not in elsewhere and each.new not in told]


def _changes(check: CheckInput, ends: Sequence[Sample]) -> Sequence[Change]:
    return FilteredDiff(ends[0], ends[1], check.page.masks, check.page.clocks).changes(check.options.kinds)
