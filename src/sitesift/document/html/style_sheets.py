"""Find the rules of a style sheet that hide text or strike it out, and those that undo that.

Parsing a whole sheet takes up to 10 ms on real pages, and few of its rules matter. So it is cut at its
braces, and only those rules are parsed.
"""

import re
from collections.abc import Iterable, Iterator, Set
from functools import lru_cache
from itertools import accumulate, pairwise
from typing import NamedTuple

from turbohtml.cssom import StyleDeclaration

from sitesift.document.html.code import without_css_comments
from sitesift.document.memo import BoundedCache
from sitesift.document.segments import TextStyle

# For each property, the value that gives text a style.
_PROPERTIES = {
    "display": ("none", TextStyle.CONCEALED),
    "visibility": ("hidden", TextStyle.CONCEALED),
    "text-decoration": ("line-through", TextStyle.STRUCK),
    "text-decoration-line": ("line-through", TextStyle.STRUCK),
}
# Apart, since a search skips quickly to a fixed beginning.
_STYLING_VALUES = [
    re.compile(rf"{name}\s*:[^;}}]{{0,40}}?{value}") for name, (value, _) in _PROPERTIES.items()
]
_EVERY_SCREEN = re.compile(r"@media\s+(?:only\s+)?(?:screen|all)\s*\{")
_CONDITIONAL_RULES = re.compile(r"@(?:media|supports|container)([^{}@]*+)\{((?:[^{}]*+\{[^{}]*+\})++)")
_SELECTOR = re.compile(r"(?:[^,(\[]|\([^()]*+\)|\[[^\[\]]*+\]|[(\[])++")
# Tags, classes, ids, attributes and combinators. Pseudo-classes are of states, such as the pointer's.
_SIMPLE_SELECTOR = re.compile(r"(?:[^:()\\]|\\.|:(?:not|is|where)\([^:(),]+\))++")
_SUBJECT = re.compile(r"[.#]([\w-]++)[^\s>+~.#\\]*+$")
_MAX_CACHED_CHARACTERS = 1_000_000  # In each cache: some 4,000 rules.


class StyleRule(NamedTuple):
    """One selector's value for one property. Rules sort as they do in the cascade."""

    is_important: bool
    specificity: tuple[int, int]  # Ids, and classes.
    order: int
    selector: str
    name: str
    style: TextStyle | None  # None if the value undoes a style.


class InlineSheet:
    """What a media query hides is shown on some screen, and so is what it shows: only the latter counts."""

    def __init__(self, css: str) -> None:
        parts = _CONDITIONAL_RULES.split(_EVERY_SCREEN.sub("", without_css_comments(css)))
        queries, conditional = parts[1::3], parts[2::3]
        on_screens = (
            rules for query, rules in zip(queries, conditional, strict=True) if "print" not in query
        )
        always = "".join(parts[::3])
        self._rules = "".join([always, *on_screens]).split("}")
        self.undoing = lru_cache(maxsize=1)(self._undoing)  # Two versions mostly have the same names.
        lowered = always.lower()
        styling = _rules_at(
            lowered, (at.start() for value in _STYLING_VALUES for at in value.finditer(lowered))
        )
        self.styling = [rule for order in styling for rule in self._parsed(order) if rule.style]

    def _undoing(self, names: frozenset[str]) -> list[StyleRule]:
        """The rules that undo a style, and may apply to an element with some of these classes and ids."""
        properties = {"display", *(rule.name for rule in self.styling)}
        orders = {order for name in properties for order, rule in enumerate(self._rules) if name in rule}
        return [rule for order in sorted(orders) for rule in self._parsed(order, names) if not rule.style]

    def _parsed(self, order: int, names: Set[str] | None = None) -> Iterator[StyleRule]:
        head, _, declarations = self._rules[order].rpartition("{")
        for selector, subject in _selectors_in(head):
            if (names is None or not subject or subject in names) and _SIMPLE_SELECTOR.fullmatch(selector):
                specificity = selector.count("#"), selector.count(".") + selector.count("[")
                for name, is_important, style in _values_in(declarations):
                    yield StyleRule(is_important, specificity, order, selector, name, style)


def may_give_a_style(css: str) -> bool:
    lowered = css.lower()
    return any(value.search(lowered) for value in _STYLING_VALUES)


def _rules_at(css: str, offsets: Iterable[int]) -> list[int]:
    """The index of each rule that holds one of the offsets."""
    braces = (css.count("}", start, stop) for start, stop in pairwise([0, *sorted(offsets)]))
    return list(dict.fromkeys(accumulate(braces)))


def _selectors(head: str) -> list[tuple[str, str | None]]:
    """Each selector of a rule, with the class or id that it ends in."""
    # An at-rule may stand before the selectors, open or complete.
    selectors = map(str.strip, _SELECTOR.findall(head.rpartition("{")[2].rpartition(";")[2]))
    return [(selector, found[1] if (found := _SUBJECT.search(selector)) else None) for selector in selectors]


def _values(declarations: str) -> list[tuple[str, bool, TextStyle | None]]:
    declared, values = StyleDeclaration.parse(declarations), []
    for name, (keyword, style) in _PROPERTIES.items():
        if value := declared.get(name):
            gives = style if keyword in value.lower() else None
            values.append((name.removesuffix("-line"), declared.important(name), gives))
    return values


# Versions of a sheet that differ still share nearly all their rules.
_selectors_in = BoundedCache(_selectors, _MAX_CACHED_CHARACTERS).__getitem__
_values_in = BoundedCache(_values, _MAX_CACHED_CHARACTERS).__getitem__
