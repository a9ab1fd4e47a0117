"""Tell the end of a catalogue's index from a page of it that failed."""

from dataclasses import replace

from sitesift.check.catalogues import CatalogueState
from sitesift.gather.empty_pages import Ending, NoItemsError
from sitesift.gather.failures import PageFailure
from sitesift.gather.walk import IndexWalk
from sitesift.model.watches import BLIND_CHECKS_TO_TELL


def failed_index_page(walk: IndexWalk, known: CatalogueState, blind_checks: int) -> str:
    """Which index page failed, and why, if one did. The way that this list always ends is no failure."""
    end = walk.dead_end
    # A list may always have had a gap, but then it still has as many pages.
    has_new_gap = end and end.ending is Ending.GAP and walk.index_pages < known.index_pages
    usual_end = end.url if end and end.ending == known.ending and not has_new_gap else None
    if failure := next((each for each in _failures(walk) if each.url != usual_end), None):
        return f"{failure.url} ({failure.error})"
    if end is None or usual_end or walk.index_pages >= known.index_pages:
        return ""
    # Some sites offer a next page whenever the last is full.
    has_lasted = end.ending is Ending.EMPTY and blind_checks >= BLIND_CHECKS_TO_TELL
    return "" if has_lasted else f"{end.url} (it no longer lists items of its own)"


def with_end(catalogue: CatalogueState, walk: IndexWalk, *, is_complete: bool) -> CatalogueState:
    """Note how the list ends. A "next" page that has failed alike from the start ends it the second time."""
    ending = walk.dead_end.ending.value if walk.dead_end else ""
    if not is_complete:
        return catalogue if catalogue.index_pages else replace(catalogue, ending=ending)
    has_seen_all = _failures(walk) and not catalogue.index_pages
    reach = None if has_seen_all else catalogue.reach
    return replace(catalogue, ending=ending, index_pages=walk.index_pages, reach=reach)


def _failures(walk: IndexWalk) -> list[PageFailure]:
    """Of a page that came without items, a watch can tell more: it knows how the list used to end."""
    return [page for page in walk.lost_pages if not isinstance(page.error, NoItemsError)]
