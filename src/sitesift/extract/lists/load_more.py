"""Find the "load more" button that follows a page's list, in markup that no browser has expanded."""

from itertools import takewhile

from sitesift.document.dom import Element, lineage
from sitesift.document.html.visibility import looks_hidden
from sitesift.document.links import absolute_url
from sitesift.document.page_url import base_url
from sitesift.document.parsed import ParsedPage
from sitesift.document.text import normalise
from sitesift.document.tree import Node
from sitesift.document.urls import is_same_list
from sitesift.extract.lists.discovery import MarkupList, find_lists
from sitesift.extract.lists.page import target_of
from sitesift.lexicon.load_more import MAX_CAPTION_LENGTH, says_load_more

_SCRIPTED = (
    "button, input[type=button], [role=button], [onclick], a:not([href]), a[href=''], a[href^='#'],"
    " a[href^=javascript], :is(div, span, li):is([class*=more i], [id*=more i], [class*=btn i])"
)
_OF_NO_USE = "[disabled], .disabled, [aria-disabled=true], [aria-haspopup], aside, header, dialog"
_PAGE_FOOTER = "footer:not(main *, section *, article *)"
_MAX_TEXT_RUNS_BETWEEN = 12  # Room for "Showing 24 of 96", or for a pager.
_MAX_LENGTH_BETWEEN = 200


def load_more_label(page: ParsedPage) -> str | None:
    """What the button says with which a script would load more of the page's list, if there is one."""
    buttons = _labelled(page, _SCRIPTED)
    found = _after_the_list(page, [each for each in buttons if not _is_link(each)])
    return None if found is None else _label(found)


def load_more_link(page: ParsedPage) -> str | None:
    """The address of the list's next page, if a link that says "load more" has one."""
    base = base_url(page) if page.is_html else ""
    links = {
        link: absolute_url(base, target_of(link)) for link in _labelled(page, "a[href]") if target_of(link)
    }
    onward = [link for link, url in links.items() if url and is_same_list(url, page.page.address)]
    found = _after_the_list(page, onward)
    return None if found is None else links[found]


def _labelled(page: ParsedPage, selector: str) -> list[Element]:
    labelled = (
        (each for each in page.dom.select(selector) if says_load_more(_label(each))) if page.is_html else ()
    )
    return [each for each in labelled if _is_usable(each)]


def _label(element: Element) -> str:
    return normalise(element.text) or element.attr("value") or element.attr("aria-label") or ""


def _is_usable(element: Element) -> bool:
    is_off = element.closest(f"{_OF_NO_USE}, {_PAGE_FOOTER}") or element.select_one(_OF_NO_USE)
    return not (is_off or any(map(looks_hidden, lineage(element))))


def _is_link(element: Element) -> bool:
    link = element.closest("a[href]") or element.select_one("a[href]")
    return link is not None and bool(target_of(link))


def _after_the_list(page: ParsedPage, buttons: list[Element]) -> Element | None:
    """Finding the list is slow, so it waits until some button has the right words."""
    if not buttons or (found := next(find_lists(page, page.tree), None)) is None:
        return None
    gap = _gap_after(found)
    tags = ", ".join({button.tag for button in buttons})
    nodes = [node for node in page.tree.select(tags) if node.element in buttons]
    # The last item's own button may seem to follow the list, but then other items have its like.
    of_items = {node.path for node in nodes if found.members[0].start <= node.start < found.members[-1].start}
    after = (node for node in nodes if node.start in gap and node.path not in of_items)
    return next((node.element for node in after if not _unfolds_text(node, found)), None)


def _unfolds_text(button: Node, found: MarkupList) -> bool:
    """Whether it has a box to itself with a long text, as a description's "Show more" has."""
    box = button
    while box.parent and box.size == button.size:
        box = box.parent
    texts = found.page.texts[box.start : button.start] if box.start >= found.members[-1].end else ()
    return any(len(text) > MAX_CAPTION_LENGTH for text in texts)


def _gap_after(found: MarkupList) -> range:
    """The text runs that follow the list, up to the next heading or paragraph."""
    page, last = found.page, found.members[-1]
    is_button = says_load_more(page.tree.text(last.start, last.end))  # It was built like an item.
    start = last.start if is_button else last.end
    headings = {heading.start for heading in page.headings}
    runs = range(start, min(start + _MAX_TEXT_RUNS_BETWEEN, len(page.texts)))
    short = takewhile(lambda at: at not in headings and len(page.texts[at]) <= _MAX_LENGTH_BETWEEN, runs)
    return range(start, start + len(list(short)) + 1)
