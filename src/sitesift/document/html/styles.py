"""Mark the elements that a page's classes and inline style sheets hide or strike out.

The parser's own cascade weighs every rule for every property, which takes 100 ms on some real pages. This
one runs only the rules that can matter.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

from turbohtml import SelectorSyntaxError
from turbohtml.cssom import StyleDeclaration, StyleSheet

from sitesift.document.dom import Dom, Element
from sitesift.document.html.visibility import (
    STYLE_MARK,
    STYLED_BY_CLASS,
    TextStyle,
    has_computed_styles,
    style_by_class,
)
from sitesift.document.segments import StyleSource

# Rules times elements. Real pages need a tenth of this, and the rules beyond it are not applied.
MAX_MATCHES = 20_000_000

# Each property's values that give text a style.
_PROPERTIES = {
    "display": ("none", TextStyle.CONCEALED),
    "visibility": ("hidden", TextStyle.CONCEALED),
    "text-decoration": ("line-through", TextStyle.STRUCK),
    "text-decoration-line": ("line-through", TextStyle.STRUCK),
}
_MAY_STYLE = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden|line-through")
_MEDIA_RULES = re.compile(r"@(?:media|supports|container)(?!\s+print\b)[^{}@]*+\{((?:[^{}]*+\{[^{}]*+\})++)")
# Tags, classes, ids, attributes and combinators. Pseudo-classes are of states, such as the pointer's.
_SIMPLE_SELECTOR = re.compile(r"(?:[^:()\\]|\\.|:not\([^:(),]+\))++")
_SELECTOR = re.compile(r"(?:[^,(\[]|\([^)]*+\)|\[[^\]]*+\])++")
_SUBJECT = re.compile(r"[.#]([\w-]++)[^\s>+~.#\\]*+$")


class _StyleRule(NamedTuple):
    """One selector's value for one property."""

    rank: tuple[bool, int, int, int]  # As in the cascade: importance, specificity, then order.
    selector: str
    name: str
    style: TextStyle | None  # None if the value undoes a style.


def mark_styles(dom: Dom, max_tags: int) -> None:
    """Put `STYLE_MARK` on each such element, unless a browser has done so."""
    if has_computed_styles(dom):
        return
    styles = {element: style_by_class(element) for element in dom.select(STYLED_BY_CLASS)}
    css = "\n".join(_style_sheets(dom))
    if _MAY_STYLE.search(css.lower()):
        styles |= _cascade(dom, _rules_of(css), MAX_MATCHES // (max_tags + 1))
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


def _cascade(dom: Dom, rules: list[_StyleRule], max_rules: int) -> dict[Element, TextStyle]:
    matches = {rule: _select(dom, rule) for rule in [rule for rule in rules if rule.style][:max_rules]}
    styled = {element for elements in matches.values() for element in elements}
    names = {name for one in styled for name in f"{one.attr('class') or ''} {one.attr('id') or ''}".split()}
    undoing = [rule for rule in rules if styled and not rule.style and _may_match(rule, names)]
    matches |= {rule: _select(dom, rule) for rule in undoing[:max_rules]}

    winners = {(element, rule.name): rule for rule in sorted(matches) for element in matches[rule]}
    return {
        element: rule.style
        for (element, name), rule in sorted(winners.items(), key=lambda item: item[0][1], reverse=True)
        if rule.style and (rule.rank[0] or f"{name}:" not in (element.attr("style") or "").replace(" ", ""))
    }


def _may_match(rule: _StyleRule, names: set[str]) -> bool:
    """False if the selector ends in a class or an id that is none of `names`."""
    subject = _SUBJECT.search(rule.selector)
    return not subject or subject[1] in names


def _select(dom: Dom, rule: _StyleRule) -> list[Element]:
    with suppress(SelectorSyntaxError):
        return dom.select(rule.selector)
    return []


@lru_cache(maxsize=2)  # A check reads two versions of a page.
def _rules_of(css: str) -> list[_StyleRule]:
    """What a media query hides is shown on some screen, and so is what it shows: only the latter is kept."""
    conditional = _rules_in("".join(_MEDIA_RULES.findall(css)), first=len(css))
    return [*_rules_in(css, first=0), *(rule for rule in conditional if not rule.style)]


def _rules_in(css: str, first: int) -> Iterator[_StyleRule]:
    for order, rule in enumerate(StyleSheet(css).rules, first):
        for name, is_important, style in _values(rule.style):
            for selector in map(str.strip, _SELECTOR.findall(rule.selector_text)):
                if _SIMPLE_SELECTOR.fullmatch(selector):
                    ids, classes = selector.count("#"), selector.count(".") + selector.count("[")
                    yield _StyleRule((is_important, ids, classes, order), selector, name, style)


def _values(declared: StyleDeclaration) -> Iterator[tuple[str, bool, TextStyle | None]]:
    for name, (keyword, style) in _PROPERTIES.items():
        if value := declared.get(name):
            gives = style if keyword in value.lower() else None
            yield name.removesuffix("-line"), declared.important(name), gives
