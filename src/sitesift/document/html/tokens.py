"""Flatten a tree into its tags and the texts between them.

Serialising in native code and splitting the result takes a third of the time of visiting each node
from Python, and it spells every tag as one string, under which its meaning can be cached.
"""

import re
from typing import NamedTuple

import turbohtml

RAW_TEXT_ELEMENTS = ("script", "style", "iframe", "noembed", "noframes", "xmp", "plaintext")

# After `<!-- <script>`, an end tag ends nothing: https://html.spec.whatwg.org/#script-data-escaped-state
_SCRIPT_NAME = r"(?i:script)(?=[\s/>])"
_WRITTEN_SCRIPT = rf"<{_SCRIPT_NAME}(?:[^<-]++|(?!-->|</{_SCRIPT_NAME}).)*+<?"
_ESCAPED_CODE = rf"<!(?=--)(?:[^<-]++|{_WRITTEN_SCRIPT}|(?!-->|</script>).)*+"


def _raw_text_element(name: str) -> str:
    escaped = f"{_ESCAPED_CODE}|" if name == "script" else ""
    return rf"{name}(?: [^>]*+)?>(?:[^<]++|{escaped}<(?!/{name}>))*+</{name}"


# Only raw text and comments hold angle brackets of their own. Most tags are told by their first letter.
_TOKEN = re.compile(
    rf"<([^!{''.join(name[0] for name in RAW_TEXT_ELEMENTS)}][^>]*+"
    rf"|{'|'.join(map(_raw_text_element, RAW_TEXT_ELEMENTS))}|!--.*?--|[^>]*+)>",
    re.DOTALL,
)


class Tokens(NamedTuple):
    """`texts[i]`, still escaped, stands before `tags[i]`, which lacks its angle brackets.

    An element of raw text, such as a script, is one tag from its start to its end. So is a comment.
    """

    texts: list[str]
    tags: list[str]

    def markup(self) -> str:
        return "".join(text if is_comment(tag) else f"{text}<{tag}>" for text, tag in zip(*self, strict=True))


def tokenize(dom: turbohtml.Document) -> Tokens:
    pieces = _TOKEN.split(dom.root.html if dom.root else "<html></html>")  # With every end tag in place.
    return Tokens(pieces[:-1:2], pieces[1::2])


def tokenize_large(root: turbohtml.Element, known: dict[str, str]) -> Tokens:
    """The same, in less memory and more time. Equal tags become one string, which `known` holds."""
    tokens, chunks = Tokens([], []), []
    for chunk in root.serialize_iter():  # It yields a node, or an element of raw text, in one piece.
        chunks.append(chunk)
        if chunk.endswith(">") and chunk.startswith("</", chunk.rfind("<")):
            pieces, chunks = _TOKEN.split("".join(chunks)), []
            tokens.texts.extend(pieces[:-1:2])
            tokens.tags.extend(map(known.setdefault, pieces[1::2], pieces[1::2]))
    return tokens


def is_comment(tag: str) -> bool:
    """A processing instruction counts as one."""
    return tag.startswith(("!--", "?"))
