"""Apply a user's texts, patterns and filters to a page's blocks."""

from collections.abc import Callable, Iterator
from functools import cache, partial
from time import monotonic
from typing import TYPE_CHECKING, TypeAlias

from sitesift.document.patterns import compiled
from sitesift.document.segments import CELL_EDGE, Block, StyledSpan, cells_of
from sitesift.document.text import normalise, squeeze
from sitesift.errors import InputError, PageError
from sitesift.model.options import Scope
from sitesift.registry import Registry, split_choice

if TYPE_CHECKING:
    from regex import Pattern

    from sitesift.registry.plugin import Plugin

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
    name, argument = split_choice(text)
    if name not in FILTERS.built_in and not FILTERS.has_plugin(name):
        plugins = FILTERS.plugin_names()
        others = f"one of the plug-ins {', '.join(plugins)}" if plugins else "install its plug-in"
        raise InputError(f"{text!r} is no filter: give {_FORMS}, or {others}")
    if step := FILTERS.get(name)(argument):
        return step
    raise InputError(f"{text!r} is no filter: give {_FORMS}")


def _with_pattern(edit: _Edit, pattern: str | None) -> _Filter | None:
    return None if pattern is None else _editing(pattern, edit)


def _with_no_argument(step: _Filter, argument: str | None) -> _Filter | None:
    return step if argument is None else None


def _replacing(argument: str | None) -> _Filter | None:
    pattern, arrow, replacement = (argument or "").rpartition("=>")
    if not arrow:
        return None
    _check_replacement(pattern, replacement)
    return _editing(pattern, partial(_replace, replacement))


def _plugged_in(plugin: "Plugin", argument: str | None) -> _Filter:
    from sitesift.document.plugin_adapters import filter_with

    return partial(filter_with, plugin, plugin.create(argument))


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
            return _rewritten(blocks, lambda text: edit(expression, text, max(deadline - monotonic(), 1e-6)))
        except TimeoutError:
            raise PageError(
                f"the pattern {pattern!r} took over {MAX_PATTERN_SECONDS:g} seconds: simplify it"
            ) from None

    return apply


def _rewritten(blocks: list[Block], edit: Callable[[str], list[str]]) -> list[Block]:
    """Replace each block by those that `edit` makes of its text, and its record key to match."""
    edited = cache(lambda text: list(filter(None, map(normalise, edit(text)))))
    texts = {block.text for block in blocks}
    rewritten = []
    for block in blocks:
        if block.record_key in texts:
            block = block._replace(record_key=" ".join(edited(block.record_key)) or None)
        rewritten += [_with_text(block, text, edited) for text in edited(block.text)]
    return rewritten


def _with_text(block: Block, text: str, edited: Callable[[str], list[str]]) -> Block:
    """The block with its new text, which keeps its cells and styles where the edit allows."""
    if text == block.text:
        return block
    cells = "".join(CELL_EDGE + " ".join(edited(cell)) for cell in cells_of(block.marked))
    marked = cells if squeeze(cells.replace(CELL_EDGE, "")) == squeeze(text) else ""
    return block._replace(text=text, marked=marked, styles=tuple(_moved_styles(block, text, edited)))


def _moved_styles(block: Block, text: str, edited: Callable[[str], list[str]]) -> Iterator[StyledSpan]:
    """Each styled span of the block, where what is left of it lies in the new text."""
    for start, stop, style in block.styles:
        piece = text if stop - start == len(block.text) else " ".join(edited(block.text[start:stop]))
        if piece and (at := text.rfind(piece, 0, start + len(piece))) >= 0:
            yield StyledSpan(at, at + len(piece), style)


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
    return _rewritten(blocks, lambda shown: [] if unwanted in shown.casefold() else [shown])


def _sort(blocks: list[Block]) -> list[Block]:
    loose = (block._replace(ordered=False, record_key=None) for block in blocks)
    return sorted(loose, key=lambda block: (block.text.casefold(), block.text))


def _deduplicate(blocks: list[Block]) -> list[Block]:
    first: dict[str, Block] = {}
    for block in blocks:
        first.setdefault(block.text, block)
    return list(first.values())


# Each makes a filter from the text after its colon, or gives None if that has the wrong form.
FILTERS: Registry[Callable[[str | None], _Filter | None]] = Registry(
    "filter",
    {
        "keep": partial(_with_pattern, partial(_keep, True)),
        "drop": partial(_with_pattern, partial(_keep, False)),
        "extract": partial(_with_pattern, _extract),
        "replace": _replacing,
        "sort": partial(_with_no_argument, _sort),
        "dedupe": partial(_with_no_argument, _deduplicate),
    },
    group="sitesift.filters",
    method="apply",
    adapt=lambda plugin: partial(_plugged_in, plugin),
)
