"""Keep a headline in order where it has text that is written from right to left.

The marks are those of the Unicode Bidirectional Algorithm (UAX #9), which every browser follows.
"""

import re
from unicodedata import bidirectional

LEFTWARD_ARROW = "\u200f←\u200f"  # The marks keep its sides in order, even if both are Latin.

_LEFT_TO_RIGHT, _RIGHT_TO_LEFT, _AS_IT_BEGINS, _END = "\u2066", "\u2067", "\u2068", "\u2069"
_IS_RIGHT_TO_LEFT = {"L": False, "R": True, "AL": True}
_PARTS = re.compile(r"(?:([^“”→:]+): )?(.*?)(?: (\(and [\d,]+ more\)))?", re.DOTALL)
_QUOTATION = re.compile("(?<=“)[^“”]+(?=”)")


def isolated(headline: str) -> str:
    """With its label, its quotations and its count each set apart, so that none runs into the next."""
    if headline.isascii() or not (any(_directions(headline)) and (parts := _PARTS.fullmatch(headline))):
        return headline
    label, edit, count = parts.groups()
    is_right_to_left = next(iter(_directions(edit)), True)
    edit = _QUOTATION.sub(lambda quotation: _apart(quotation[0]), edit)
    if is_right_to_left:  # A browser does not mirror an arrow, which would point from the new to the old.
        edit = edit.replace("→", LEFTWARD_ARROW)
    line = (f"{_apart(label)}: " if label else "") + edit + (f" {_apart(count)}" if count else "")
    return _apart(line, _RIGHT_TO_LEFT if is_right_to_left else _LEFT_TO_RIGHT)


def _apart(text: str, direction: str = _AS_IT_BEGINS) -> str:
    return f"{direction}{text}{_END}"


def _directions(text: str) -> list[bool]:
    """For each letter, whether it is written from right to left."""
    return [_IS_RIGHT_TO_LEFT[kind] for kind in map(bidirectional, text) if kind in _IS_RIGHT_TO_LEFT]
