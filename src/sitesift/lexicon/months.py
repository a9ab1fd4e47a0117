"""The month that a word names."""

import unicodedata
from functools import cache, lru_cache

from sitesift import lexicon
from sitesift.lexicon.folding import fold


@lru_cache(maxsize=1024)
def month_named(word: str) -> int | None:
    """The month that `word` names or abbreviates, unless it could be two, as the French "jui" could."""
    if exact := lexicon.meanings("time.month").get(fold(word)):
        return int(exact)
    start = _unaccented(word)
    months = {number for name, number in _unaccented_months() if name.startswith(start)}
    return int(months.pop()) if len(months) == 1 else None


@cache
def _unaccented_months() -> list[tuple[str, str]]:
    return [(_unaccented(name), number) for name, number in lexicon.meanings("time.month").items()]


def _unaccented(text: str) -> str:
    return "".join(c for c in unicodedata.normalize("NFD", text.casefold()) if not unicodedata.combining(c))
