"""Take a value out of a longer text: by the words on each side of it, or by its form."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate, islice, product

from sitesift.extract.search import fold
from sitesift.extract.shapes import has_words, shape_of, tokens_of

EDGES = " :|,;·•"  # What parts a value from its neighbours, and is no part of it.
_FORMS = {"9": r"\d+", "a": r"[^\W\d]{1,20}", "$": r"[^\w\s.,:;()+-]"}
_NUMBER = r"\d+(?:[.,]\d+)*"
_MAX_TEXT_LENGTH = 2000


@dataclass(frozen=True)
class Cut:
    """How to take a value out of a text.

    With nothing set, it trims the edges. A count of -1 means the last.
    """

    after: str = ""
    after_count: int = 0
    until: str = ""
    until_count: int = 0
    form: str = ""  # A shape; then `after_count` says which match to take.
    optional: bool = False  # The text may lack `after`.

    def apply(self, text: str) -> str | None:
        if self.form:
            matches = [match[0] for match in _pattern(self.form).finditer(text[:_MAX_TEXT_LENGTH])]
            return matches[self.after_count] if -len(matches) <= self.after_count < len(matches) else None
        if self.after:
            if (at := _nth(text, self.after, self.after_count)) is not None:
                text = text[at + len(self.after) :].lstrip()
            elif not self.optional:
                return None
        if self.until:
            if (at := _nth(text, self.until, self.until_count)) is not None:
                text = text[:at]
            elif has_words(self.until) and not self.optional:
                return None
        return text.strip(EDGES) or None

    @property
    def prior(self) -> float:
        """How likely it is to hold for other records, all else being equal."""
        if self.form:
            return 0.5 - 0.1 * bool(self.after_count)
        blind = [edge for edge in (self.after, self.until) if edge == " "]
        labelled = has_words(self.after) or has_words(self.until)
        counted = bool(self.after_count) + bool(self.until_count)
        return 0.6 + 0.2 * labelled - 0.3 * len(blind) - 0.05 * counted - 0.02 * self.optional


def cuts_for(text: str, value: str) -> Iterator[Cut]:
    """The cuts that take `value` out of `text`."""
    wanted = plain(value)
    if plain(text) == wanted:
        yield Cut()
        return
    for lead, found, tail in islice(_splits(text[:_MAX_TEXT_LENGTH], wanted), 3):
        cuts = [
            Cut(after, after_count, until, until_count, optional=optional)
            for after, until in product(_last_words(lead), _first_words(tail))
            for after_count in ({lead.count(after) - 1, -1} if after else {0})
            for until_count in ({found.count(until), -1} if until else {0})
            for optional in ((False, True) if after or has_words(until) else (False,))
        ]
        if "9" in (shape := shape_of(found)):
            form = shape if shape.count("9") > 2 else re.sub("9[.,]9", "9", shape)
            cuts += [Cut(form=form, after_count=count) for count in (0, 1, 2, 3, -1)]
        yield from (cut for cut in cuts if plain(cut.apply(text) or "") == wanted)


def plain(text: str) -> str:
    """The form in which a typed value is compared with a found one."""
    return fold(text.strip(EDGES)) or fold(text)


def _splits(text: str, wanted: str) -> Iterator[tuple[str, str, str]]:
    tokens = tokens_of(text)
    offsets = list(accumulate(map(len, tokens), initial=0))
    folded = list(accumulate((len(fold(token)) for token in tokens), initial=0))
    starts, ends = (
        dict(zip(folded, offsets, strict=True)),
        dict(zip(folded[::-1], offsets[::-1], strict=True)),
    )
    for match in re.finditer(re.escape(wanted), "".join(map(fold, tokens))):
        if match.start() in starts and match.end() in ends:
            start, end = starts[match.start()], ends[match.end()]
            yield text[:start], text[start:end], text[end:]


def _last_words(lead: str) -> list[str]:
    """What could mark the value's start: the last few tokens before it, up to any number."""
    if not lead.strip():
        return [""]
    return _markers(tokens_of(lead)[::-1], backwards=True)


def _first_words(tail: str) -> list[str]:
    return _markers(tokens_of(tail), backwards=False) if tail.strip() else [""]


def _markers(tokens: list[str], *, backwards: bool) -> list[str]:
    markers = []
    for count, token in enumerate(tokens[:4], 1):
        if token[0].isdigit():
            break
        markers.append("".join(tokens[:count][:: -1 if backwards else 1]))
    return markers or [""]


def _nth(text: str, marker: str, count: int) -> int | None:
    if count < 0:
        return text.rindex(marker) if marker in text else None
    *passed, rest = text.split(marker, count + 1)
    return len(text) - len(rest) - len(marker) if len(passed) > count else None


@lru_cache(maxsize=256)
def _pattern(form: str) -> re.Pattern[str]:
    """The expression for a shape. A lone number may have decimals; the numbers of a date may not."""
    forms = _FORMS | {"9": _NUMBER} if form.count("9") == 1 else _FORMS
    return re.compile("".join(forms.get(sign, re.escape(sign)) for sign in form))
