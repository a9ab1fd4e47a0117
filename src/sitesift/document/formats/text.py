"""Plain text, by line."""

from sitesift.document.parsed import ParsedPage
from sitesift.document.segments import Block, Segments
from sitesift.document.text import normalise
from sitesift.model.options import Scope


def read(source: ParsedPage, scope: Scope) -> Segments:
    return by_line(source.text, scope)


def by_line(text: str, scope: Scope) -> Segments:
    if scope.selects:
        return Segments([], matched=False)
    return Segments([Block(line) for line in map(normalise, text.splitlines()) if line])
