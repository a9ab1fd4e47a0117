"""Spell a message as the HTML of a mail.

Mail programs drop or rewrite style sheets, so every style is inline. The sheet only adds dark colours.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from html import escape
from itertools import groupby

from sitesift.model.changes import Span
from sitesift.notify.messages import LINK_LABEL, WEB_ADDRESS, Detail, Line, Message, Role, link_to, side

_MAX_COLUMNS = 3  # Beside the title. More do not fit a phone.
_MAX_CHANGED_COLUMNS = 2
_MAX_COLUMN_CHARACTERS = 24
_MAX_PREVIEW_CHARACTERS = 140
_MARKS = {"added": "ins", "removed": "del"}

# The app's colours, light and dark.
_INK, _MUTED, _ACCENT = ("#1d2321", "#e9ecea"), ("#626965", "#9ba4a0"), ("#0f6b62", "#62cdbd")
_GOOD, _BAD, _RULE = ("#17652f", "#8fdca4"), ("#a8261c", "#ffa79c"), ("#e4e1da", "#2e3432")
_PAGE, _GOOD_WASH, _BAD_WASH = ("#ffffff", "#1b1f1e"), ("#dcf3e0", "#193722"), ("#fce7e3", "#40201d")

_CLAUSE = "margin:10px 0;padding:0 10px;border-left:3px solid"
_CELL = "padding:8px 0;vertical-align:top;border-top:1px solid"
# By class: the style, and the colours by property.
_STYLES: dict[str, tuple[str, dict[str, tuple[str, str]]]] = {
    "page": ("margin:0", {"color": _INK, "background": _PAGE}),
    "sheet": (
        "max-width:640px;margin:0 auto;padding:16px;overflow-wrap:break-word;"
        "font:16px/1.5 -apple-system,'Segoe UI',Roboto,Arial,sans-serif",
        {},
    ),
    "title": ("margin:0 0 4px;font-size:20px;line-height:1.3", {}),
    "part": (
        "margin:28px 0 4px;padding-top:16px;font-size:18px;line-height:1.3;border-top:2px solid",
        {"border-color": _RULE},
    ),
    "heading": ("margin:22px 0 6px;font-size:16px", {}),
    "text": ("margin:10px 0", {}),
    "verbatim": ("min-height:1.5em;white-space:pre-wrap", {}),
    "aside": ("margin:10px 0;font-size:14px", {"color": _MUTED}),
    "name": ("display:block;font-size:14px;font-weight:400;line-height:1.5", {"color": _MUTED}),
    "small": ("font-size:14px", {"color": _MUTED}),
    "link": ("text-decoration:none", {"color": _ACCENT}),
    "address": ("word-break:break-all", {"color": _MUTED}),
    "action": ("margin:20px 0 0", {}),
    "button": (
        "display:inline-block;padding:8px 16px;border-radius:6px;font-weight:600;text-decoration:none",
        {"color": _PAGE, "background": _ACCENT},
    ),
    "added": (_CLAUSE, {"border-color": _GOOD}),
    "removed": (_CLAUSE, {"border-color": _BAD}),
    "changed": (_CLAUSE, {"border-color": _RULE}),
    "ins": ("text-decoration:none;font-weight:600", {"color": _GOOD, "background": _GOOD_WASH}),
    "del": ("", {"color": _BAD, "background": _BAD_WASH}),
    "clause": ("margin:0", {}),
    "label": ("font-size:12px;font-weight:600;text-transform:uppercase", {"color": _MUTED}),
    "table": ("width:100%;margin:10px 0;border-collapse:collapse;font:inherit;color:inherit", {}),
    "head": ("padding:0 0 4px 12px;font-size:14px;font-weight:400;text-align:right", {"color": _MUTED}),
    "cell": (f"{_CELL};overflow-wrap:anywhere", {"border-color": _RULE}),
    "value": (f"{_CELL};padding-left:12px;text-align:right", {"border-color": _RULE}),
    "whole": ("display:inline-block", {}),
    "preview": ("display:none", {}),
}
_DARK = "".join(
    f".{name}{{{''.join(f'{key}:{dark}!important;' for key, (_, dark) in colours.items())}}}"
    for name, (_, colours) in _STYLES.items()
    if colours
)


def html_of(message: Message) -> str:
    message = message.without_summary()
    blocks = [_preview(message), _headline("h1", "title", message), *_contents(message)]
    for part in message.parts:
        blocks += [_headline("h2", "part", part), *_contents(part)]
    return (
        '<!doctype html>\n<html><head><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        '<meta name="color-scheme" content="light dark">'
        f"<title>{escape(message.title)}</title>"
        f"<style>@media (prefers-color-scheme:dark){{{_DARK}}}</style></head>\n"
        + _tag("body", "page", _tag("div", "sheet", "\n".join(filter(None, blocks))))
        + "</html>"
    )


def _preview(message: Message) -> str:
    """What an inbox shows after the subject. Without it, that would be the subject again."""
    lines = (line for line in message.lines if line.role is not Role.HEADING)
    texts = [part.title for part in message.parts] or [
        "".join(text for _, text in side(line.spans, "removed")) or line.text for line in lines
    ]
    preview = " · ".join(filter(None, texts))[:_MAX_PREVIEW_CHARACTERS]
    return preview and _tag("div", "preview", escape(preview))


def _headline(tag: str, style: str, message: Message) -> str:
    name = message.name and _tag("span", "name", escape(message.name))
    return _tag(tag, style, name + escape(message.title.removeprefix(message.name and f"{message.name}: ")))


def _contents(message: Message) -> Iterator[str]:
    if message.url and not message.has_written(message.url):
        yield _tag("div", "small", _anchor("address", escape(message.url), message.url))
    if message.parts:
        yield _table([], [[_headline("td", "cell", part)] for part in message.parts])
    for role, lines in groupby(message.shown_lines, lambda line: line.role):
        if role is Role.ROW:
            yield _rows(list(lines))
        elif role is Role.FIELD:
            yield _table([], [_field_row(line.details[0]) for line in lines])
        else:
            yield from map(_paragraph, lines)
    if message.link and not message.has_written(message.link):
        yield _tag("p", "action", _anchor("button", LINK_LABEL, message.link))


def _paragraph(line: Line) -> str:
    match line.role:
        case Role.HEADING:
            return _tag("h3", "heading", _linked(line))
        case Role.VERBATIM:
            return _tag("div", "verbatim", _with_addresses_linked(line.text))
        case Role.CHANGED:
            return _tag("p", "changed", _marked(line.spans))
        case Role.ADDED | Role.REMOVED | Role.MOVED:  # Colour alone would not tell them apart for everyone.
            label = line.role.name.capitalize()
            style = "changed" if line.role is Role.MOVED else label.lower()
            return _tag("div", style, _tag("div", "label", label) + _tag("p", "clause", _linked(line)))
    return _tag("p", "aside" if line.role is Role.ASIDE else "text", _linked(line))


def _field_row(field: Detail) -> list[str]:
    return [_tag("td", "cell", _tag("span", "name", escape(field.name)) + _value(field))]


def _rows(lines: Sequence[Line]) -> str:
    """A row's short values get columns. The others stand under its title."""
    columns, rows = _columns(lines), []
    for line in lines:
        beside = {
            each.name: _value(each) for each in line.details if each.name in columns and _is_short(each)
        }
        rest = " · ".join(
            ("" if each.speaks_for_itself else f"{escape(each.name)}: ") + _value(each)
            for each in line.details
            if each.name not in beside
        )
        title = _tag("td", "cell", _linked(line) + (rest and _tag("div", "small", rest)))
        rows.append([title, *(_tag("td", "value", beside.get(name, "")) for name in columns)])
    return _table(columns, rows)


