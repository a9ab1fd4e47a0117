"""Turn bytes into text as a browser would: https://html.spec.whatwg.org/#determining-the-character-encoding"""

import codecs
import re
from importlib import import_module

from sitesift.errors import InputError
from sitesift.model.pages import Page

_BYTE_ORDER_MARKS = {
    codecs.BOM_UTF8: "utf-8-sig",
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
_HEADER_CHARSET = re.compile(r"charset\s*=\s*[\"']?([\w.:-]+)", re.IGNORECASE)
_OWN_CHARSET = re.compile(
    rb"<!--.*?(?:-->|\Z)|(?:<meta\s[^<>]*?charset|\A\s*<\?xml\s[^<>]*?encoding)\s*=\s*[\"']?\s*([\w.:-]+)",
    re.IGNORECASE | re.DOTALL,
)
# A browser obeys a <meta> wherever it meets one, and real heads can be long.
_HEAD_BYTES = 65_536
_SNIFFED_BYTES = 1024
# The "binary data bytes" of https://mimesniff.spec.whatwg.org/
_CONTROL_BYTES = bytes([*range(9), 0x0B, *range(0x0E, 0x1B), *range(0x1C, 0x20)])


def decode(page: Page) -> str:
    """By the forced encoding, a byte order mark, the header, the page's own word, and then detection."""
    body = page.body
    if codec := _forced(page.encoding) or _unicode_form(body):
        return body.decode(codec, "replace").removeprefix("\ufeff")
    # Servers often mislabel UTF-8, and text in another encoding is next to never valid UTF-8.
    # ISO-2022-JP is, being ASCII with escapes.
    if b"\x1b" not in body or b"\x1b$" not in body:
        try:
            return body.decode()
        except UnicodeDecodeError:
            pass
    codec = _declared(page)
    if codec and codec.endswith(("utf-8", "utf8")) and body.decode(errors="ignore").isascii():
        codec = "whatwg-windows-1252"  # Not one character bears the label out.
    return body.decode(codec or _detected(body), "replace")


def decode_file(data: bytes) -> str:
    """The text of a file that a user saved: any encoding, and any line ends."""
    return decode(Page(data)).replace("\r\n", "\n").replace("\r", "\n")


def is_binary(body: bytes) -> bool:
    """Random bytes are one tenth controls. Text may hold a stray one, so a few are let pass."""
    head = body[:_SNIFFED_BYTES]
    controls = len(head) - len(head.translate(None, _CONTROL_BYTES))
    return controls > 1 + len(head) // 50 and not _unicode_form(body)


def _forced(label: str | None) -> str | None:
    if not label:
        return None
    try:
        b"a".decode(codec := _web_codec(label) or label, "replace")
    except (LookupError, ValueError):
        raise InputError(f"unknown encoding {label!r}: give one such as utf-8 or shift_jis") from None
    return codec


def _unicode_form(body: bytes) -> str | None:
    for mark, codec in _BYTE_ORDER_MARKS.items():
        if body.startswith(mark):
            return codec
    head = body[:_SNIFFED_BYTES]
    if b"\0" not in head:
        return None
    # Without a mark, UTF-16 shows in its ASCII characters: every other byte is zero.
    for codec, low, high in (("utf-16-le", head[::2], head[1::2]), ("utf-16-be", head[1::2], head[::2])):
        plain = [byte for byte, upper in zip(low, high, strict=False) if not upper]
        is_likely = len(plain) > len(low) / 4 or (low.startswith(b"<") and high.startswith(b"\0\0"))
        if is_likely and sum(byte in _CONTROL_BYTES for byte in plain) <= len(plain) / 20:
            return codec
    return None


def _declared(page: Page) -> str | None:
    if (header := _HEADER_CHARSET.search(page.content_type)) and (codec := _web_codec(header[1])):
        return codec
    for found in _OWN_CHARSET.finditer(page.body, 0, _HEAD_BYTES):
        if found[1] and (codec := _web_codec(found[1].decode())):
            return "utf-8" if "utf-16" in codec else codec  # It was just read as ASCII, so it is no UTF-16.
    return None


def _detected(body: bytes) -> str:
    text = body.decode(errors="ignore")
    damaged = len(body) - len(text.encode())
    if len(text) - len(text.encode("ascii", "ignore")) > 2 * damaged:
        return "utf-8"  # With a few bad bytes, as when a teaser is cut inside a character.
    from turbohtml.detect import detect

    return detect(body).codec or "whatwg-windows-1252"


def _web_codec(label: str) -> str | None:
    """On the web a label means its superset: gb2312 is GBK, and latin-1 is windows-1252."""
    import_module("turbohtml.detect")  # It registers these codecs. A page in UTF-8 does not wait for that.
    name = f"whatwg-{label.strip().lower()}"
    try:
        b"a".decode(name)
    except (LookupError, ValueError):
        return None
    return name
