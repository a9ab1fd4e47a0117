"""The rules that read a field's value out of the node that holds it, and cut it out of a longer text."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import accumulate, islice, pairwise, product, takewhile

from sitesift.document.html.vocabulary import EMPHASIS
from sitesift.document.tree import BREAK, Node, joined
from sitesift.extract.records.index import TEXT, RecordIndex
from sitesift.extract.records.weights import RecordLearningWeights as Weights
from sitesift.extract.search import fold
from sitesift.extract.shapes import has_words, shape_of, tokens_of

EDGES = " :|,;·•"  # Separators that are trimmed from a value.
_FORMS = {"9": r"\d+", "a": r"[^\W\d]{1,20}", "$": r"[^\w\s.,:;()+-]"}
_NUMBER = r"\d+(?:[.,]\d+)*"  # Stored cuts count its matches, so it cannot take in more.
_MAX_TEXT_LENGTH = 2000

_MAX_JOINED = 6
_WITHIN_A_VALUE = EMPHASIS | {"u", "mark", "abbr", "sub"}
_SEPARATORS = (",", ";", "|", "/", "·", "•", " - ")
_LINK_ATTRIBUTES = ("href", "src")


@dataclass(frozen=True)
class Cut:
    """How to take a value out of a text. With nothing set, it trims the edges. A count of -1 is the last."""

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
            return Weights.cut_by_form + Weights.cut_by_later_form * bool(self.after_count)
        blind = [edge for edge in (self.after, self.until) if edge == " "]
        labelled = has_words(self.after) or has_words(self.until)
        counted = bool(self.after_count) + bool(self.until_count)
        return (
            Weights.cut_by_markers
            + Weights.cut_at_words * labelled
            + Weights.cut_at_space * len(blind)
            + Weights.cut_counted * counted
            + Weights.cut_optional * self.optional
        )


def cuts_for(text: str, value: str) -> Iterator[Cut]:
    """The cuts that take `value` out of `text`."""
    wanted = comparable(value)
    if comparable(text) == wanted:
        yield Cut()
        return
    for lead, found, tail in islice(_splits(text[:_MAX_TEXT_LENGTH], wanted), 3):
        cuts = [
            Cut(after, after_count, until, until_count, optional=optional)
            for after, until in product(_markers(lead, -1), _markers(tail, 1))
            for after_count in ({lead.count(after) - 1, -1} if after else {0})
            for until_count in ({found.count(until), -1} if until else {0})
            for optional in ((False, True) if after or has_words(until) else (False,))
        ]
        if "9" in (shape := shape_of(found)):
            form = shape if shape.count("9") > 2 else re.sub("9[.,]9", "9", shape)
            cuts += [Cut(form=form, after_count=count) for count in (0, 1, 2, 3, -1)]
        yield from (cut for cut in cuts if comparable(cut.apply(text) or "") == wanted)


def comparable(text: str) -> str:
    """The form in which a typed value is compared with a found one."""
    return fold(text.strip(EDGES)) or fold(text)


def _splits(text: str, wanted: str) -> Iterator[tuple[str, str, str]]:
    tokens = tokens_of(text)
    offsets = list(accumulate(map(len, tokens), initial=0))
    folded = list(accumulate((len(fold(token)) for token in tokens), initial=0))
    starts = dict(zip(folded, offsets, strict=True))
    ends = dict(zip(folded[::-1], offsets[::-1], strict=True))
    for match in re.finditer(re.escape(wanted), "".join(map(fold, tokens))):
        if match.start() in starts and match.end() in ends:
            start, end = starts[match.start()], ends[match.end()]
            yield text[:start], text[start:end], text[end:]


def _markers(beside: str, step: int) -> list[str]:
    """Candidate delimiters before (step -1) or after (1) a value: the nearest tokens, short of a number."""
    nearest = tokens_of(beside)[::step][:4] if beside.strip() else []
    tokens = list(takewhile(lambda token: not token[0].isdigit(), nearest))
    return ["".join(tokens[:count][::step]) for count in range(1, len(tokens) + 1)] or [""]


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


@dataclass(frozen=True)
class ValueRule:
    """How to read values out of a node. With nothing set, the value is the node's whole text."""

    column: int = 0
    attribute: str = ""
    keep: tuple[str, ...] | None = None  # Only the node's own text, and its children with these tags.
    children: tuple[int, ...] = ()  # Only these, by their position.
    line: int | None = None  # Only this line; -1 is the last.
    each: str = ""  # A value from each element inside that has this tag, "br" for each line,
    each_name: str = ""  # and this class; or, if no element has that, from all
    each_skip: int = 0  # but the first so many.
    cut: Cut | None = None
    separator: str = ""  # The text is a list of values.

    def values(self, page: RecordIndex, node: Node) -> list[str]:
        texts = self.texts(page, node)
        if self.cut:
            texts = [value for text in texts if (value := self.cut.apply(text))]
        if self.separator:
            parts = (part for text in texts for part in text.split(self.separator))
            texts = [value for part in parts if (value := part.strip(EDGES))]
        return texts

    def texts(self, page: RecordIndex, node: Node) -> list[str]:
        if self.each == "br":
            return _lines(page, node)
        return [text for holder in self.holders(page, node) if (text := self._text(page, holder))]

    def holders(self, page: RecordIndex, node: Node) -> list[Node]:
        if self.each in ("", "br"):
            return [node]
        inside = [inner for inner in page.descendants(node) if inner.tag == self.each]
        if self.each_name and page.has(self.each_name):
            return [inner for inner in inside if self.each_name in inner.names]
        innermost = [inner for inner in inside if not any(child.tag == self.each for child in inner.children)]
        return innermost[self.each_skip :]

    @property
    def prior(self) -> float:
        """How likely the rule is to hold for other records: the less it assumes, the likelier."""
        cut = 1.0 if self.cut is None else Weights.cut_trimming if self.cut == Cut() else self.cut.prior
        by_position = self.line is not None or bool(self.children)
        return (
            cut
            + Weights.rule_attribute * bool(self.attribute)
            + Weights.rule_own_text * (self.keep is not None)
            + Weights.rule_by_position * by_position
        )

    def _text(self, page: RecordIndex, node: Node) -> str | None:
        if self.attribute:
            return node.attribute(self.attribute)
        if self.line is not None:
            lines = _lines(page, node)
            return lines[self.line] if -len(lines) <= self.line < len(lines) else None
        if self.children:
            run = page.contents(node)[min(self.children) : max(self.children) + 1]
            return page.tree.text(run[0].start, run[-1].end) if run else None
        if self.keep is None:
            return page.text(node)
        kept = [child for child in page.contents(node) if child.tag in (TEXT, *self.keep)]
        return joined(each for child in kept for each in page.tree.text_runs_of(child))


