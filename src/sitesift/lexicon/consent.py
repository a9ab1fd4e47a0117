"""Read the wording of a consent dialog."""

import re

from sitesift import lexicon
from sitesift.lexicon.folding import lowered

_PUNCTUATION = re.compile(r"[\s.,!:;()«»“”\"›>→×✕。、！‐-]+")


def asks_consent(text: str) -> bool:
    """Whether it speaks of cookies as a site does, and not as a baker."""
    return names_cookies(text) and bool(lexicon.search(r"\b<consent.purpose>", lowered(text)))


def names_cookies(text: str) -> bool:
    return bool(lexicon.search("<consent.cookies>", lowered(text)))


def says_refuse(label: str) -> bool:
    """Whether a button's label refuses, and says nothing else: not "Reject and subscribe"."""
    plain = _PUNCTUATION.sub(" ", lexicon.pattern("<consent.cookies>").sub(" ", lowered(label))).strip()
    return bool(lexicon.pattern("<consent.refuse>").fullmatch(plain))


def asks_to_pay(label: str) -> bool:
    return bool(lexicon.search(r"[\d€$£]|\b<consent.pay>", lowered(label)))
