"""Tell the number of a clause from an amount, an ordinal or an initial that opens a line."""

import re
from string import ascii_lowercase

from propcache import cached_property

from sitesift.diffing.importance.typography import differ_in_typography
from sitesift.document import Document

# "7.", "(b)", "iv)" or "10.2".
_NUMBER = re.compile(
    r"(?:§ ?)?(?:\(?(?:\d{1,2}(?:\.\d{1,2})*|[a-zA-Z]|[ivx]{2,5}|[IVX]{2,5})[.)、](?!\d)"
    r"|\d{1,2}(?:\.\d{1,2})+ ) ?(?=[^\W\d]|[\"“])"
)
_LAST_COUNTER = re.compile(r"(\w+)(?=\W*$)")
_ROMAN_UNITS = ("", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix")
_SEQUENCES = (
    [str(number) for number in range(1, 100)],
    list(ascii_lowercase),
    ["x" * tens + units for tens in range(4) for units in _ROMAN_UNITS][1:],
)


def number_of(text: str) -> str:
    """What opens the text and looks like a clause's number, if anything does."""
    found = _NUMBER.match(text)
    return found[0] if found else ""


def differ_in_number(old: str, new: str) -> bool:
    """Whether they say the same after what looks like a clause's number."""
    was, now = number_of(old), number_of(new)
    return was != now and differ_in_typography(old.removeprefix(was), new.removeprefix(now))


class Numbering:
    """The numbers that open one document's blocks."""

    def __init__(self, document: Document) -> None:
        self._document = document

    def includes(self, number: str) -> bool:
        """Whether "10.4" is one of a series, as the page's "10.1" and its "10.3" or "10.5" show."""
        head, counter, tail = _LAST_COUNTER.split(_spelled(number))
        for sequence in (each for each in _SEQUENCES if counter in each):
            at = sequence.index(counter)
            first, *neighbours = (
                f"{head}{each}{tail}" in self._numbers
                for each in (sequence[0], *sequence[max(at - 1, 0) : at], *sequence[at + 1 : at + 2])
            )
            if first and any(neighbours):
                return True
        return False

    @cached_property
    def _numbers(self) -> set[str]:
        return {_spelled(number_of(block.text)) for block in self._document.blocks}


def _spelled(number: str) -> str:
    return number.strip(". ").lower()
