"""A page's outline with the look-ups that matching needs."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from itertools import islice

from turbohtml import Element

from sitesift.extract.fields.contexts import Context
from sitesift.extract.outline import Box, Outline, Span, selector_for
from sitesift.extract.shapes import has_words

_HEADINGS = frozenset({"h2", "h3", "h4", "h5", "h6"})
_MOST_CELLS = 12


class Survey:
    """Each look-up is made when first asked for."""

    def __init__(self, outline: Outline) -> None:
        self.outline = outline
        self.segments = outline.segments
        self._contexts: dict[tuple[Box, int], Context] = {}
        self._positions: dict[Box, int] = {}
        self._named: dict[str, list[Box]] = {}

    @cached_property
    def by_text(self) -> dict[str, list[int]]:
        found = defaultdict(list)
        for index, segment in enumerate(self.segments):
            found[segment.text].append(index)
        return dict(found)

    @cached_property
    def by_path(self) -> dict[str, list[Box]]:
        found = defaultdict(list)
        for box in self.outline.boxes:
            found[box.path].append(box)
        return dict(found)

    @cached_property
    def by_name(self) -> dict[str, list[Box]]:
        found = defaultdict(list)
        for box in self.outline.boxes:
            for name in box.names:
                found[name].append(box)
        return dict(found)

    @cached_property
    def paths_without_divs(self) -> set[str]:
        return {path.replace("/div", "") for path in self.by_path}

    @cached_property
    def main_heading(self) -> int | None:
        return next(
            (box.start for box in self.outline.boxes if box.tag == "h1" and box.end > box.start), None
        )

    @cached_property
    def title(self) -> str:
        return " ".join(map(self.outline.text_of, self.by_path.get("/html/head/title", [])))

    def name_of(self, record: Box) -> str:
        """The first of its texts that has letters and is nowhere else in its table or array."""
        around = record.parent or record
        for segment in self.segments[record.start : record.end][:_MOST_CELLS]:
            is_word = any(map(str.isalpha, segment.text))
            if (
                is_word
                and sum(around.start <= index < around.end for index in self.by_text[segment.text][:9]) == 1
            ):
                return segment.text
        return ""

    def is_heading(self, index: int) -> bool:
        return any(box.tag in _HEADINGS for box in islice(self.segments[index].box.lineage(), 3))

    def named(self, name: str) -> list[Box]:
        """As `by_name`, but a parsed page is searched natively: reading all its names takes too long."""
        root = self.outline.boxes[0].element if self.outline.boxes else None
        if root is None or "by_name" in vars(self):
            return self.by_name.get(name, [])
        if name not in self._named:
            elements = root.select(selector_for(name))
            self._named[name] = [box for each in elements if (box := self._by_element.get(each))]
        return self._named[name]

    @cached_property
    def _by_element(self) -> dict[Element | None, Box]:
        return {box.element: box for box in self.outline.boxes}

    def resemblance(self, other: "Survey") -> float:
        """The share of their paths and texts that two pages have in common."""
        paths, texts = self.by_path.keys() & other.by_path.keys(), self.by_text.keys() & other.by_text.keys()
        all_paths = len(self.by_path) + len(other.by_path) - len(paths)
        all_texts = len(self.by_text) + len(other.by_text) - len(texts)
        return (len(paths) / max(all_paths, 1) + len(texts) / max(all_texts, 1)) / 2

    def context(self, box: Box, index: int) -> Context:
        if (box, index) not in self._contexts:
            self._contexts[box, index] = Context(self, box, index)
        return self._contexts[box, index]

    def context_at(self, index: int) -> Context:
        return self.context(self.segments[index].box, index)

    def start_of(self, span: Span) -> Context:
        return self.context(span.box, span.start) if span.attribute else self.context_at(span.start)

    def position(self, box: Box) -> int:
        """How many siblings with its tag come before it. A wrapper stands for the box that it wraps."""
        while box.parent and box.parent.is_wrapper:
            box = box.parent
        if box not in self._positions:
            seen: dict[str, int] = {}
            for sibling in box.parent.children if box.parent else [box]:
                inner = sibling
                while inner.is_wrapper:
                    inner = inner.children[0]
                self._positions[sibling] = seen[inner.tag] = seen.get(inner.tag, -1) + 1
        return self._positions[box]

    def worded(self, index: int, step: int, most: int) -> Iterator[int]:
        """The segments before `index` (step -1) or after it (step 1), without those of mere punctuation."""
        indices = range(index + step, -1 if step < 0 else len(self.segments), step)
        return islice((each for each in indices[: most + 3] if has_words(self.segments[each].text)), most)
