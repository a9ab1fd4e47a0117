"""Apply a user's texts, patterns and filters to a page's blocks."""

from collections.abc import Callable, Mapping
from functools import partial
from time import monotonic
from typing import TYPE_CHECKING, TypeAlias

from sitesift.document.patterns import compiled
from sitesift.document.segments import Block
from sitesift.document.text import normalise
from sitesift.errors import InputError, PageError
from sitesift.model.options import Scope

if TYPE_CHECKING:
    from regex import Pattern

MAX_PATTERN_SECONDS = 2.0  # For one pattern, on all of a page.
_FORMS = "keep:REGEX, drop:REGEX, extract:REGEX, replace:REGEX=>TEXT, sort or dedupe"
_Filter: TypeAlias = Callable[[list[Block]], list[Block]]
# From a pattern, a block's text and the seconds left, to the texts that take the block's place.
_Edit: TypeAlias = Callable[["Pattern[str]", str, float], list[str]]


def filters_of(scope: Scope) -> list[_Filter]:
    """The steps that `scope` asks for, in order. InputError if one is malformed."""
    texts = filter(None, map(normalise, scope.ignore_text))
    steps: list[_Filter] = [partial(_without_text, text) for text in texts]
    steps += [_editing(pattern, partial(_replace, "")) for pattern in scope.ignore_regex]
    return steps + [_parse(text) for text in scope.filters]


def _parse(text: str) -> _Filter:
    name, colon, argument = text.partition(":")
    match name.strip().lower(), bool(colon):
        case "sort", False:
            return _sort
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
    raise InputError(f"{text!r} is no filter: give {_FORMS}")


def _compile(pattern: str) -> "Pattern[str]":
    try:
        return compiled(pattern, flags=0)
    except InputError as error:
        raise InputError(f"{pattern!r}: {error}") from None


def _check_replacement(pattern: str, replacement: str) -> None:
    import regex

    expression = _compile(pattern)
    named = {number: f"?P<{name}>" for name, number in expression.groupindex.items()}
    same_groups = "".join(f"({named.get(number + 1, '')})" for number in range(expression.groups))
    try:
        regex.sub(same_groups, replacement, "", timeout=MAX_PATTERN_SECONDS)
    except (regex.error, IndexError, ValueError) as error:
        raise InputError(f"{replacement!r} cannot replace {pattern!r}: {error}") from None


def _editing(pattern: str, edit: _Edit) -> _Filter:
    expression = _compile(pattern)

    def apply(blocks: list[Block]) -> list[Block]:
        deadline = monotonic() + MAX_PATTERN_SECONDS
        try:
            texts = {b.text: edit(expression, b.text, max(deadline - monotonic(), 1e-6)) for b in blocks}
        except TimeoutError:
            raise PageError(
                f"the pattern {pattern!r} took over {MAX_PATTERN_SECONDS:g} seconds: simplify it"
            ) from None
        return _rewritten(blocks, texts)

    return apply


def _rewritten(blocks: list[Block], texts: Mapping[str, list[str]]) -> list[Block]:
    """Replace each block by those in `texts`, and its record key to match."""
    rewritten = []
    for block in blocks:
        record_key = block.record_key
        if record_key and record_key in texts:
            record_key = normalise(" ".join(texts[record_key])) or None
        for text in filter(None, map(normalise, texts[block.text])):
            rewritten.append(block._replace(text=text, record_key=record_key, marked=""))
    return rewritten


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
    unwanted = text.casefold()
    return _rewritten(blocks, {b.text: [] if unwanted in b.text.casefold() else [b.text] for b in blocks})


def _sort(blocks: list[Block]) -> list[Block]:
    loose = (block._replace(ordered=False, record_key=None, marked="") for block in blocks)
    return sorted(loose, key=lambda block: (block.text.casefold(), block.text))


def _deduplicate(blocks: list[Block]) -> list[Block]:
    first: dict[str, Block] = {}
    for block in blocks:
        first.setdefault(block.text, block)
    return list(first.values())