def rules_for(
    page: RecordIndex, node: Node, values: Sequence[str], *, many: bool, cutting: bool
) -> Iterator[ValueRule]:
    """The rules that read `values` out of the node; unless `cutting`, only those that take whole texts."""
    wanted = list(map(comparable, values))
    for rule in _of_many(page, node) if many else _of_one(page, node, wanted[0]):
        texts = rule.texts(page, node)
        if len(texts) == len(values) and list(map(comparable, texts)) == wanted:
            yield from (rule, replace(rule, cut=Cut()))
        elif len(texts) == 1 and rule.attribute in _LINK_ATTRIBUTES and is_link_to(texts[0], values[0]):
            yield rule
        elif cutting and len(texts) == len(values) and wanted[0] in comparable(texts[0]):
            yield from (replace(rule, cut=cut) for cut in cuts_for(texts[0], values[0]))
        if cutting and many and len(texts) == 1 and not rule.attribute:
            yield from _splitting(rule, texts[0], values)


def is_link_to(link: str, url: str) -> bool:
    """Whether `link`, which may be relative, can be the absolute `url` that a user copied."""
    end = link.lstrip("./")
    return bool(end) and "://" in url and url.endswith(end if end[0] == "?" else f"/{end}")


def _attributes(node: Node) -> list[str]:
    return [name for name in node.attribute_names if name != "style"]


def _of_one(page: RecordIndex, node: Node, wanted: str) -> Iterator[ValueRule]:
    yield ValueRule()
    yield from (ValueRule(attribute=name) for name in _attributes(node))
    if not node.children:
        return
    texts = {child: comparable(page.text(child)) for child in node.children}
    inside = {child.tag for child, text in texts.items() if text and text in wanted}
    outside = {child.tag for child, text in texts.items() if text and text not in wanted}
    if any(child.tag == TEXT for child in page.contents(node)) or len(inside) > 1:
        for tags in dict.fromkeys([frozenset(inside - outside), frozenset[str]()]):
            yield ValueRule(keep=tuple(sorted(tags | _WITHIN_A_VALUE - outside)))
    yield from _of_neighbours(page, node, wanted)
    if any(child.tag == "br" for child in node.children) and (count := len(_lines(page, node))) <= 8:
        yield from (ValueRule(line=line) for line in (*range(count), -1))


def _of_neighbours(page: RecordIndex, node: Node, wanted: str) -> Iterator[ValueRule]:
    """Rules for a value that runs over several children, as a score does over three cells."""
    texts = [fold(page.text(child)) for child in page.contents(node)]
    for first, text in enumerate(texts):
        if text and text != wanted and wanted.startswith(text):
            joined = list(accumulate(texts[first : first + _MAX_JOINED]))
            if wanted in joined:
                yield ValueRule(children=tuple(range(first, first + joined.index(wanted) + 1)))


def _of_many(page: RecordIndex, node: Node) -> Iterator[ValueRule]:
    yield from (ValueRule(), ValueRule(each="br"))
    passed: Counter[str] = Counter()
    named: set[tuple[str, str]] = set()
    for inner in page.descendants(node):
        names = [name for name in inner.classes if (inner.tag, name) not in named]
        named.update((inner.tag, name) for name in names)
        for name, attribute in product(names + [""] * (passed[inner.tag] < 3), ("", *_attributes(inner))):
            yield ValueRule(each=inner.tag, each_name=name, each_skip=passed[inner.tag], attribute=attribute)
        passed[inner.tag] += 1


def _splitting(rule: ValueRule, text: str, values: Sequence[str]) -> Iterator[ValueRule]:
    for separator in _SEPARATORS:
        if separator in text or (len(values) == 1 and separator == ","):
            for cut in cuts_for(text, separator.join(values)):
                yield replace(rule, cut=cut, separator=separator)


def _lines(page: RecordIndex, node: Node) -> list[str]:
    text_runs = page.tree.text_runs
    starts = [at for at in range(node.start, node.end) if at == node.start or text_runs[at].gap == BREAK]
    return [page.tree.text(start, end) for start, end in pairwise([*starts, node.end])]
