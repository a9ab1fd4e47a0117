"""What a watch selects and ignores, in the words of its page and never as a selector or a pattern."""

from contextlib import suppress

from propcache import cached_property

from sitesift.document.anchors import WITHOUT_TEXT, RegionFinder, label_of
from sitesift.document.dom import Element, plain_text
from sitesift.document.filters import MAX_PATTERN_SECONDS
from sitesift.document.parsed import ParsedPage
from sitesift.document.patterns import compiled
from sitesift.document.reading import read_parsed
from sitesift.document.text import normalise, shorten
from sitesift.errors import SitesiftError
from sitesift.model.options import Scope
from sitesift.model.watches import Watch
from sitesift.service import Service
from sitesift.web.picker.word_edits import in_place

MAX_SHOWN_CHARACTERS = 70


def text_in(element: Element) -> str:
    return normalise(plain_text(element))


def shown_text(text: str) -> str:
    return shorten(text, MAX_SHOWN_CHARACTERS) or WITHOUT_TEXT


class ScopeTexts:
    """Reads the watch's newest version, if it is asked about anything."""

    def __init__(self, service: Service, watch: Watch) -> None:
        self._history, self._watch = service.history, watch

    @cached_property
    def _page(self) -> ParsedPage:
        return ParsedPage(self._history.read(self._history.version(self._watch)).page)

    @cached_property
    def _finder(self) -> RegionFinder:
        return RegionFinder(self._page.dom)

    @cached_property
    def _lines(self) -> list[str]:
        return [block.text for block in read_parsed(self._page, Scope()).blocks]

    def now(self, option: str, value: str) -> str | None:
        """What one value of an option takes of the newest version. None if it finds nothing there."""
        with suppress(SitesiftError, TimeoutError):
            match option:
                case "regions" | "ignore_regions" if self._page.is_html:
                    find = self._finder.to_watch if option == "regions" else self._finder.to_ignore
                    return None if (element := find(value)) is None else shown_text(text_in(element))
                case "select" | "ignore":
                    part = read_parsed(self._page, Scope(select=(value,)))
                    return shown_text(" ".join(each.text for each in part.blocks)) if part.matched else None
                case "ignore_regex":
                    return self._first_match(value)
                case "ignore_text":
                    return value
        return None

    def picked(self, option: str, value: str) -> str:
        """What a region said when it was picked. Nothing is remembered of a selector or a pattern."""
        return label_of(value) if option in ("regions", "ignore_regions") else ""

    def _first_match(self, pattern: str) -> str | None:
        for line in self._lines:
            if found := compiled(pattern, 0).search(line, timeout=MAX_PATTERN_SECONDS):
                before, after = line[: found.start()], line[found.end() :]
                return in_place(before, after) if before or after else shown_text(line)
        return None
