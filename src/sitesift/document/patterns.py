"""Compile a user's regular expression, unless it would take memory that no time limit bounds."""

import re
from typing import TYPE_CHECKING

from sitesift.errors import InputError

if TYPE_CHECKING:
    from regex import Pattern

MAX_UNROLLED = 20_000  # `regex` compiles a{1000} as 1,000 copies: 100 million of them took over 1 GB.
_GROUP_SIZE = 10  # Even an empty group costs, and more than a letter: (){99999} took over 50 s.

_PIECE = re.compile(r"\\.|\[\^?\]?(?:\\.|[^]\\])*+\]|\{([\d\s]+)(?:,[\d\s]*)?\}|\S", re.DOTALL)
_RECURSION = re.compile(r"(?<!\\)\(\?(?:R|[+-]?\d|&|P[>&])")


def compiled(pattern: str, flags: int = re.IGNORECASE | re.MULTILINE) -> "Pattern[str]":
    import regex  # Slow to import, and few watches need it.

    try:
        if not _RECURSION.search(pattern) and not _unrolls_too_far(pattern):
            return regex.compile(pattern, int(flags))
    except (regex.error, ValueError, LookupError, OverflowError, RecursionError) as error:
        raise InputError(f"the pattern is not a regular expression ({str(error)[:80]!r})") from None
    raise InputError("the pattern repeats too much: lower its counts, and use no recursion")


def _unrolls_too_far(pattern: str) -> bool:
    sizes = [0]  # Of each group that is open.
    last = 0  # Of what a count would repeat.
    for piece in _PIECE.finditer(pattern):
        if piece[0] == "(":
            sizes.append(_GROUP_SIZE)
            continue
        if piece[0] == ")" and len(sizes) > 1:
            last = sizes.pop()
        elif piece[1]:
            last *= int("0" + "".join(piece[1].split()))
        elif piece[0] != "+":  # One or more is a copy and a loop.
            last = 1
        sizes[-1] += last
        if sizes[-1] > MAX_UNROLLED:
            return True
    return False
