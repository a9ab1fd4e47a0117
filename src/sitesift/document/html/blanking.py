"""Blank the commonest tokens in a page's bytes, so that a page that differs only in them is not parsed.

Two pages that blank alike must read alike. So this follows the HTML tokenizer from the first byte, and
leaves all the rest as it is once it meets anything whose reading depends on more than the bytes at hand:
https://html.spec.whatwg.org/#tokenization
"""

import re

_SPACE = r"\t\n\f\r "
_NAME_END = rf"(?=[{_SPACE}/>])"
_ATTRIBUTE_NAME = rf"[^{_SPACE}/>][^{_SPACE}/>=]*+"
_VALUE = rf"""(?:"[^"]*+"|'[^']*+'|(?!["'])[^{_SPACE}>]*+)"""
_EQUALS = rf"[{_SPACE}]*+=[{_SPACE}]*+"
# From a tag's name to its end. The first form is the usual one, and is only there for speed.
_REST = (
    rf'(?: [\w-]++="[^"]*+")*+'
    rf"(?:[{_SPACE}/]*+{_ATTRIBUTE_NAME}(?:{_EQUALS}{_VALUE}|(?!{_EQUALS})))*+[{_SPACE}/]*+>"
)
_TAG = rf"</?[a-zA-Z][^{_SPACE}/>]*+{_REST}"
_COMMENT = r"<!--(?:-?>|(?:[^-]++|-(?!-!?>))*+--!?>)"
# What these hold is text up to their end tag. In a drawing it is markup, unless it has no angle bracket.
_RAW = "script|style|title|textarea|xmp|iframe|noembed|noframes"
_PLAIN_RAW = "|".join(f"<{name}{_NAME_END}{_REST}[^<]*+</{name}>" for name in ("desc", "style", "title"))
_DRAWING = (
    rf"<(?i:svg){_NAME_END}{_REST}(?:[^<]++|{_COMMENT}|{_PLAIN_RAW}"
    rf"|(?!</?(?i:{_RAW}|desc|svg|math|foreignobject|plaintext|frameset){_NAME_END}){_TAG})*+</(?i:svg)>"
)
# A look at the first letter spares most tags the longer test.
_SPECIAL = rf"<(?=[fimnpstxFIMNPSTX])(?i:{_RAW}|input|meta|svg|math|plaintext|frameset){_NAME_END}"
_NEXT = re.compile(
    rf"(?:[^<]++|(?!{_SPECIAL}){_TAG}|<(?![a-zA-Z/!?])|<(?:\?|!(?!--|\[CDATA\[))[^>]*+>|{_DRAWING})*+"
    rf"(?:(?P<comment>{_COMMENT})|(?P<tag><(?i:(?P<raw>{_RAW})|input|meta){_NAME_END}{_REST}))".encode()
)
_ATTRIBUTE = re.compile(rf"({_ATTRIBUTE_NAME})(?:{_EQUALS}({_VALUE}))?".encode())
_END_TAGS = {name.encode(): re.compile(rf"</(?i:{name}){_NAME_END}".encode()) for name in _RAW.split("|")}
# After this an end tag may end nothing: https://html.spec.whatwg.org/#script-data-double-escaped-state
_NESTED_SCRIPT = re.compile(rb"<(?i:script)")
_MAY_HOLD_A_TOKEN = re.compile(rb"hidden|srf|nonce", re.IGNORECASE)
_CSRF_NAME = re.compile(rb"[\w-]*[cx]srf[\w-]*")


def without_tokens(markup: bytes) -> bytes:
    """Less its comments, its nonces, and the values of its hidden inputs and CSRF tags."""
    if b"\0" in markup or b"\x1b" in markup:  # In UTF-16 and ISO-2022, other characters use ASCII's bytes.
        return markup
    pieces: list[bytes] = []
    copied = at = 0
    while found := _NEXT.match(markup, at):
        part, at = "comment" if found["comment"] else "tag", found.end()
        # Other bytes could sway the detection of the page's encoding, as a charset in a comment can.
        if found[part].isascii() and b"charset" not in found[part].lower():
            blanked = b"<!---->" if part == "comment" else _blanked_tag(found[part])
            pieces += markup[copied : found.start(part)], blanked
            copied = at
        if found["raw"]:
            end = _END_TAGS[found["raw"].lower()].search(markup, at)
            if not end or _may_run_on(markup, at, end.start()):
                break
            at = end.start()
    return b"".join([*pieces, markup[copied:]])


def _may_run_on(markup: bytes, start: int, end: int) -> bool:
    escape = markup.find(b"<!--", start, end)
    return escape >= 0 and bool(_NESTED_SCRIPT.search(markup, escape, end))


def _blanked_tag(tag: bytes) -> bytes:
    if not _MAY_HOLD_A_TOKEN.search(tag):
        return tag
    (name, _), *pairs = _ATTRIBUTE.findall(tag.lower())
    attributes = {key: value.strip(b"\"'") for key, value in reversed(pairs)}  # Of two, the first counts.
    tokens = [b"nonce"]
    if name == b"<input" and attributes.get(b"type") == b"hidden":
        tokens += b"name", b"value"
    elif name == b"<meta" and _CSRF_NAME.fullmatch(attributes.get(b"name", b"")) and b"rel" not in attributes:
        tokens.append(b"content")
    return _ATTRIBUTE.sub(lambda pair: pair[1] + b'=""' if pair[1].lower() in tokens else pair[0], tag)
