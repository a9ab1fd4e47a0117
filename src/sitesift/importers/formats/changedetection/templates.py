"""Translate a changedetection.io message template. Both are Jinja, so only the names in it are replaced."""

import re
from typing import NamedTuple

from jinja2 import Environment, TemplateSyntaxError, meta

from sitesift.errors import InputError

_ADDED = "changes|map(attribute='new')|select|join('\\n')"
_REMOVED = "changes|map(attribute='old')|select|join('\\n')"
_WORDS = (
    "changes|map(attribute='words')|select|sum(start=[])|selectattr(0, 'eq', '{}')|map('last')|join('\\n')"
)
# By token: the expression that gives the same.
_SAME = {
    "base_url": "app_url and app_url ~ '/'",
    "change_datetime": "at[:10] ~ ' ' ~ at[11:19] ~ ' UTC'",
    "diff": "details",
    "diff_added": _ADDED,
    "diff_added_clean": _ADDED,
    "diff_changed_from": _WORDS.format("removed"),
    "diff_changed_to": _WORDS.format("added"),
    "diff_clean": "details",
    "diff_removed": _REMOVED,
    "diff_removed_clean": _REMOVED,
    "diff_url": "link",
    "edit_url": "app_url and app_url ~ '/watches/' ~ id ~ '/edit'",
    "preview_url": "app_url and app_url ~ '/watches/' ~ id",
    "raw_diff": "details",
    "restock.in_stock": "fields.stock == 'In stock'",
    "restock.last_price": "previous_fields.get('price')|float(none)",
    "restock.previous_price": "previous_fields.get('price')|float(none)",
    "restock.price": "fields.get('price')|float(none)",
    "watch_open_url": "url",
    "watch_tag": "tags|join(', ')",
    "watch_title": "name",
    "watch_url": "url",
    "watch_uuid": "id",
}
# A message does not hold the page's whole text, so these give only what changed.
_LESS = {
    "current_snapshot": _ADDED,
    "diff_full": "details",
    "diff_full_clean": "details",
    "diff_patch": "details",
    "prev_snapshot": _REMOVED,
    "triggered_text": _ADDED,
}
_EXPRESSIONS = _SAME | _LESS
_TAG = re.compile(r"\{\{.*?\}\}|\{%.*?%\}", re.DOTALL)
_STRING = r""""(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'"""
_TOKEN = re.compile(rf"{_STRING}|(?<![\w.])(?P<name>restock\.\w+|\w+)(?P<call>\((?:{_STRING}|[^()\"'])*\))?")
_FIRST_LINES = re.compile(r"\(\s*(?:lines\s*=\s*(\d+)\s*)?\)")


class Translation(NamedTuple):
    template: str
    narrowed: list[str]  # The tokens that give less than they did.


def translate_template(source: str) -> Translation:
    """InputError names what has no equivalent."""
    try:
        names = meta.find_undeclared_variables(Environment().parse(source))
    except (TemplateSyntaxError, RecursionError):
        raise InputError("Jinja that sitesift cannot read") from None
    if unknown := names - _EXPRESSIONS.keys() - {"restock"}:
        raise InputError(f"{{{{{min(unknown)}}}}}")

    def replaced(token: re.Match[str]) -> str:
        name, call = token["name"] or "", token["call"]
        if name.partition(".")[0] not in names:
            return token[0]
        lines = _FIRST_LINES.fullmatch(call or "()")
        if name not in _EXPRESSIONS or not lines:
            raise InputError(f"{{{{{name}{'(…)' * bool(call)}}}}}")
        expression = _EXPRESSIONS[name]
        if lines[1]:
            expression = f"({expression}).splitlines()[:{lines[1]}]|join('\\n')"
        return expression if expression.isidentifier() else f"({expression})"

    return Translation(
        _TAG.sub(lambda tag: _TOKEN.sub(replaced, tag[0]), source), sorted(names & _LESS.keys())
    )
