"""Turn bytes into text."""

import codecs
import re

from sitesift.errors import InputError
from sitesift.model.pages import Page

_CHARSET = re.compile(r"charset\s*=\s*[\"']?([\w.:-]+)", re.IGNORECASE)
_WIDE_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE)  # UTF-32LE's starts alike.
_SNIFFED_BYTES = 1024
# The "binary data bytes" of https://mimesniff.spec.whatwg.org/
_CONTROL_BYTES = bytes([*range(9), 0x0B, *range(0x0E, 0x1B), *range(0x1C, 0x20)])


def decode(page: Page) -> str:
    """By the user's encoding, a byte order mark, valid UTF-8, the header, the page's label, or detection."""
    from sitesift.document.charsets import STRICT_UTF8, WebDecoder  # Slow to import.

    decoded = WebDecoder(
        page.body,
        known_definite_encodings=[check_encoding(page.encoding)] if page.encoding else [],
        # Servers often mislabel UTF-8, and text in another encoding is next to never valid UTF-8.
        user_encodings=[STRICT_UTF8, *_CHARSET.findall(page.content_type)],
        is_html=True,
    )
    return decoded.unicode_markup or ""


def decode_file(data: bytes) -> str:
    """The text of a file that a user saved, in any encoding and with any line ends."""
    return decode(Page(data)).replace("\r\n", "\n").replace("\r", "\n")


def check_encoding(label: str) -> str:
    """The label, unless it names no encoding."""
    from sitesift.document.charsets import codec_for

    try:
        b"a".decode(codec_for(label), "replace")
    except (LookupError, ValueError):
        raise InputError(f"unknown encoding {label!r}: give one such as utf-8 or shift_jis") from None
    return label


def is_binary(body: bytes) -> bool:
    """Whether it is no text. A tenth of random bytes are controls, and text may hold a stray one."""
    head = body[:_SNIFFED_BYTES]
    controls = len(head) - len(head.translate(None, _CONTROL_BYTES))
    return controls > 1 + len(head) // 50 and not head.startswith(_WIDE_MARKS)
