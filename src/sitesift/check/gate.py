"""Tell, without parsing it, that a fetch brought nothing new. The gate says so only when that is certain."""

import re
from collections.abc import Mapping
from hashlib import sha256
from zlib import crc32

from propcache import cached_property

from sitesift.document.html.blanking import without_tokens
from sitesift.model.options import WatchOptions
from sitesift.model.pages import FetchResult

_BETWEEN_TAGS = re.compile(rb">\s*+[^<]++")


class Fingerprint:
    """The hashes of a fetch's bytes: as they came, and less the tokens that are new at every request."""

    def __init__(self, fetched: FetchResult, options: WatchOptions) -> None:
        self.fetched = fetched
        self._screenshot = fetched.screenshot if options.visual else None
        # A selector or a field may pick out even a hidden input.
        self._may_blank = not (options.names_parts or options.follows_fields)

    def matches(self, known: Mapping[str, str]) -> bool:
        """Whether the fetch matches the `hashes` of an earlier one."""
        if self.fetched.not_modified or self.fetched.page.digest == known.get("bytes"):
            return True
        # Blanking is slow, and the tags' number or the text between them tells most changed pages apart.
        is_alike = known.get("tags") == str(self.fetched.page.max_tags) and known.get("text") == self._text
        return self._may_blank and is_alike and known.get("tokenless") == self._tokenless

    def repeats(self, earlier: "Fingerprint", *, is_html: bool) -> bool:
        """Whether the fetch matches an earlier one of this check. Equal bytes need no blanking."""
        if self._screenshot != earlier._screenshot:
            return False
        if self.fetched.page.body == earlier.fetched.page.body:
            earlier._may_blank = False  # It has no token that is new at each request.
            return True
        return self.matches(earlier.hashes(is_html=is_html))

    def hashes(self, *, is_html: bool) -> dict[str, str]:
        """What a later fetch must match. Outside HTML, what looks like a token is text."""
        page = self.fetched.page
        if not (is_html and self._may_blank):
            return {"bytes": page.digest}
        return {
            "bytes": page.digest,
            "tags": str(page.max_tags),
            "text": self._text,
            "tokenless": self._tokenless,
        }

    @cached_property
    def _text(self) -> str:
        return str(crc32(b"".join(_BETWEEN_TAGS.findall(self.fetched.page.body))))

    @cached_property
    def _tokenless(self) -> str:
        return sha256(without_tokens(self.fetched.page.body)).hexdigest()
