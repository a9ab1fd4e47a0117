"""Turn bytes into text as a browser would."""

import re

from turbohtml.detect import detect

from sitesift.model.pages import Page

_CHARSET = re.compile(r"charset\s*=\s*[\"']?([\w.:-]+)", re.IGNORECASE)


def decode(page: Page) -> str:
    try:
        return page.body.decode("utf-8-sig")
    except UnicodeDecodeError:
        declared = _CHARSET.search(page.content_type)
        label = page.encoding or (declared and declared[1]) or detect(page.body).encoding or "cp1252"
        return page.body.decode(label, "replace")


def decode_file(data: bytes) -> str:
    """The text of a file that a user saved: any encoding, and any line ends."""
    return decode(Page(data)).replace("\r\n", "\n").replace("\r", "\n")
