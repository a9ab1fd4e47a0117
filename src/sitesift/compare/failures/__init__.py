"""Tell a reply that is not the page asked for from a page that changed."""

from collections.abc import Callable

from sitesift.document import Document


def why_failed(
    document: Document, baseline: Callable[[], Document] | None, *, requested_url: str, browser: bool
) -> str | None:
    """One line if this is no real page."""
    if not document.page.body.strip():
        return "the server sent an empty page"
    if document.tree and len(document.blocks) < 5 and document.tree.meta_refresh():
        return "the page only redirects to another: watch that address instead"
    return None
