"""Turn bytes into text.

The whatwg-* codecs, which turbohtml.detect registers, decode as browsers do: a label means its superset
(latin-1 is windows-1252), and a bad byte becomes U+FFFD. See https://encoding.spec.whatwg.org/
"""

import codecs
import logging
import re
from collections.abc import Iterator
from contextlib import suppress

import turbohtml.detect

from sitesift.errors import InputError
from sitesift.model.pages import Page

_CHARSET = re.compile(r"charset\s*=\s*[\"']?([\w.:-]+)", re.IGNORECASE)
_WIDE_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE)  # UTF-32LE's starts alike.
_SNIFFED_BYTES = 1024
# The "binary data bytes" of https://mimesniff.spec.whatwg.org/
_CONTROL_BYTES = bytes([*range(9), 0x0B, *range(0x0E, 0x1B), *range(0x1C, 0x20)])

logging.getLogger("bs4.dammit").setLevel(logging.ERROR)  # It warns of every empty page.


def decode(page: Page) -> str:
    """By the user's encoding, a byte order mark, valid UTF-8, the header, the page's label, or detection."""
    from bs4.dammit import UnicodeDammit  # Slow to import, and many commands read no page.

    forced = [codec_for(page.encoding)] if page.encoding else []
    return UnicodeDammit(page.body, forced, user_encodings=_candidates(page)).unicode_markup or ""


def _candidates(page: Page) -> Iterator[str]:
    """UTF-8 is first, since servers often mislabel it and text in another encoding is next to never valid."""
    from bs4.dammit import EncodingDetector

    yield "utf-8"
    labels = [*_CHARSET.findall(page.content_type), EncodingDetector.find_declared_encoding(page.body)]
    yield from (f"whatwg-{label}" for label in labels if label)
    # By a <meta>, or else by detection. Beautiful Soup's own detectors misread short texts.
    yield f"whatwg-{turbohtml.parse(page.body, detect_encoding=True).encoding}"


def decode_file(data: bytes) -> str:
    """The text of a file that a user saved, in any encoding and with any line ends."""
    return decode(Page(data)).replace("\r\n", "\n").replace("\r", "\n")


def codec_for(label: str) -> str:
    """The codec for an encoding that a user names, as the web or as Python knows it."""
    for codec in (f"whatwg-{label.strip().lower()}", label):
        with suppress(LookupError, ValueError):
            b"a".decode(codec, "replace")
            return codec
    raise InputError(f"unknown encoding {label!r}: give one such as utf-8 or shift_jis")


def is_binary(body: bytes) -> bool:
    """Whether it is no text. A tenth of random bytes are controls, and text may hold a stray one."""
    head = body[:_SNIFFED_BYTES]
    controls = len(head) - len(head.translate(None, _CONTROL_BYTES))
    return controls > 1 + len(head) // 50 and not head.startswith(_WIDE_MARKS)
