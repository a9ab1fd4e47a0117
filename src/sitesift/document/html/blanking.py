"""Blank the commonest tokens in a page's bytes, so that a page that differs only in them is not parsed.

Whatever this leaves in is still found to mean nothing by the full reading. So it errs towards leaving.
"""

import re

_FOUND = re.compile(
    rb"""<(?-i:(?=[!imstxpIMSTXP][-nectilmNECTILM]))  # A look at two letters halves the time.
    (?:
        (?P<comment>!--[^<>]*-->)
      | (?P<hidden>input\s(?:[\w-]+="[^"<>]*"\s+)*?type=(?:"hidden"|'hidden'|hidden(?=[\s>]))[^<>]*>)
      | (?P<csrf>meta\s+name="[\w-]*[cx]srf[\w-]*"\s+content="[^"<>]*"\s*/?>)
      | (?P<opening>(?P<raw>script|style|textarea|title|xmp|plaintext)\b[^<>]*)(?:[^<]++|<(?!/(?P=raw)))*+
    )""",
    re.IGNORECASE | re.VERBOSE,
)
_NONCE = re.compile(rb""" nonce=(?:"[^"]*"|'[^']*')""")
_STAND_INS = {"comment": b"<!---->", "hidden": b"<input type=hidden>", "csrf": b"<meta>"}


def without_tokens(markup: bytes) -> bytes:
    """Less its comments, hidden inputs, CSRF tags and nonces, except inside scripts and text areas."""
    return _FOUND.sub(_blanked, markup)


def _blanked(found: re.Match[bytes]) -> bytes:
    if opening := found["opening"]:
        return found[0].replace(opening, _NONCE.sub(b"", opening), 1) if b" nonce=" in opening else found[0]
    return _STAND_INS[found.lastgroup or ""]
