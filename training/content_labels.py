"""Turn what is known of a page into a label and a weight for each of its blocks."""

import re
from collections import Counter, defaultdict
from itertools import compress, count

_SHINGLE = 3
_LONG = 6  # Words. A shorter block may occur in the known text by chance.
_NEIGHBOURS = 3
_BLOCK_COST = 15  # Bytes. Even the shortest block can raise an alert.
_MAX_BLOCK_WEIGHT, _WEIGHT_OF_A_CLASS = (
    0.03,
    0.3,
)  # In a page that is labelled in part. A whole one has about 2.


class LabelledPage:
    def __init__(self, kind, site, layout, known):
        self.kind, self.site, self.layout, self.is_whole = kind, site, layout, "text" in known
        self._scores = {}
        if self.is_whole:
            self.labels = labels(layout.texts, known["text"] or "")
            self._expected = Counter(words(known["text"] or ""))
            self.weights = self._weights_by_size()
        else:
            said = dict.fromkeys(known["main"], True) | dict.fromkeys(known["frame"], False)
            self.labels = [said.get(text) for text in layout.texts]
            counts = Counter(self.labels)
            self.weights = [
                min(_MAX_BLOCK_WEIGHT, _WEIGHT_OF_A_CLASS / counts[label]) for label in self.labels
            ]

    def score(self, is_main):
        """F1 and recall: over words, or over the labelled blocks of a page that is labelled in part."""
        if (key := bytes(map(bool, is_main))) not in self._scores:
            if self.is_whole:
                expected, got = self._expected, Counter(words(" ".join(compress(self.layout.texts, key))))
            else:
                expected = Counter(compress(count(), self.labels))
                got = Counter(at for at in compress(count(), key) if self.labels[at] is not None)
            right, wanted, given = (expected & got).total(), expected.total(), got.total()
            self._scores[key] = (
                2 * right / (wanted + given) if wanted + given else 1,
                right / wanted if wanted else 1,
            )
        return self._scores[key]

    def _weights_by_size(self):
        """Roughly what each block does to the page's F1, so that every page counts alike."""
        sizes = [size + _BLOCK_COST for size in self.layout.sizes]
        whole = sum(compress(sizes, self.labels)) + 0.15 * sum(sizes) + 300
        # Where most of the known text is not in the markup, the labels mean little.
        trust = 1 if self._expected and self.score(self.labels)[1] > 0.5 else 0.1
        return [trust * size / whole for size in sizes]


def words(text):
    return re.findall(r"\w+", text.lower())


def labels(texts, main_text):
    """For each block True, False, or None where the known text cannot tell."""
    known = words(main_text)
    running, shingles = f" {' '.join(known)} ", set(_shingles(known))
    lines = Counter(" ".join(words(line)) for line in main_text.splitlines())
    blocks = [words(text) for text in texts]
    found = [
        sum(shingle in shingles for shingle in _shingles(block)) / (len(block) - _SHINGLE + 1)
        if len(block) >= _LONG
        else float(f" {' '.join(block)} " in running)
        for block in blocks
    ]
    result = [share >= 0.5 if not 0.25 < share < 0.5 else None for share in found]
    twins = defaultdict(list)
    for at, block in enumerate(blocks):
        if not block:
            result[at] = None
        elif result[at]:
            twins[" ".join(block)].append(at)

    def support(at):
        """A heading and its entry in a menu have the same words. Only one adjoins its text."""
        before = [
            f" {' '.join(other[-2:] + blocks[at])} "
            for other in blocks[max(at - _NEIGHBOURS, 0) : at]
            if other
        ]
        after = [
            f" {' '.join(blocks[at] + other[:3])} "
            for other in blocks[at + 1 : at + 1 + _NEIGHBOURS]
            if other
        ]
        return any(text in running for text in before) + any(text in running for text in after)

    for text, places in twins.items():
        is_long = len(blocks[places[0]]) >= _LONG
        if is_long and len(places) == 1:
            continue
        supports = {at: support(at) for at in places}
        times = max(running.count(f" {text} "), 1)
        for rank, at in enumerate(sorted(places, key=lambda at: -supports[at])):
            if rank >= times or not supports[at]:
                is_unsure = (is_long or lines[text]) and not any(supports.values())
                result[at] = None if is_unsure else False
    return result


def _shingles(block):
    return zip(*(block[at:] for at in range(_SHINGLE)), strict=False)
