"""Name a watch so that it can be told from the others: "Legal" alone tells nobody anything."""

import re

from sitesift.model.urls import host_of, without_credentials

_WORD = re.compile(r"[^\W_]+")
_MAX_WORDS_OF_A_SITE = 4  # As "The New York Times" has.


def name_with_site(name: str, url: str) -> str:
    """Such as "Legal (example.com)"."""
    name, site = without_credentials(name), site_beside(name, url)
    return f"{name} ({site})" if site else name


def site_beside(name: str, url: str) -> str:
    """The site of a watch with this name and URL. Empty if the name says it already."""
    site = host_of(url).removeprefix("www.")
    if site in name.lower():
        return ""
    words = _WORD.findall(name.lower())
    phrases = {
        "".join(words[start : start + length])
        for start in range(len(words))
        for length in range(1, _MAX_WORDS_OF_A_SITE + 1)
    }
    return "" if _owner(site) in phrases else site


def _owner(site: str) -> str:
    """The label that names a site: "example" in docs.example.co.uk. An IP address has none."""
    *labels, top = site.split(".")
    if len(labels) > 1 and len(top) == 2 and len(labels[-1]) <= 3:  # As in co.uk and gov.au.
        labels.pop()
    return labels[-1].replace("-", "") if labels and top.isalpha() else ""
