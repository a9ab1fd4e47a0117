"""Whether an element's text is shown, hidden or struck out. Everything that reads a page asks here.

The `looks_*` functions also go by class names. They are guesses, since only a style sheet says what a class
does, so they may rank candidates but must not decide what the diff compares.
"""

import re
from enum import IntEnum

from sitesift.document.dom import Element
from sitesift.document.html.attributes import Attributes, declarations
from sitesift.document.html.vocabulary import STRUCK, UNSEEN

_HIDING_CLASSES = frozenset({"hidden", "hide", "d-none", "is-hidden", "modal"})

# CSS selectors. The first two find the few elements that are worth asking about.
MAY_BE_HIDDEN = "[hidden], [style*=none i], [style*=hidden i], dialog, noscript"
MAY_LOOK_HIDDEN = ", .".join([MAY_BE_HIDDEN, *sorted(_HIDING_CLASSES)])
STRUCK_OUT = ", ".join([*sorted(STRUCK), "[style*=line-through i]"])

_BREAKPOINT_CLASS = re.compile(r":|^d-(?:sm|md|lg|xl)-")
_STRUCK_NAME = re.compile(r"\b(?:old|was|struck|crossed)\b|strike|line.through|(?:old|was).?price")
_WORD_BREAK = re.compile(r"(?<=[a-z])(?=[A-Z])|_")
_FOLDING = re.compile(
    r"accord|collaps|expand|toggle|fold|panel|\btab(?![a-z])|answer|faq|spoiler|more", re.IGNORECASE
)


class Visibility(IntEnum):
    """Whether a reader sees what an element holds."""

    SHOWN = 0
    FOLDED = 1  # After a click.
    HIDDEN = 2  # After a script has acted, if ever.
    NEVER = 3


def visibility_of(name: str, attributes: Attributes) -> Visibility:
    if name == "template" and "shadowrootmode" not in attributes:
        return Visibility.NEVER
    hidden = "hidden" in attributes or name == "noscript" or (name == "dialog" and "open" not in attributes)
    style = attributes.get("style", "").lower()
    if style and (hidden or "none" in style or "hidden" in style):
        rules = declarations(style)  # They overrule the attribute.
        hidden = rules["display"].startswith("none") if "display" in rules else hidden
        hidden = hidden or "hidden" in rules.get("visibility", "")
    # A page that hides its whole body does so only until its scripts have loaded.
    if not hidden or name in ("html", "body"):
        return Visibility.SHOWN
    hints = " ".join(attributes.get(key, "") for key in ("class", "id", "role"))
    is_labelled = attributes.get("hidden") == "until-found" or "aria-labelledby" in attributes
    folded = is_labelled or _FOLDING.search(hints)
    return Visibility.FOLDED if folded else Visibility.HIDDEN


def element_visibility(element: Element) -> Visibility:
    return visibility_of(element.tag, {name: element.attr(name) or "" for name in element.attrs})


def looks_hidden(element: Element) -> bool:
    """Whether it is out of sight as the page opens, by its attributes or by a class such as `d-none`."""
    classes = (element.attr("class") or "").split()
    if _HIDING_CLASSES.isdisjoint(classes) or element.tag in ("html", "body"):
        return element.tag in UNSEEN or element_visibility(element) is not Visibility.SHOWN
    # "hidden md:block" and "d-none d-md-block" are hidden on phones only.
    return not any(map(_BREAKPOINT_CLASS.search, classes))


def looks_struck(tag: str, names: str) -> bool:
    """Whether an element's tag, or its classes and id, suggest that it is struck out, as an old price is."""
    return tag in STRUCK or bool(_STRUCK_NAME.search(hyphenated(names)))


def hyphenated(names: str) -> str:
    """Classes and ids as lower-case words between hyphens: `oldPrice` gives `old-price`."""
    return _WORD_BREAK.sub("-", names).lower()
