"""Look for example values in the data of a page's scripts."""

import re
from decimal import Decimal
from functools import cached_property

from sitesift.document.parsed import ParsedPage
from sitesift.document.tree import ValueSpan
from sitesift.extract.examples import listed
from sitesift.extract.search import ValueFinder
from sitesift.lexicon.values import NUMBER, is_price, possible_amounts
from sitesift.model.changes import Record, Value

_MAX_PATHS_A_VALUE = 8
_JSON_NUMBER = re.compile(r"\d{1,15}(?:\.\d{1,10})?", re.ASCII)


class ScriptSearch:
    """Finds where the scripts of one page hold the values that the page does not show."""

    def __init__(self, page: ParsedPage) -> None:
        self._page = page

    def respelled(self, example: Record) -> Record:
        """The example with its numbers as the data spells them: `18.4` where a browser shows `£18.40`."""
        return {name: self._respelled(name, value) for name, value in example.items()}

    def paths(self, example: Record) -> set[str]:
        """The key paths under which those values stand."""
        unshown = (value for value in example.values() if not self.is_shown(value))
        return {path for value in unshown for text in listed(value) for path in self._paths_of(text)}

    def is_shown(self, value: Value) -> bool:
        """Whether the value is on the page outside its scripts."""
        return not self._page.is_script and all(map(self._on_page.find, listed(value)))

    def _respelled(self, name: str, value: Value) -> Value:
        if not isinstance(value, str) or not (is_price(value) or re.fullmatch(NUMBER, value)):
            return value
        if self.is_shown(value) or any(map(_is_whole, self._find(value))):
            return value
        amounts = possible_amounts(value)
        for text_run in self._page.script_tree.text_runs:
            if not _JSON_NUMBER.fullmatch(text_run.text) or (number := Decimal(text_run.text)) not in amounts:
                continue
            # Scripts are full of small whole numbers, so one of those must also stand under the field's name.
            if number % 1 or name.casefold() in text_run.node.path.casefold():
                return text_run.text
        return value

    def _paths_of(self, value: str) -> list[str]:
        spans = self._find(value)
        likeliest = list(filter(_is_whole, spans)) or spans
        return list(dict.fromkeys(span.node.path for span in likeliest))[:_MAX_PATHS_A_VALUE]

    def _find(self, value: str) -> list[ValueSpan]:
        return [span for span in self._in_scripts.find(value) if not span.node.children]

    @cached_property
    def _on_page(self) -> ValueFinder:
        return ValueFinder(self._page.tree)

    @cached_property
    def _in_scripts(self) -> ValueFinder:
        return ValueFinder(self._page.script_tree)


def _is_whole(span: ValueSpan) -> bool:
    return not (span.lead or span.tail)
