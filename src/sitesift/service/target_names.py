"""The ids and names of notification targets. Both go with the URL, wherever and however it was stored."""

from sitesift.notify.secrets import redacted
from sitesift.notify.targets import title_of
from sitesift.service.fingerprints import Fingerprints
from sitesift.store import Store

_SECTION = "targets.names"


class TargetNames:
    def __init__(self, store: Store) -> None:
        self._key_values = store.key_values
        self._fingerprints = Fingerprints(store)

    def id_of(self, url: str) -> str:
        """The letter sets it apart from a position, by which forms used to name a target."""
        return f"t{self._fingerprints.of(url.strip())}"

    def given(self, url: str) -> str | None:
        return self._key_values.get(_SECTION, self.id_of(url))

    def name_of(self, url: str) -> str:
        """With no name given, the end of its id tells it from others of its kind."""
        return self.given(url) or f"{title_of(url)} ({self.id_of(url)[-4:]})"

    def mention(self, url: str) -> str:
        """For a line of text: its server, after any name that it was given."""
        name = self.given(url)
        return f"“{name}” at {redacted(url)}" if name else redacted(url)

    def put(self, url: str, name: str) -> None:
        self._key_values.put(_SECTION, self.id_of(url), name)
