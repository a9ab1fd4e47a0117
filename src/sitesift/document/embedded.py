"""The data that a page embeds for programs: JSON-LD, microdata, RDFa, Open Graph and JSON in scripts."""

import html
import json
import re
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import islice
from typing import TYPE_CHECKING, Any, NamedTuple

from turbohtml.extract import MicrodataItem, RdfaItem

from sitesift.document.dom import Dom, Element
from sitesift.document.limits import MAX_SCRIPT_DATA
from sitesift.document.links import absolute_url
from sitesift.document.schema_org import SchemaItem, top_items

if TYPE_CHECKING:  # Imported on first use: few watches need it, and its patterns are slow to compile.
    from sitesift.document.javascript import LiteralReader

_MAX_ITEM_DEPTH = 32
# Numbers stay strings, as the page spells them: 19.90 is not 19.9.
JSON_DECODER = json.JSONDecoder(parse_float=str, parse_int=str, parse_constant=str, strict=False)
# A string, which is kept, or a comment or trailing comma, which is not.
_STRING_OR_SLIP = re.compile(r'("(?:[^"\\]++|\\.)*+")|/\*.*?(?:\*/|$)|//[^\n]*|,(?=\s*+[}\]])', re.DOTALL)
_ESCAPE = re.compile(r'\\(["\\/bfnrtu])|\\')
_KEY = r'"[\w@:/.-]{1,60}"\s*+:'
_GOES_ON = (
    rf'\s*+(?::\s*+["{{\[\dtfn-]|[}}\]]\s*+(?:[,;}}\]/]|\Z)|,\s*+(?:{_KEY}|[{{}}\]]|"[^"]*+"\s*+[,\]]))'
)
_LOOSE_STRING = re.compile(rf'"((?:[^"\\]++|\\.|"(?!{_GOES_ON}))*+)(?:"|\\?\Z)', re.DOTALL)
_BARE_QUOTE = re.compile(r'(\\.)|"', re.DOTALL)
_MISSING_COMMA = re.compile(rf'["}}\]\del](?=[ \t\r]*+\n\s*+{_KEY})')
_VALUE_START = re.compile(r"[{\[]")
_JSON_START = re.compile(r'\s*+(?:<!\[CDATA\[|<!--)?\s*+(?:\[\s*+)?\{\s*+"')
_JAVASCRIPT_TYPE = re.compile("^$|^module$|(?:java|ecma|j)script")


class ScriptData(NamedTuple):
    """An object or an array that a script holds."""

    name: str  # The element's id, or the variable that it is assigned to. It may have neither.
    json: str
    start: int  # Where it stands in the script's code.
    end: int
    script: Element | None = None  # None where the script is the whole page.

    @property
    def is_json_ld(self) -> bool:
        return self.script is not None and "ld+json" in _type_of(self.script)


class EmbeddedData:
    """Each syntax is read on first use, into dicts, lists and strings."""

    def __init__(self, dom: Dom) -> None:
        self._dom = dom

    @cached_property
    def json_ld(self) -> list[Any]:
        scripts = self._dom.select('script[type*="ld+json" i]')
        return [value for script in scripts for value, _ in _json_in(script.text)]

    @cached_property
    def in_scripts(self) -> list[ScriptData]:
        return data_in_elements(self._dom.select("script"))

    @cached_property
    def microdata(self) -> list[Any]:
        return list(map(_as_json, self._dom.microdata()))

    @cached_property
    def rdfa(self) -> list[Any]:
        return list(map(_as_json, self._dom.rdfa()))

    @cached_property
    def schema_items(self) -> list[list[SchemaItem]]:
        """The top items of each syntax, the most trusted first."""
        return list(map(top_items, (self.json_ld, self.microdata, self.rdfa)))

    @cached_property
    def canonical_url(self) -> str:
        """An absolute one, or else nothing."""
        link = self._dom.select_one("link[rel=canonical i][href]")
        href = link.attr("href") if link is not None else None
        return absolute_url("", href) or absolute_url("", self.meta.get("og:url")) or ""

    @cached_property
    def meta(self) -> dict[str, str]:
        """The content of each `meta` element by its property or name, such as `og:price:amount`."""
        return {
            (tag.attr("property") or tag.attr("name") or "").lower(): tag.attr("content") or ""
            for tag in self._dom.select("meta[content]")
        }


def data_in_elements(scripts: Iterable[Element]) -> list[ScriptData]:
    """The data of one page's script elements, in their order."""
    from sitesift.document.javascript import LiteralReader

    reader = LiteralReader()
    return list(islice((data for script in scripts for data in _data_of(script, reader)), MAX_SCRIPT_DATA))


def data_in_code(code: str) -> list[ScriptData]:
    """The data of JSONP, or of a file of JavaScript."""
    from sitesift.document.javascript import LiteralReader

    return [ScriptData(*literal) for literal in islice(LiteralReader().read(code), MAX_SCRIPT_DATA)]


def _data_of(script: Element, reader: "LiteralReader") -> Iterator[ScriptData]:
    code, media_type = script.text, _type_of(script)
    if "json" in media_type or _JSON_START.match(code):
        if texts := [text for _, text in _json_in(code)]:
            text = f"[{','.join(texts)}]" if texts[1:] else texts[0]
            yield ScriptData(script.attr("id") or "", text, 0, len(code), script)
    elif _JAVASCRIPT_TYPE.search(media_type):
        yield from (ScriptData(*literal, script) for literal in reader.read(code))


def _type_of(script: Element) -> str:
    return (script.attr("type") or "").strip().lower()


def _json_in(text: str) -> list[tuple[Any, str]]:
    """Each value, with its text as valid JSON."""
    try:
        return [(JSON_DECODER.decode(text), text)]
    except (ValueError, RecursionError):
        text = text if '"' in text else html.unescape(text)
        return list(_repaired(text)) or list(_repaired(_with_quotes_escaped(text)))


def _with_quotes_escaped(text: str) -> str:
    """Templates put in `14" pan` as it is. A quote ends its string only where JSON could go on after it."""
    text = _MISSING_COMMA.sub(r"\g<0>,", text)
    return _LOOSE_STRING.sub(lambda found: f'"{_BARE_QUOTE.sub(_escaped_quote, found[1])}"', text)


def _escaped_quote(found: re.Match[str]) -> str:
    return found[1] or '\\"'


def _repaired(text: str) -> Iterator[tuple[Any, str]]:
    """Hand-made templates leave comments, trailing commas, stray escapes and several values in a row."""
    text = _STRING_OR_SLIP.sub(lambda found: found[1] or "", text).replace("<![CDATA[", "")
    text = _ESCAPE.sub(lambda found: found[0] if found[1] else "", text)
    end = 0
    while start := _VALUE_START.search(text, end):
        try:
            value, end = JSON_DECODER.raw_decode(text, start.start())
        except (ValueError, RecursionError):
            return
        yield value, text[start.start() : end]


def _as_json(value: object, depth: int = 0) -> Any:
    if not isinstance(value, MicrodataItem | RdfaItem):
        return value
    properties = value.properties.items() if depth < _MAX_ITEM_DEPTH else ()
    item = {name: [_as_json(each, depth + 1) for each in values] for name, values in properties}
    return {**item, "type": value.type}
