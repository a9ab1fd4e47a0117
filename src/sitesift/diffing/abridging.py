"""Shorten two versions of a page to what differs, and the context that gives it its meaning.

That context is the elements around a difference, the rest of its block, and the heading before it.
A numbered placeholder takes the place of everything else, so that a move past it still shows.
"""

from collections.abc import Iterator, Sequence
from itertools import count
from typing import TypeGuard

from turbohtml import Element, Namespace, Node, escape

from sitesift.align import align, common_ends
from sitesift.document.html.tags import meaning_of
from sitesift.document.html.tokens import RAW_TEXT_ELEMENTS
from sitesift.document.html.vocabulary import BLOCKS, HEADINGS

LEFT_OUT = "sitesift-left-out"
# These are read as a whole: a heading names what follows, a row is one block, and the others hold no prose.
_INDIVISIBLE = HEADINGS.union(RAW_TEXT_ELEMENTS, ("pre", "template", "textarea", "title", "tr"))
_SILENT = frozenset(("link", "meta", "script", "style"))
_MAX_DEPTH = 64  # Each level compares all that is below it.
_MAX_HEADINGS_TRIED = 20  # Of one element. Each costs a walk up to it.


def abridged(old: Element, new: Element, most_characters: int) -> tuple[str, str] | None:
    """The markup of both, unless it has more characters than that."""
    olds, news = [], []
    for was, now in _Abridger().within(old, new, 0):
        olds.append(was)
        news.append(now)
        if (most_characters := most_characters - len(was) - len(now)) < 0:
            return None
    return "".join(olds), "".join(news)


class _Abridger:
    """Yields markup in pairs, of the old page and the new."""

    def __init__(self) -> None:
        self._numbers = count()

    def within(self, old: Node, new: Node, depth: int) -> Iterator[tuple[str, str]]:
        if depth < _MAX_DEPTH and _is_divisible(old) and _is_divisible(new) and _open_alike(old, new):
            yield _twice(f"<{_start_tag(old)}>")
            yield from self._among(old.children, new.children, depth + 1)
            yield _twice(f"</{old.tag}>")
        else:
            yield old.html, new.html

    def _among(self, old: Sequence[Node], new: Sequence[Node], depth: int) -> Iterator[tuple[str, str]]:
        i = j = 0
        for next_i, next_j, length in [*_shared_runs(old, new), (len(old), len(new), 0)]:
            if next_i - i == next_j - j:
                for was, now in zip(old[i:next_i], new[j:next_j], strict=True):
                    yield from self.within(was, now, depth)
            else:
                yield _markup(old[i:next_i]), _markup(new[j:next_j])
            i, j = next_i + length, next_j + length
            yield _twice(self._shortened(old[next_i:i]))

    def _shortened(self, shared: Sequence[Node]) -> str:
        first = next((at for at, node in enumerate(shared) if _begins_a_block(node)), None)
        if first is None:
            return self._inline(shared)
        end = next(at for at in range(len(shared), first, -1) if _begins_a_block(shared[at - 1]))
        number, heading = next(self._numbers), _last_heading(shared[first:end])
        placeholder = f"<div>{_marker(number)}{heading}{LEFT_OUT} {number}</div>"
        return self._inline(shared[:first]) + placeholder + self._inline(shared[end:])

    def _inline(self, shared: Sequence[Node]) -> str:
        heard = [node for node in shared if not (isinstance(node, Element) and node.tag in _SILENT)]
        return _markup(heard) + (_marker(next(self._numbers)) if len(heard) < len(shared) else "")


def _shared_runs(old: Sequence[Node], new: Sequence[Node]) -> list[tuple[int, int, int]]:
    """Where each begins in both, and its length. The ends are found without spelling out any node."""
    head, tail = common_ends(old, new, lambda was, now: not was.equals(now))
    was, now = old[head : len(old) - tail], new[head : len(new) - tail]
    between = align(*([node.html for node in side] for side in (was, now))) if len(was) * len(now) > 1 else []
    runs = [(head + run.old, head + run.new, run.length) for run in between]
    return [(0, 0, head), *runs, (len(old) - tail, len(new) - tail, tail)]


def _last_heading(nodes: Sequence[Node]) -> str:
    for node in reversed(nodes):
        for heading in [*node.iter_elements(HEADINGS, include_self=True)][::-1][:_MAX_HEADINGS_TRIED]:
            if heading.text.strip() and _is_shown_within(heading, node.parent):
                return heading.html
    return ""


def _is_shown_within(node: Node | None, outer: Node | None) -> bool:
    while isinstance(node, Element) and node != outer and meaning_of(_start_tag(node)).is_shown:
        node = node.parent
    return node == outer


def _is_divisible(node: Node) -> TypeGuard[Element]:
    return isinstance(node, Element) and node.namespace is Namespace.HTML and node.tag not in _INDIVISIBLE


def _open_alike(old: Element, new: Element) -> bool:
    """Tags that mean the same, though an id or the like may differ."""
    return meaning_of(_start_tag(old)) == meaning_of(_start_tag(new))


def _begins_a_block(node: Node) -> bool:
    """Text runs on past a hidden one."""
    return isinstance(node, Element) and node.tag in BLOCKS and meaning_of(_start_tag(node)).is_shown


def _marker(number: int) -> str:
    """It has a structure, a look and a behavior, and no bearing on the text."""
    return f'<{LEFT_OUT} class="{number}" onclick="{number}" title="{number}"></{LEFT_OUT}>'


def _start_tag(element: Element) -> str:
    """As in `Tokens.tags`."""
    return element.tag + "".join([f' {name}="{escape(element.attr(name) or "")}"' for name in element.attrs])


def _markup(nodes: Sequence[Node]) -> str:
    return "".join([node.html for node in nodes])


def _twice(markup: str) -> tuple[str, str]:
    return markup, markup
