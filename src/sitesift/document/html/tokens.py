"""Flatten a tree into its tags and the texts between them.

Serialising in native code and splitting the result takes a third of the time of visiting each node
from Python, and it spells every tag as one string, under which its meaning can be remembered.
"""

import re
from typing import NamedTuple

import turbohtml

RAW_TEXT_ELEMENTS = ("script", "style", "iframe", "noembed", "noframes", "xmp", "plaintext")
# Only inside these does serialised markup hold angle brackets that belong to no tag.
_OPAQUE = re.compile(rf"<(?:!--|\?|({'|'.join(RAW_TEXT_ELEMENTS)})(?: [^>]*)?>)")
_TAG = re.compile("<([^>]*)>")


class Tokens(NamedTuple):
    """`texts[i]`, still escaped, stands before `tags[i]`, which lacks its angle brackets.

    An element of raw text, such as a script, is one tag from its start to its end. Comments are left out.
    """

    texts: list[str]
    tags: list[str]

    def markup(self) -> str:
        return "".join(f"{text}<{tag}>" for text, tag in zip(*self, strict=True))


def tokenize(dom: turbohtml.Document) -> Tokens:
    markup = dom.root.html if dom.root else "<html></html>"  # With every end tag and every escape in place.
    plain: list[str] = []
    raw: list[str] = []
    at = searched = 0
    while found := _OPAQUE.search(markup, searched):
        searched = found.start() + 1
        if markup.rfind("<", at, found.start()) > markup.rfind(">", at, found.start()):
            continue  # It is part of a name, as in <a<script>.
        plain.append(markup[at : found.start()])
        at = searched = _end_of(found, markup)
        if found[1]:
            plain.append("<>")
            raw.append(markup[found.start() + 1 : at - 1])
    plain.append(markup[at:])
    markup = "".join(plain)
    pieces = markup.replace(">", "<").split("<")
    if len(pieces) != 2 * markup.count(">") + 1:  # A name can hold "<", as in <a<b>.
        pieces = _TAG.split(markup)
    texts, tags = pieces[:-1:2], pieces[1::2]
    at = 0
    for element in raw:
        at = tags.index("", at)
        tags[at] = element
    return Tokens(texts, tags)


def _end_of(opening: re.Match[str], markup: str) -> int:
    closing = f"</{opening[1]}>" if opening[1] else "-->" if opening[0] == "<!--" else ">"
    end = markup.find(closing, opening.end())
    if opening[1] == "script" and markup.find("<!--", opening.end(), end) >= 0:
        start = opening.end()
        while end >= 0 and _writes_a_script(markup[start:end], resumed=start > opening.end()):
            start = end + len(closing)
            end = markup.find(closing, start)
    return opening.end() if end < 0 else end + len(closing)


def _writes_a_script(code: str, *, resumed: bool) -> bool:
    """After `<!-- <script`, an end tag ends nothing: https://html.spec.whatwg.org/#script-data-escaped-state"""
    _, closed, code = code.lower().rpartition("-->")
    if closed or not resumed:
        code = code.partition("<!--")[2]
    return bool(re.search(r"<script[\s/>]", code.rpartition("</script")[2]))
