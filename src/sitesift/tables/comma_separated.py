"""CSV by RFC 4180, in UTF-8, in which no text is a formula to a spreadsheet."""

import codecs
import csv
import re
from collections.abc import Iterable, Sequence
from typing import BinaryIO

from sitesift.tables.cells import Row, as_text

_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]")
# A lone dash, or one signed number with at most a unit: nothing here can call, refer or calculate.
_HARMLESS = re.compile(r"-+|[+-] ?[$€£¥]?\.?\d[\d.,: ]*(?:[eE][+-]?\d+|[%$€£¥]|°?[A-Za-z]{0,3})")


def write(stream: BinaryIO, columns: Sequence[str], rows: Iterable[Row]) -> None:
    writer = csv.writer(codecs.getwriter("utf-8")(stream))
    writer.writerow(map(_escaped, columns))
    writer.writerows([_escaped(row.get(name)) for name in columns] for row in rows)


def _escaped(value: object) -> str:
    text = as_text(value)
    return f"'{text}" if _FORMULA.match(text) and not _HARMLESS.fullmatch(text) else text
