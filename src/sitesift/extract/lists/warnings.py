"""Tell the user that a fetched page may have only a part of its list."""

from sitesift.document.parsed import ParsedPage
from sitesift.extract.lists.load_more import load_more_label
from sitesift.model.expansion import EarlyStop
from sitesift.model.pages import MAX_PAGE_BYTES

# A watch stores its warning, so these hold no figure that varies from one check to the next.
_STOPS = {
    EarlyStop.LOADS: "the list goes on past the limit of index pages: raise --max-index-pages for more",
    EarlyStop.ROWS: "the list goes on past the limit of items: raise --max-pages for more",
    EarlyStop.TIME: "the list may go on, but loading it hit the time limit: raise SITESIFT_TIMEOUT for more",
    EarlyStop.SIZE: (
        f"the list goes on past the size limit of a page ({MAX_PAGE_BYTES // 1_000_000} MB):"
        " narrow it with the site's own filters"
    ),
    EarlyStop.FAILED: "the list may go on, but the site failed to send its next rows: try again later",
    EarlyStop.LEAVES: (
        "the list may go on, but its button would send a form or leave the page:"
        " if that is safe, press it with a --step"
    ),
}


def list_warning(page: ParsedPage) -> str:
    """Why rows may be missing, and what to do. Empty if there is no sign of that."""
    if expansion := page.page.expansion:
        return _STOPS[expansion.stop] if expansion.stop else ""
    label = load_more_label(page)
    return f"the list goes on behind its “{label}” button: use --browser to load the rest" if label else ""
