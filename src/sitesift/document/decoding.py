"""Turn bytes into text as a browser does: https://html.spec.whatwg.org/#determining-the-character-encoding"""

from w3lib.encoding import html_to_unicode, read_bom, to_unicode

from sitesift.errors import InputError
from sitesift.model.pages import Page

_SNIFFED_BYTES = 1024
# The "binary data bytes" of https://mimesniff.spec.whatwg.org/
_CONTROL_BYTES = bytes([*range(9), 0x0B, *range(0x0E, 0x1B), *range(0x1C, 0x20)])


def decode(page: Page) -> str:
    """By the user's encoding, a byte order mark, valid UTF-8, the header, the page's label, or detection."""
    if page.encoding:
        check_encoding(page.encoding)
        return to_unicode(page.body, page.encoding).removeprefix("\ufeff")
    # Servers often mislabel UTF-8, and text in another encoding is next to never valid UTF-8.
    content_type = "charset=utf-8" if _is_utf8_beyond_ascii(page.body) else page.content_type
    return html_to_unicode(content_type, page.body)[1]


def decode_file(data: bytes) -> str:
    """The text of a file that a user saved, in any encoding and with any line ends."""
    return decode(Page(data)).replace("\r\n", "\n").replace("\r", "\n")


def check_encoding(label: str) -> None:
    try:
        to_unicode(b"a", label)
    except (LookupError, ValueError):
        raise InputError(f"unknown encoding {label!r}: give one such as utf-8 or shift_jis") from None


def is_binary(body: bytes) -> bool:
    """Whether it is no text. A tenth of random bytes are controls, and text may hold a stray one."""
    head = body[:_SNIFFED_BYTES]
    controls = len(head) - len(head.translate(None, _CONTROL_BYTES))
    return controls > 1 + len(head) // 50 and not read_bom(head)[0]


def _is_utf8_beyond_ascii(body: bytes) -> bool:
    try:
        return not body.decode().isascii()
    except UnicodeDecodeError:
        return False
