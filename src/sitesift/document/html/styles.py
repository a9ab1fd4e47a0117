"""Mark the elements that a page's classes and inline style sheets hide or strike out.

The parser's own cascade weighs every rule for every property, which takes 100 ms on some real pages. This
one runs only the rules that can matter.
"""

from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache

from turbohtml import SelectorSyntaxError

from sitesift.document.dom import Dom, Element
from sitesift.document.html.style_sheets import InlineSheet, StyleRule, may_give_a_style
from sitesift.document.html.visibility import (
    STYLE_MARK,
    STYLED_BY_CLASS,
    TextStyle,
    has_computed_styles,
    style_by_class,
)
from sitesift.document.segments import StyleSource

# Rules times tags. Real pages need a tenth of this, and the rules beyond it are not applied.
MAX_MATCHES = 20_000_000


def mark_styles(dom: Dom, max_tags: int) -> None:
    """Put `STYLE_MARK` on each such element, unless a browser has done so."""
    if has_computed_styles(dom):
        return
    styles = {element: style_by_class(element) for element in dom.select(STYLED_BY_CLASS)}
    if sheet := _read_sheet("\n".join(_style_sheets(dom))):
        styles |= _cascade(dom, sheet, MAX_MATCHES // (max_tags + 1))
    for element, style in styles.items():
        # A page hides all its content only until its scripts have loaded.
        if style and element.tag not in ("html", "body", "main") and not _holds_the_page(element):
            element.attrs[STYLE_MARK] = style.value


def style_source(dom: Dom) -> StyleSource:
    if has_computed_styles(dom):
        return StyleSource(is_computed=True)
    return StyleSource(inline_length=sum(map(len, _style_sheets(dom))))


def _holds_the_page(element: Element) -> bool:
    return any(True for _ in element.iter_elements(("main", "h1")))


def _style_sheets(dom: Dom) -> Iterator[str]:
    for sheet in dom.iter_elements("style"):
        is_for_screens = (sheet.attr("media") or "all").strip().lower() in ("all", "screen")
        if is_for_screens and not sheet.closest("noscript, template"):
            yield sheet.text


@lru_cache(maxsize=2)  # A check reads two versions of a page.
def _read_sheet(css: str) -> InlineSheet | None:
    return InlineSheet(css) if may_give_a_style(css) else None


def _cascade(dom: Dom, sheet: InlineSheet, max_rules: int) -> dict[Element, TextStyle]:
    matches = {rule: _select(dom, rule) for rule in sheet.styling[:max_rules]}
    if not (styled := {element for elements in matches.values() for element in elements}):
        return {}
    names = frozenset(" ".join(f"{one.attr('class') or ''} {one.attr('id') or ''}" for one in styled).split())
    matches |= {rule: _select(dom, rule) for rule in sheet.undoing(names)[:max_rules]}

    winners = {(element, rule.name): rule for rule in sorted(matches) for element in matches[rule]}
    styles: dict[Element, TextStyle] = {}
    for (element, name), rule in winners.items():
        is_overruled = not rule.is_important and f"{name}:" in (element.attr("style") or "").replace(" ", "")
        if rule.style and not is_overruled and styles.get(element) is not TextStyle.CONCEALED:
            styles[element] = rule.style
    return styles


def _select(dom: Dom, rule: StyleRule) -> list[Element]:
    with suppress(SelectorSyntaxError):
        return dom.select(rule.selector)
    return []
