"""Whether a reader sees what an element holds. Everything that reads a page asks here."""

import re
from enum import IntEnum

from sitesift.document.html.attributes import Attributes, declarations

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
    folded = (
        attributes.get("hidden") == "until-found" or "aria-labelledby" in attributes or _FOLDING.search(hints)
    )
    return Visibility.FOLDED if folded else Visibility.HIDDEN