def _columns(lines: Sequence[Line]) -> list[str]:
    """What changed in many rows, or else the price. Records with no links are a table throughout."""
    details = [detail for line in lines for detail in line.details if _is_short(detail)]
    is_table = not any(line.url for line in lines)
    changed = [each.name for each in details if each.has_changed]
    counts = Counter(changed or [each.name for each in details if is_table or each.name == "price"])
    common = [name for name, count in counts.items() if 2 * count >= len(lines)]
    return common[: _MAX_CHANGED_COLUMNS if changed else _MAX_COLUMNS]


def _is_short(detail: Detail) -> bool:
    return all(len(text) <= _MAX_COLUMN_CHARACTERS for _, text in detail.spans)


def _table(columns: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    head = ["<td></td>", *(_tag("th", "head", escape(name)) for name in columns)]
    return _tag(
        "table", "table", "\n".join(f"<tr>{''.join(row)}</tr>" for row in [head] * bool(columns) + [*rows])
    )


def _value(detail: Detail) -> str:
    if any(op == "kept" for op, _ in detail.spans):
        return _marked(detail.spans)
    old, new = (_marked(side(detail.spans, without)) for without in ("added", "removed"))
    remark = detail.remark and " " + _tag("span", "small", escape(detail.remark))
    step = f"{_tag('span', 'whole', f'{old} →')} {_tag('span', 'whole', new)}{remark}"
    return f'<span dir="ltr">{step}</span>'  # Or among right-to-left text the arrow would point at the old.


def _marked(spans: Sequence[Span]) -> str:
    html = ""
    for op, text in spans:
        before, words, after = text.partition(text.strip() or text or " ")
        tag = _MARKS.get(op)
        if op == "added" and html.endswith("</del>"):  # Or 30 and 14 would read as 3014.
            before = " "
        html += before + (_tag(tag, tag, escape(words)) if tag else escape(words)) + after
    return html


def _linked(line: Line) -> str:
    return _anchor("link", escape(line.text), line.url) if line.url else escape(line.text)


def _with_addresses_linked(text: str) -> str:
    texts, urls = WEB_ADDRESS.split(text), [*WEB_ADDRESS.findall(text), ""]
    return "".join(
        escape(each) + (url and _anchor("link", escape(url), url))
        for each, url in zip(texts, urls, strict=True)
    )


def _anchor(style: str, html: str, url: str) -> str:
    return _tag("a", style, html, f' href="{escape(link_to(url))}"')


def _tag(name: str, style: str, html: str, attributes: str = "") -> str:
    rules, colours = _STYLES[style]
    inline = ";".join(filter(None, [rules, *(f"{key}:{light}" for key, (light, _) in colours.items())]))
    attributes += f' class="{style}"' * bool(colours) + f' style="{inline}"'
    direction = ' dir="auto"' * (name in ("h1", "h2", "h3", "p", "td") or style == "verbatim")
    return f"<{name}{attributes}{direction}>{html}</{name}>"
