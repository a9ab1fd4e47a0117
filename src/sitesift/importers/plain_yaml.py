"""Read YAML as people mean it: 19.90, no and 22:00 stay the text that was typed, and no object is built."""

from collections.abc import Iterator
from typing import Any

import yaml

from sitesift.errors import InputError
from sitesift.importers.limits import MAX_ALIASED_CHARACTERS, MAX_DEPTH, check_limit
from sitesift.importers.loose import items, mapping

_Parser = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_NULLS = ("", "~", "null", "Null", "NULL")
_NODE_WEIGHT = 10  # In characters, so that a bomb of empty lists counts too.
_QUOTE_IT = "put quotes around a value that starts with a sign or holds ': ', and indent with spaces"


class Unquoted(str):
    """A scalar that another reader might have taken for a number or a flag."""


def load_documents(text: str) -> list[Any]:
    try:
        return _Builder(yaml.parse(text, _Parser)).documents()
    except yaml.MarkedYAMLError as error:  # Its own message quotes the line, which may hold a secret.
        if "\xa0" in text:  # Text copied from a web page has these for spaces.
            return load_documents(text.replace("\xa0", " "))
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise InputError(f"line {line} is not valid YAML ({error.problem}): {_QUOTE_IT}") from None
    except (yaml.YAMLError, UnicodeError):
        raise InputError("it is not valid YAML: remove the control characters from it") from None


class _Builder:
    def __init__(self, events: Iterator[yaml.Event]) -> None:
        self._events = events
        self._anchors: dict[str | None, tuple[Any, int]] = {}  # Each with its weight.
        self._weight = 0  # Of all so far, with aliases written out.
        self._aliased = 0

    def documents(self) -> list[Any]:
        return [self._node(event, 0) for event in self._events if isinstance(event, yaml.NodeEvent)]

    def _node(self, event: yaml.NodeEvent, depth: int) -> Any:
        if isinstance(event, yaml.AliasEvent):
            return self._alias(event)
        check_limit(depth, MAX_DEPTH, "levels of nesting")
        if (tag := getattr(event, "tag", None)) and (tag.startswith("!") or "python" in tag):
            raise _bad(event, f"a YAML tag cannot be imported: {_QUOTE_IT}")
        start = self._weight
        self._weight += _NODE_WEIGHT
        value: Any
        if isinstance(event, yaml.ScalarEvent):
            self._weight += len(event.value)
            value = event.value if event.style else None if event.value in _NULLS else Unquoted(event.value)
        elif isinstance(event, yaml.SequenceStartEvent):
            value = [self._node(child, depth + 1) for child in self._children()]
        else:
            value = self._mapping(depth + 1)
        if event.anchor:
            self._anchors[event.anchor] = value, self._weight - start
        return value

    def _children(self) -> Iterator[yaml.NodeEvent]:
        while isinstance(event := next(self._events), yaml.NodeEvent):
            yield event

    def _mapping(self, depth: int) -> dict[str, Any]:
        found: dict[str, Any] = {}
        children = self._children()
        for event in children:
            key = self._node(event, depth) or ""
            if not isinstance(key, str):
                raise _bad(event, f"a key must be plain text: {_QUOTE_IT}")
            if key in found:
                raise _bad(event, "this key is there twice: remove one, or start a new entry before it")
            found[str(key)] = self._node(next(children), depth)
        merged = reversed(items(found.pop("<<", None)))
        return {key: value for other in merged for key, value in mapping(other).items()} | found

    def _alias(self, event: yaml.AliasEvent) -> Any:
        if event.anchor not in self._anchors:
            raise _bad(event, f"a * refers to no anchor: {_QUOTE_IT}")
        value, weight = self._anchors[event.anchor]
        self._weight += weight
        self._aliased += weight
        check_limit(self._aliased, MAX_ALIASED_CHARACTERS, "characters repeated by aliases")
        return value


def _bad(event: yaml.Event, reason: str) -> InputError:
    return InputError(f"line {event.start_mark.line + 1 if event.start_mark else 1}: {reason}")
