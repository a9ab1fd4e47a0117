"""Find what differs between several readings of one page, by segment and then by word."""

from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

from sitesift.align import align, split_words

# Between unlike texts, such as two adverts, up to this many shared words in a row are chance.
_CHANCE_WORDS = 2


class VaryingSpan(NamedTuple):
    span: slice  # In the last reading's `joined` text.
    values: list[str]  # One for each reading.


def joined(segments: Sequence[str]) -> str:
    """Segments as lines of one text, between marks that let a span at either end have context too."""
    return "\n".join(["\x02", *segments, "\x03"])


def starts(segments: Sequence[str]) -> list[int]:
    """Where each segment begins in `joined(segments)`, and where one more would."""
    return list(accumulate((len(segment) + 1 for segment in segments), initial=2))


def variations(readings: Sequence[Sequence[str]]) -> Iterator[VaryingSpan]:
    offsets = starts(readings[-1])
    for stretch in _stretches(readings):
        lines = (reading[part] for reading, part in zip(readings, stretch, strict=True))
        words = [split_words("".join(f"{line}\n" for line in some)) for some in lines]
        word_offsets = list(accumulate(map(len, words[-1]), initial=offsets[stretch[-1].start]))
        for parts in _bridged(list(_stretches(words)), words[-1]):
            span = slice(word_offsets[parts[-1].start], word_offsets[parts[-1].stop])
            yield VaryingSpan(span, ["".join(some[part]) for some, part in zip(words, parts, strict=True)])


def _stretches(readings: Sequence[Sequence[str]]) -> Iterator[list[slice]]:
    """Each stretch between items that all readings share, as a slice of every reading."""
    last = readings[-1]
    places = [
        {run.new + step: run.old + step for run in align(reading, last) for step in range(run.length)}
        for reading in readings
    ]
    shared = ([place[index] for place in places] for index in sorted(set(places[0]).intersection(*places)))
    begins = [0] * len(readings)
    for ends in (*shared, [len(reading) for reading in readings]):
        if ends != begins:
            yield list(map(slice, begins, ends))
        begins = [end + 1 for end in ends]


def _bridged(stretches: list[list[slice]], words: Sequence[str]) -> list[list[slice]]:
    """Join the stretches that only white space, an id's hyphens, or words shared by chance keep apart."""
    varying = sum(_count(words[stretch[-1]]) for stretch in stretches)
    chance = _CHANCE_WORDS if 2 * varying > _count(words) else 0
    bridged = stretches[:1]
    for stretch in stretches[1:]:
        between = words[bridged[-1][-1].stop : stretch[-1].start]
        text = "".join(between)
        if text == "-" or (_count(between) <= chance and not any(map(str.isdigit, text))):
            bridged[-1] = [slice(a.start, b.stop) for a, b in zip(bridged[-1], stretch, strict=True)]
        else:
            bridged.append(stretch)
    return bridged


def _count(words: Sequence[str]) -> int:
    return sum(not word.isspace() for word in words)
