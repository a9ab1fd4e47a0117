"""Tell, without parsing it, that a fetch brought nothing new. The gate says so only when that is certain."""

from collections.abc import Mapping
from hashlib import sha256

from propcache import cached_property

from sitesift.document.html.blanking import without_tokens
from sitesift.model.options import WatchOptions
from sitesift.model.pages import FetchResult


class Fingerprint:
    """The hashes of a fetch's bytes: as they came, and less the tokens that are new at every request."""

    def __init__(self, fetched: FetchResult, options: WatchOptions) -> None:
        self.fetched = fetched
        # A selector or a field may pick out even a hidden input.
        self._tokens_count = bool(options.select or options.ignore or options.follows_fields)

    def matches(self, known: Mapping[str, str]) -> bool:
        if self.fetched.not_modified or self.fetched.page.digest == known.get("bytes"):
            return True
        return "tokenless" in known and known["tokenless"] == self._tokenless

    def hashes(self, *, is_html: bool) -> dict[str, str]:
        """What a later fetch must match. Outside HTML, what looks like a token is text."""
        tokenless = {"tokenless": self._tokenless} if is_html and self._tokenless else {}
        return {"bytes": self.fetched.page.digest, **tokenless}

    @cached_property
    def _tokenless(self) -> str | None:
        return None if self._tokens_count else sha256(without_tokens(self.fetched.page.body)).hexdigest()
