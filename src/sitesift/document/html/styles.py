"""Mark the elements that a page's classes and inline style sheets hide or strike out.

The parser's own cascade weighs every rule for every property, which takes 100 ms on some real pages. This
one runs only the rules that can matter.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from typing import cast

from turbohtml import SelectorSyntaxError, XPath

from sitesift.document.dom import Dom, Element
from sitesift.document.html.attributes import declarations
from sitesift.document.html.style_sheets import InlineSheet, StyleRule, may_give_a_style
from sitesift.document.html.visibility import (
    HIDING_CLASSES,
    STYLE_MARK,
    STYLING_CLASSES,
    has_computed_styles,
    style_by_class,
)
from sitesift.document.segments import StyleSource, TextStyle

# Rules times tags. Real pages need a fifth of this, and the rules beyond it are not applied.
MAX_MATCHES = 5_000_000
_NAMES_A_HIDING_CLASS = re.compile(rf"\.(?:{'|'.join(HIDING_CLASSES)})(?![\w-])")
_CLASS_ATTRIBUTES = XPath("//@class")
# The classes that a selector needs. From an escape or a bracket on, a dot may mean something else.
_NEEDED_CLASS = re.compile(r"[\\\[(].*|\.([\w-]++)(?![^\s.#:>+~\[])", re.ASCII | re.DOTALL)


class ElementFinder:
    """Runs selectors on a page. Each run visits every element, so none is made for a class that it lacks."""

    def __init__(self, dom: Dom) -> None:
        self._dom = dom
        # In lower case, since a page without a doctype matches classes in any.
        self.classes = set(" ".join(set(cast(list[str], _CLASS_ATTRIBUTES(dom)))).lower().split())

    def select(self, selector: str) -> list[Element]:
        if self.classes.issuperset(map(str.lower, filter(None, _NEEDED_CLASS.findall(selector)))):
            with suppress(SelectorSyntaxError):
                return self._dom.select(selector)
        return []


def mark_styles(dom: Dom, max_tags: int) -> None:
    """Put `STYLE_MARK` on each such element, unless a browser has done so."""
    if has_computed_styles(dom):
        return
    finder = ElementFinder(dom)
    by_class = (element for name in STYLING_CLASSES & finder.classes for element in finder.select(f".{name}"))
    styles = {element: style_by_class(element) for element in by_class}
    if sheet := _read_sheet("\n".join(_style_sheets(dom))):
        _cascade(finder, sheet, styles, MAX_MATCHES // (max_tags + 1))
    for element, style in styles.items():
        # A page hides all its content only until its scripts have loaded.
        if style and element.tag not in ("html", "body", "main") and not _holds_the_page(element, dom):
            element.attrs[STYLE_MARK] = style.value


def style_source(dom: Dom) -> StyleSource:
    if has_computed_styles(dom):
        return StyleSource(is_computed=True)
    return StyleSource(inline_length=sum(map(len, _style_sheets(dom))))


def _holds_the_page(element: Element, dom: Dom) -> bool:
    landmark = next(element.iter_elements(("main", "h1")), None)
    return landmark is not None and landmark in (
        dom.select_one("main"),
        dom.select_one("main h1") or dom.select_one("h1"),
    )


def _style_sheets(dom: Dom) -> Iterator[str]:
    for sheet in dom.select("style"):
        is_for_screens = (sheet.attr("media") or "all").strip().lower() in ("all", "screen")
        if is_for_screens and not sheet.closest("noscript, template"):
            yield sheet.text


@lru_cache(maxsize=2)  # A check reads two versions of a page.
def _read_sheet(css: str) -> InlineSheet | None:
    return InlineSheet(css) if may_give_a_style(css) or _NAMES_A_HIDING_CLASS.search(css) else None


def _cascade(
    finder: ElementFinder, sheet: InlineSheet, styles: dict[Element, TextStyle | None], max_rules: int
) -> None:
    """Add to `styles`, which holds what utility classes do, and undo those where the sheet names them."""
    matches = {rule: finder.select(rule.selector) for rule in sheet.styling[:max_rules]}
    if not (styled := set(styles).union(*matches.values())):
        return
    names = " ".join(f"{element.attr('class') or ''} {element.attr('id') or ''}" for element in styled)
    undoing = sheet.undoing(frozenset(names.split()))
    matches |= {rule: finder.select(rule.selector) for rule in undoing[:max_rules]}

    winners = {(element, rule.name): rule for rule in sorted(matches) for element in matches[rule]}
    for (element, name), rule in winners.items():
        if not rule.style:
            if name == "display" and _NAMES_A_HIDING_CLASS.search(rule.selector):
                styles.pop(element, None)
        elif styles.get(element) is not TextStyle.CONCEALED and not _is_overruled(rule, element):
            styles[element] = rule.style


def _is_overruled(rule: StyleRule, element: Element) -> bool:
    return not rule.is_important and rule.name in declarations(element.attr("style") or "")
