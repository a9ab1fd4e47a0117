"""Run a plug-in's format or filter on the page model, which the plug-in never sees."""

from collections.abc import Callable, Iterable
from itertools import islice

from sitesift.document.decoding import is_binary
from sitesift.document.parsed import ParsedPage
from sitesift.document.segments import Block, Segments
from sitesift.document.text import normalise
from sitesift.errors import PageError
from sitesift.model.options import Scope
from sitesift.plugins import FilterPlugin, FormatPlugin, RawPage, TextBlock
from sitesift.registry.plugin import Plugin

MAX_PLUGIN_SECONDS = 30.0  # For one page. Other pages may be waiting for the same thread.
MAX_PLUGIN_BLOCKS = 1_000_000


def read_with(plugin: Plugin, reader: FormatPlugin, source: ParsedPage, scope: Scope) -> Segments:
    if scope.selects:
        return Segments([], matched=False)
    text = "" if is_binary(source.page.body) else source.text
    page = RawPage(body=source.page.body, text=text, content_type=source.page.content_type)
    blocks = _blocks_from(plugin, lambda: reader.read(page))
    return Segments([Block(block.text, block.heading) for block in blocks])


def filter_with(plugin: Plugin, step: FilterPlugin, blocks: list[Block]) -> list[Block]:
    """A block that comes back keeps its place and its record. If its text was edited, its markup is lost."""
    originals: dict[int | None, Block] = dict(enumerate(blocks))
    given = [TextBlock(block.text, block.heading, at) for at, block in enumerate(blocks)]
    pairs = [
        (originals.get(each.position, Block("")), each)
        for each in _blocks_from(plugin, lambda: step.apply(given))
    ]
    # A record is known by one of its texts, which must not bring back what the filter took out.
    keys: dict[str | None, str | None] = dict.fromkeys(block.text for block in blocks)
    keys |= {original.text: each.text for original, each in pairs}
    return [
        _with_text(original, each.text)._replace(
            heading=each.heading, record_key=keys.get(original.record_key, original.record_key)
        )
        for original, each in pairs
    ]


def _with_text(block: Block, text: str) -> Block:
    return block if text == block.text else block._replace(text=text, marked="", styles=())


def _blocks_from(plugin: Plugin, call: Callable[[], Iterable[TextBlock]]) -> list[TextBlock]:
    """What the plug-in returns, tidied, less the blocks that are blank."""

    def collect() -> list[TextBlock]:
        blocks = [_tidied(block) for block in islice(call(), MAX_PLUGIN_BLOCKS + 1)]
        if len(blocks) > MAX_PLUGIN_BLOCKS:
            raise ValueError(f"it gave over {MAX_PLUGIN_BLOCKS:,} blocks, which is the limit")
        return [block for block in blocks if block.text]

    return plugin.run(collect, MAX_PLUGIN_SECONDS, PageError)


def _tidied(block: object) -> TextBlock:
    match block:
        case TextBlock(str(text), str() | None as heading, int() | None as position):
            return TextBlock(_clean(text), _clean(heading or "") or None, position)
    raise ValueError(f"it gave {type(block).__name__} in place of a TextBlock of text")


def _clean(text: str) -> str:
    return normalise(text.encode(errors="replace").decode())  # No database stores half a surrogate pair.
