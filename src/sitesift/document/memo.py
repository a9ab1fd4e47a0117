"""Remember work that was done on strings, so that what pages share is read once."""

from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

from sitesift.document.segments import Tag

T = TypeVar("T")

_CHARACTERS_PER_ENTRY = 200  # What an entry costs beside its key.
_BATCH_SIZE = 1000  # Bounds the memory that a huge page takes.


class BoundedCache(dict[str, T]):
    """Computes what it lacks. Quicker than lru_cache, and bounded by size, since one key can be a script."""

    def __init__(self, compute: Callable[[str], T], max_characters: int) -> None:
        self._compute, self._max_characters = compute, max_characters
        self._characters = 0

    def __missing__(self, key: str) -> T:
        self._characters += len(key) + _CHARACTERS_PER_ENTRY
        if self._characters > self._max_characters:
            self.clear()
            self._characters = 0
        value = self[key] = self._compute(key)
        return value


def map_in_batches(
    compute: Callable[[list[str]], Iterable[T]], texts: Sequence[str], known: dict[str, T]
) -> list[T]:
    """The result for each text. `compute` gets those that are not yet `known`, many at a time."""
    missing = [text for text in dict.fromkeys(texts) if text not in known]
    # One character beyond ASCII would slow the work on all the others.
    for group in (list(filter(str.isascii, missing)), [text for text in missing if not text.isascii()]):
        for start in range(0, len(group), _BATCH_SIZE):
            batch = group[start : start + _BATCH_SIZE]
            known.update(zip(batch, compute(batch), strict=True))
    return list(map(known.__getitem__, texts))


class TextCache:
    """What has been worked out from the texts of a page, for its other versions to use."""

    def __init__(self) -> None:
        self.blocks: dict[str, tuple[str, str]] = {}  # By running text: `Block.text` and `Block.marked`.
        self.keys: dict[str, str] = {}  # By `Block.text`.
        self.verdicts: dict[str, str] = {}  # By a digest of all a page's texts: which are main content.
        self.tags: dict[str, str] = {}  # One copy of each tag's source.
        self.meanings: dict[str, Tag] = {}  # By a tag's source.
