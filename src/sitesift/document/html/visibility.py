"""Whether an element's text is shown, hidden or struck out. Everything that reads a page asks here.

Attributes decide what is hidden for certain. What a class or a style sheet does is a `TextStyle`: it may be
wrong, since other sheets are not read, so such text is still compared. The `looks_*` functions are wider
guesses, which only rank candidates.
"""

import re
from enum import IntEnum

from sitesift.document.dom import Dom, Element, element_attributes
from sitesift.document.html.attributes import Attributes, declarations
from sitesift.document.html.vocabulary import STRUCK, UNSEEN, names_in
from sitesift.document.segments import TextStyle

# The attribute that carries an element's `TextStyle`. On the root, `COMPUTED` says that a browser set them.
STYLE_MARK, COMPUTED = "data-sitesift-style", "computed"

# The utility classes of Bootstrap, Tailwind, Bulma, Foundation, UIkit, W3.CSS and AngularJS.
HIDING_CLASSES = names_in("hidden hide d-none is-hidden invisible is-invisible uk-hidden w3-hide ng-hide")
_STRIKING_CLASSES = names_in("line-through text-decoration-line-through strike strikethrough")
STYLING_CLASSES = HIDING_CLASSES | _STRIKING_CLASSES

# CSS selectors. Most find the few elements that are worth asking about.
MAY_BE_HIDDEN = "[hidden], [style*=none i], [style*=hidden i], dialog, noscript"
CONCEALED = f"[{STYLE_MARK}=concealed]"
MAY_LOOK_HIDDEN = f"{MAY_BE_HIDDEN}, .modal, {CONCEALED}"
STRUCK_OUT = ", ".join([*sorted(STRUCK), "[style*=line-through i]", f"[{STYLE_MARK}=struck]"])

# "hidden md:block" and "d-none d-md-block" are hidden on phones only.
_SHOWING_CLASS = re.compile(r"(?::!?|\bd-(?:sm|md|lg|x+l)-)(?:block|flex|grid|inline|table|contents|visible)")
_STRUCK_NAME = re.compile(r"\b(?:old|was|struck|crossed)\b|strike|line.through|(?:old|was).?price")
_WORD_BREAK = re.compile(r"(?<=[a-z])(?=[A-Z])")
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
    return Visibility.FOLDED if _folds(attributes) else Visibility.HIDDEN


def may_be_styled_inline(markup: str) -> bool:
    """If not, no `style` attribute in it hides text or strikes it out."""
    markup = markup.lower()
    return "none" in markup or "hidden" in markup or "line-through" in markup


def _folds(attributes: Attributes) -> bool:
    hints = " ".join(attributes.get(key, "") for key in ("class", "id", "role"))
    is_labelled = attributes.get("hidden") == "until-found" or "aria-labelledby" in attributes
    return is_labelled or bool(_FOLDING.search(hints))


def element_visibility(element: Element) -> Visibility:
    return visibility_of(element.tag, element_attributes(element))


def element_style(element: Element) -> TextStyle | None:
    return text_style_of(element.tag, element_attributes(element))


def style_by_class(element: Element) -> TextStyle | None:
    """What its utility classes usually do."""
    classes = element.attr("class") or ""
    if not (HIDING_CLASSES.isdisjoint(classes.split()) or _SHOWING_CLASS.search(classes)):
        return TextStyle.CONCEALED
    return None if _STRIKING_CLASSES.isdisjoint(classes.split()) else TextStyle.STRUCK


def text_style_of(name: str, attributes: Attributes) -> TextStyle | None:
    if attributes.get(STYLE_MARK) == TextStyle.CONCEALED:
        return TextStyle.FOLDED if _folds(attributes) else TextStyle.CONCEALED
    is_struck = name in STRUCK or "line-through" in attributes.get("style", "").lower()
    return TextStyle.STRUCK if is_struck or attributes.get(STYLE_MARK) == TextStyle.STRUCK else None


def has_computed_styles(dom: Dom) -> bool:
    return dom.root is not None and dom.root.attr(STYLE_MARK) == COMPUTED


def looks_hidden(element: Element) -> bool:
    """Whether it is out of sight as the page opens, by its attributes, its style, or as a modal dialog."""
    if element.attr(STYLE_MARK) == TextStyle.CONCEALED or element.tag in UNSEEN:
        return True
    is_modal = element.has_class("modal") and element.tag not in ("html", "body")
    return is_modal or element_visibility(element) is not Visibility.SHOWN


def looks_struck(tag: str, names: str) -> bool:
    """Whether an element's tag, or its classes and id, suggest that it is struck out, as an old price is."""
    return tag in STRUCK or bool(_STRUCK_NAME.search(hyphenated(names)))


def hyphenated(names: str) -> str:
    """Classes and ids as lower-case words between hyphens: `oldPrice` gives `old-price`."""
    return (names if names.islower() else _WORD_BREAK.sub("-", names).lower()).replace("_", "-")
