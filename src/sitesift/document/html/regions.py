"""The tags and names that set a part of a page apart from its main content.

Each reader adds what only it must avoid, such as reviews for a field or the cart for a price. Stored wrappers
and hashes depend on these lists, so a new entry changes what existing watches read.
"""

import re
from functools import lru_cache
from itertools import chain

from sitesift.document.html.visibility import hyphenated
from sitesift.document.html.vocabulary import names_in

FRAME_TAGS = names_in("nav footer")  # Not `header`, which often holds the page's title.
ASIDE_TAGS = FRAME_TAGS | {"aside"}
ASIDE_SELECTOR = ", ".join(sorted(ASIDE_TAGS))
CONTENT = "main, article, [role=main], [role=article]"
FRAME_ROLES = names_in("navigation banner contentinfo search menubar")

# In a class or an id: stems that mark a list of other items, and whole words that mark any aside.
OTHER_ITEMS = "related|recommend|similar|carousel"
ASIDE_WORDS = names_in(
    "nav navbar navigation sidebar aside footer related recommended recommendations similar popular trending"
    " breadcrumb breadcrumbs pagination pager dropdown cookie legend filters facets submenu toc"
)
LAYOUT_WORDS = names_in("has with without no is")  # As in has-sidebar, which is no sidebar.
NAMED_ASIDE_SELECTOR = "[class*=sidebar i]:not(body, :has(h1)), [class*=related i]"

_NUMBER = re.compile("[0-9]+")
_CONSENT = r"cookie|consent|gdpr|\bcmp\b|onetrust|didomi|usercentrics|\bcc-(?:window|banner)"
# What one class name or id says, spelled as lower-case words between hyphens.
_NAMES = {
    "frame": re.compile(
        r"^(?:[a-z]{1,3}-)?(?:(?:site|page|global|main|top|nav)-?)?(?:header|footer|masthead|colophon)"
        r"(?:-?(?:wrap|wrapper|container|area|inner|top|bottom|main))?$|(?:site|global)-?(?:header|footer)$"
    ),
    "sidebar": re.compile(
        r"^(?=.*\b(?:side-?bar|widget-area|(?:left|right)-rail))"
        rf"(?!.*\b(?:{'|'.join(sorted(LAYOUT_WORDS))}|layout|content|open|active)\b)"
    ),
    "links": re.compile(
        r"nav(?:bar|igation)?\b|menu\b|breadcrumb|\b(?:share|sharing|social|related|recommend|popular"
        r"|trending|toc|table-of-contents|skip|pagination|pager|tag-?cloud|more-stories|read-next|footer"
        r"|toolbar|topbar)"
    ),
    "promotion": re.compile(
        r"^(?:ads?|advert\w*|ad-(?:slot|unit|container|banner)|newsletter-(?:signup|form)"
        r"|(?:announcement|promo)-?(?:bar|banner))$"
    ),
    "consent": re.compile(_CONSENT),
    "consent banner": re.compile(
        rf"^(?=.*(?:{_CONSENT})).*(?:banner|\bbar\b|pop-?up|modal|dialog|overlay|consent-sdk|cc-window)"
    ),
    "comments": re.compile(r"comments?-?(?:count|number|link)|(?:count|num)-?comments?"),
}


@lru_cache(maxsize=8192)
def regions_named(names: str | None) -> frozenset[str]:
    """What a class list or an id says that its element is."""
    # Ids that differ only in their number are then looked at once.
    return frozenset(chain.from_iterable(map(_kinds_of_name, _NUMBER.sub("0", names or "").split())))


@lru_cache(maxsize=8192)
def _kinds_of_name(name: str) -> list[str]:
    name = hyphenated(name)
    return [kind for kind, pattern in _NAMES.items() if pattern.search(name)]
