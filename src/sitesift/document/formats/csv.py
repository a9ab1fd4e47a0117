"""CSV and its kin, by row."""

import csv
import io

from sitesift.document.parsed import MalformedError, ParsedPage
from sitesift.document.segments import Block, Segments
from sitesift.document.text import normalise
from sitesift.model.options import Scope


def read(source: ParsedPage, scope: Scope) -> Segments:
    if scope.select:
        return Segments([], matched=False)
    text = source.text.lstrip("\r\n")
    first, _, rest = text.partition("\n")
    delimiter = max(",;\t|", key=first.count)
    if first.rstrip("\r") == f"sep={delimiter}":  # A hint for Excel, and no row.
        text = rest
    try:
        rows = list(csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True))
    except csv.Error as error:
        raise MalformedError from error
    lines = (normalise(" | ".join(row)).rstrip(" |") for row in rows)
    return Segments([Block(line, item=True) for line in lines if line])
