"""Read one field's value out of the node that holds it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, pairwise, product

from sitesift.document.tree import BREAK, Node
from sitesift.extract.records.cuts import EDGES, Cut, cuts_for, plain
from sitesift.extract.records.index import TEXT, RecordIndex
from sitesift.extract.search import fold

_MAX_JOINED = 6
_FORMATTING = ("b", "strong", "i", "em", "u", "mark", "abbr", "sub")
_SEPARATORS = (",", ";", "|", "/", "·", "•", " - ")
_LINK_ATTRIBUTES = ("href", "src")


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
            texts = [
                value for text in texts for part in text.split(self.separator) if (value := part.strip(EDGES))
            ]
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
        return [inner for inner in inside if not any(child.tag == self.each for child in inner.children)][
            self.each_skip :
        ]

    @property
    def prior(self) -> float:
        """How likely the rule is to hold for other records: the less it assumes, the likelier."""
        cut = 1.0 if self.cut is None else 0.98 if self.cut == Cut() else self.cut.prior
        by_position = self.line is not None or bool(self.children)
        return cut - 0.15 * bool(self.attribute) - 0.02 * (self.keep is not None) - 0.1 * by_position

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
        segments = [each for child in kept for each in page.tree.segments[child.start : child.end]]
        return "".join(f" {each.text}" if each.gap else each.text for each in segments).lstrip()


def rules_for(
    page: RecordIndex, node: Node, values: Sequence[str], *, many: bool, cutting: bool
) -> Iterator[ValueRule]:
    """The rules that read `values` out of the node; unless `cutting`, only those that take whole texts."""
    wanted = list(map(plain, values))
    for rule in _of_many(page, node) if many else _of_one(page, node, wanted[0]):
        texts = rule.texts(page, node)
        if len(texts) == len(values) and list(map(plain, texts)) == wanted:
            yield from (rule, replace(rule, cut=Cut()))
        elif len(texts) == 1 and rule.attribute in _LINK_ATTRIBUTES and is_link_to(texts[0], values[0]):
            yield rule
        elif cutting and len(texts) == len(values) and wanted[0] in plain(texts[0]):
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
    texts = {child: plain(page.text(child)) for child in node.children}
    inside = {child.tag for child, text in texts.items() if text and text in wanted}
    outside = {child.tag for child, text in texts.items() if text and text not in wanted}
    if any(child.tag == TEXT for child in page.contents(node)) or len(inside) > 1:
        for tags in dict.fromkeys([frozenset(inside - outside), frozenset[str]()]):
            yield ValueRule(keep=tuple(sorted(tags | {*_FORMATTING} - outside)))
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
            yield from (
                replace(rule, cut=cut, separator=separator) for cut in cuts_for(text, separator.join(values))
            )


def _lines(page: RecordIndex, node: Node) -> list[str]:
    segments = page.tree.segments
    starts = [at for at in range(node.start, node.end) if at == node.start or segments[at].gap == BREAK]
    return [page.tree.text(start, end) for start, end in pairwise([*starts, node.end])]
