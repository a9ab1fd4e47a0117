"""Find the rules of a style sheet that hide text or strike it out, and those that undo that.

Parsing a whole sheet takes up to 10 ms on real pages, and few of its rules matter. So it is cut at its
braces, and only those rules are parsed.
"""

import re
from collections.abc import Iterable, Iterator, Set
from functools import lru_cache
from itertools import accumulate, compress, count, pairwise
from typing import NamedTuple

from turbohtml.cssom import StyleDeclaration

from sitesift.document.html.code import without_css_comments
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
        mentions = re.compile("|".join({"display", *(rule.name for rule in self.styling)})).search
        orders = compress(count(), map(mentions, self._rules))
        return [rule for order in orders for rule in self._parsed(order, names) if not rule.style]

    def _parsed(self, order: int, names: Set[str] | None = None) -> Iterator[StyleRule]:
        head, _, declarations = self._rules[order].rpartition("{")
        # An at-rule may stand before the selectors, open or complete.
        for selector in map(str.strip, _SELECTOR.findall(head.rpartition("{")[2].rpartition(";")[2])):
            if (names is None or _may_match(selector, names)) and _SIMPLE_SELECTOR.fullmatch(selector):
                specificity = selector.count("#"), selector.count(".") + selector.count("[")
                for name, is_important, style in _values(StyleDeclaration.parse(declarations)):
                    yield StyleRule(is_important, specificity, order, selector, name, style)


def may_give_a_style(css: str) -> bool:
    lowered = css.lower()
    return any(value.search(lowered) for value in _STYLING_VALUES)


def _rules_at(css: str, offsets: Iterable[int]) -> list[int]:
    """The index of each rule that holds one of the offsets."""
    braces = (css.count("}", start, stop) for start, stop in pairwise([0, *sorted(offsets)]))
    return list(dict.fromkeys(accumulate(braces)))


def _may_match(selector: str, names: Set[str]) -> bool:
    """False if the selector ends in a class or an id that is none of `names`."""
    subject = _SUBJECT.search(selector)
    return not subject or subject[1] in names


def _values(declared: StyleDeclaration) -> Iterator[tuple[str, bool, TextStyle | None]]:
    for name, (keyword, style) in _PROPERTIES.items():
        if value := declared.get(name):
            gives = style if keyword in value.lower() else None
            yield name.removesuffix("-line"), declared.important(name), gives
