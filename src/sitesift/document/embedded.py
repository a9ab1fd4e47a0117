"""The data that a page embeds for programs: JSON-LD, microdata, RDFa and Open Graph."""

import html
import json
import re
from collections.abc import Iterator
from functools import cached_property
from typing import Any

from turbohtml.extract import MicrodataItem, RdfaItem

from sitesift.document.dom import Dom

_MAX_ITEM_DEPTH = 32
# Numbers stay strings, as the page spells them: 19.90 is not 19.9.
JSON_DECODER = json.JSONDecoder(parse_float=str, parse_int=str, parse_constant=str, strict=False)
# A string, which is kept, or a comment or trailing comma, which is not.
_STRING_OR_SLIP = re.compile(r'("(?:[^"\\]++|\\.)*+")|/\*.*?(?:\*/|$)|//[^\n]*|,(?=\s*+[}\]])', re.DOTALL)
_ESCAPE = re.compile(r'\\(["\\/bfnrtu])|\\')
_VALUE_START = re.compile(r"[{\[]")


class EmbeddedData:
    """Each syntax is read on first use, into dicts, lists and strings."""

    def __init__(self, dom: Dom) -> None:
        self._dom = dom

    @cached_property
    def json_ld(self) -> list[Any]:
        scripts = self._dom.select('script[type*="ld+json" i]')
        return [value for script in scripts for value in _json_values(script.text)]

    @cached_property
    def microdata(self) -> list[Any]:
        return list(map(_as_json, self._dom.microdata()))

    @cached_property
    def rdfa(self) -> list[Any]:
        return list(map(_as_json, self._dom.rdfa()))

    @cached_property
    def meta(self) -> dict[str, str]:
        """The content of each `meta` element by its property or name, such as `og:price:amount`."""
        return {
            (tag.attr("property") or tag.attr("name") or "").lower(): tag.attr("content") or ""
            for tag in self._dom.select("meta[content]")
        }


def _json_values(text: str) -> list[Any]:
    try:
        return [JSON_DECODER.decode(text)]
    except (ValueError, RecursionError):
        return list(_repaired_values(text))


def _repaired_values(text: str) -> Iterator[Any]:
    """Hand-made templates leave comments, trailing commas, stray escapes and several values in a row."""
    text = text if '"' in text else html.unescape(text)
    text = _STRING_OR_SLIP.sub(lambda found: found[1] or "", text).replace("<![CDATA[", "")
    text = _ESCAPE.sub(lambda found: found[0] if found[1] else "", text)
    end = 0
    while start := _VALUE_START.search(text, end):
        try:
            value, end = JSON_DECODER.raw_decode(text, start.start())
        except (ValueError, RecursionError):
            return
        yield value


def _as_json(value: object, depth: int = 0) -> Any:
    if not isinstance(value, MicrodataItem | RdfaItem):
        return value
    properties = value.properties.items() if depth < _MAX_ITEM_DEPTH else ()
    item = {name: [_as_json(each, depth + 1) for each in values] for name, values in properties}
    return {**item, "type": value.type}
