"""Conditions on words: is a phrase or a pattern in the page, in a field, or in added or removed text."""

import unicodedata
from collections import Counter
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import TypeAlias

from sitesift.document.patterns import compiled
from sitesift.errors import InputError
from sitesift.model.changes import Change, Kind
from sitesift.rules.verdicts import Condition, Facts, Verdict

MAX_PATTERN_SECONDS = 1.0

Finder: TypeAlias = Callable[[str], list[str]]  # Every match in a text. TimeoutError if it takes too long.

_PLAIN_MARKS = str.maketrans("‘’“”„–—", '\'\'"""--', "\u00ad\u200b\u2060\ufeff")


def folded(text: str) -> str:
    """`text` for comparing, with one letter case, single spaces, and plain quotes and dashes."""
    return " ".join(unicodedata.normalize("NFKC", text).translate(_PLAIN_MARKS).casefold().split())


def phrase_finder(phrase: str) -> Finder:
    if not (wanted := folded(phrase)):
        raise InputError("the phrase is empty")
    return lambda text: [wanted] * _folded_page(text).count(wanted)


def pattern_finder(pattern: str) -> Finder:
    expression = compiled(pattern)
    return lambda text: [found[0] for found in expression.finditer(text, timeout=MAX_PATTERN_SECONDS)]


def found_in(texts: Callable[[Facts], tuple[str, str]], find: Finder) -> Condition:
    """The condition that `find` matches. `texts` gives where to search, and a text of matches to ignore."""

    def condition(facts: Facts) -> Verdict:
        text, known = texts(facts)
        try:
            return bool(Counter(find(text)) - Counter(find(known) if known else ()))
        except (TimeoutError, MemoryError):
            return None

    return condition


def page_text(facts: Facts) -> tuple[str, str]:
    return facts.text, ""


def added_text(facts: Facts) -> tuple[str, str]:
    """The new and the old text of the changed blocks.

    They are whole, since an edit from "Out of stock" to "In stock" adds that phrase by changing one word.
    """
    changes = relevant_changes(facts.changes)
    return "\n".join(c.new for c in changes if c.new), "\n".join(c.old for c in changes if c.old)


def removed_text(facts: Facts) -> tuple[str, str]:
    new, old = added_text(facts)
    return old, new


def relevant_changes(changes: Sequence[Change]) -> Sequence[Change]:
    """The changes of content, without the markup that came with them; or all, if content did not change."""
    return [change for change in changes if change.kind is Kind.CONTENT] or changes


_folded_page = lru_cache(maxsize=2)(folded)  # A rule may look for many phrases in the same text.
