"""A page as the lines that a reader sees, each knowing the elements that its text came from."""

import re
from bisect import bisect_right
from dataclasses import dataclass, field

from turbohtml import Element, Node, Text

_UNSEEN = frozenset(
    {"head", "script", "style", "template", "noscript", "svg", "select", "textarea", "dialog"}
)
_INLINE = frozenset(
    {"a", "b", "i", "u", "s", "em", "strong", "span", "font", "small", "big", "sup", "sub", "bdi", "abbr"}
    | {"del", "ins", "strike", "nobr", "data", "mark"}
)
_HIDING_STYLE = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden")
_HIDING_CLASSES = frozenset({"hidden", "hide", "d-none", "is-hidden", "modal"})


@dataclass(slots=True)
class Line:
    text: str = ""
    starts: list[int] = field(default_factory=list)
    elements: list[Element] = field(default_factory=list)

    def element_at(self, index: int) -> Element:
        return self.elements[bisect_right(self.starts, index) - 1]

    def add(self, text: str, element: Element) -> None:
        if text := " ".join(text.split()):
            self.text += self._joint(text)
            self.starts.append(len(self.text))
            self.elements.append(element)
            self.text += text

    def _joint(self, text: str) -> str:
        """Shops set the cents in an element of their own, often with no decimal mark."""
        end = self.text[-2:]
        if end[-1:].isdigit() and re.fullmatch(r"\d\d ?\D{0,3}", text):
            has_cents = re.search(r"[.,]\d\d$", self.text[-3:])
            return " " if has_cents else "," if self.text[-4:-3] == "." else "."
        if re.fullmatch(r"\d[.,]", end) and text[0].isdigit():
            return ""
        return "" if not end or (end[-1].isdigit() and text[0] in ".,") else " "


def visible_lines(root: Node) -> list[Line]:
    lines = [Line()]
    waiting: list[Node | None] = [root]
    while waiting:
        node = waiting.pop()
        if isinstance(node, Text) and isinstance(node.parent, Element):
            lines[-1].add(node.data, node.parent)
        elif isinstance(node, Element) and _is_hidden(node):
            continue
        elif isinstance(node, Element) and node.tag in _INLINE:
            waiting += reversed(node.children)
        else:
            lines += [Line()] if lines[-1].text else []
            if isinstance(node, Element) and node.tag == "input" and node.attr("type") in ("submit", "image"):
                lines[-1].add(node.attr("alt") or node.attr("value") or "", node)
            waiting += [None, *reversed(node.children)] if node else []
    return [line for line in lines if line.text]


def _is_hidden(element: Element) -> bool:
    classes = (element.attr("class") or "").split()
    # "hidden md:block" and "d-none d-md-block" are hidden on phones only.
    is_responsive = any(":" in name or re.match("d-(?:sm|md|lg|xl)-", name) for name in classes)
    return element.tag not in ("html", "body") and (
        element.tag in _UNSEEN
        or "hidden" in element.attrs
        or bool(_HIDING_STYLE.search(element.attr("style") or ""))
        or not (_HIDING_CLASSES.isdisjoint(classes) or is_responsive)
    )
