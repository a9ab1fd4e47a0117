"""Beautiful Soup's decoder, set to read labels as browsers do: https://encoding.spec.whatwg.org/"""

import codecs
import logging

import turbohtml.detect  # noqa: F401  It registers the whatwg-* codecs.
from bs4.dammit import UnicodeDammit

STRICT_UTF8 = "u8"  # Python's name for it, and no label of the web.

logging.getLogger("bs4.dammit").setLevel(logging.ERROR)  # It warns of every empty page.


class WebDecoder(UnicodeDammit):
    def find_codec(self, charset: str) -> str:
        return codec_for(charset)


def codec_for(label: str) -> str:
    """A label of the web means its superset (latin-1 is windows-1252), and a bad byte becomes U+FFFD."""
    try:
        return codecs.lookup(f"whatwg-{label.strip().lower()}").name
    except (LookupError, ValueError):
        return label
