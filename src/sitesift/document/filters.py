"""Apply a user's texts, patterns and filters to a page's blocks."""

from collections.abc import Callable, Iterable
from functools import partial
from time import monotonic
from typing import TYPE_CHECKING, TypeAlias

from sitesift.document.segments import Block
from sitesift.document.text import normalise
from sitesift.errors import InputError, PageError
from sitesift.model.options import Scope

if TYPE_CHECKING:
    from regex import Pattern

MOST_PATTERN_SECONDS = 2.0  # For one pattern, on all of a page.
_Filter: TypeAlias = Callable[[list[Block]], list[Block]]
# From a pattern, a block's text and the seconds left, to the texts that take the block's place.
_Edit: TypeAlias = Callable[["Pattern[str]", str, float], Iterable[str]]


def filters_of(scope: Scope) -> list[_Filter]:
    """The steps that `scope` asks for, in order. InputError if one is malformed."""
    steps: list[_Filter] = [
        partial(_without_text, text) for text in map(normalise, scope.ignore_text) if text
    ]
    steps += [_editing(pattern, partial(_replace, "")) for pattern in scope.ignore_regex]
    return steps + [_parse(text) for text in scope.filters]


def _parse(text: str) -> _Filter:
    name, colon, argument = text.partition(":")
    match name.strip().lower(), bool(colon):
        case "sort", False:
            return lambda blocks: sorted(
                (_detached(block, block.text) for block in blocks), key=_alphabetical
            )
        case "dedupe", False:
            return _deduplicate
        case "keep", True:
            return _editing(argument, partial(_keep, True))
        case "drop", True:
            return _editing(argument, partial(_keep, False))
        case "extract", True:
            return _editing(argument, _extract)
        case "replace", True if "=>" in argument:
            pattern, _, replacement = argument.rpartition("=>")
            _check_replacement(pattern, replacement)
            return _editing(pattern, partial(_replace, replacement))
    raise InputError(
        f"{text!r} is no filter: give keep:REGEX, drop:REGEX, extract:REGEX, replace:REGEX=>TEXT, sort or dedupe"
    )


def _compile(pattern: str) -> "Pattern[str]":
    import regex

    try:
        return regex.compile(pattern)
    except (regex.error, RecursionError, OverflowError) as error:
        raise InputError(f"{pattern!r} is not a valid regular expression: {error}") from None


def _check_replacement(pattern: str, replacement: str) -> None:
    import regex

    compiled = _compile(pattern)
    named = {number: f"?P<{name}>" for name, number in compiled.groupindex.items()}
    same_groups = "".join(f"({named.get(number + 1, '')})" for number in range(compiled.groups))
    try:
        regex.sub(same_groups, replacement, "", timeout=MOST_PATTERN_SECONDS)
    except (regex.error, IndexError) as error:
        raise InputError(f"{replacement!r} cannot replace {pattern!r}: {error}") from None


def _editing(pattern: str, edit: _Edit) -> _Filter:
    compiled = _compile(pattern)

    def apply(blocks: list[Block]) -> list[Block]:
        deadline = monotonic() + MOST_PATTERN_SECONDS
        try:
            return [
                _detached(block, text)
                for block in blocks
                for text in map(normalise, edit(compiled, block.text, max(deadline - monotonic(), 1e-6)))
                if text
            ]
        except TimeoutError:
            raise PageError(
                f"the pattern {pattern!r} took over {MOST_PATTERN_SECONDS:g} seconds on this page: simplify it"
            ) from None

    return apply


def _detached(block: Block, text: str) -> Block:
    """The block with another text, and with no trace of any text that a filter may have taken out."""
    return block._replace(text=text, marked="", owner=None) if text != block.text or not block.slot else block


def _keep(matching: bool, pattern: "Pattern[str]", text: str, seconds: float) -> list[str]:
    return [text] if bool(pattern.search(text, timeout=seconds)) == matching else []


def _extract(pattern: "Pattern[str]", text: str, seconds: float) -> list[str]:
    return [
        " ".join(filter(None, found.groups() or [found[0]]))
        for found in pattern.finditer(text, timeout=seconds)
    ]


def _replace(replacement: str, pattern: "Pattern[str]", text: str, seconds: float) -> list[str]:
    return [pattern.sub(replacement, text, timeout=seconds)]


def _without_text(text: str, blocks: list[Block]) -> list[Block]:
    text = text.casefold()
    return [
        block._replace(owner=None) if block.owner and text in block.owner.casefold() else block
        for block in blocks
        if text not in block.text.casefold()
    ]


def _alphabetical(block: Block) -> tuple[str, str]:
    return block.text.casefold(), block.text


def _deduplicate(blocks: list[Block]) -> list[Block]:
    first: dict[str, Block] = {}
    for block in blocks:
        first.setdefault(block.text, block)
    return list(first.values())
