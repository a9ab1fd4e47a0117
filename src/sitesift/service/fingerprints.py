"""Stand-ins for secrets, by which a page can name one without showing it."""

import hmac
import secrets

from sitesift.store import Store

_SECTION = "fingerprints"
_HEX_DIGITS = 16


class Fingerprints:
    """They last as long as the database. Without its key, nobody can test a guess against one."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._key = ""

    def of(self, secret: str) -> str:
        self.load_key()
        digest = hmac.digest(self._key.encode(), secret.encode(errors="surrogatepass"), "sha256")
        return digest.hex()[:_HEX_DIGITS]

    def load_key(self) -> None:
        """The first call on a database makes the key."""
        key_values = self._store.key_values
        self._key = (
            self._key
            or key_values.get(_SECTION, "key")
            or key_values.set_default(_SECTION, "key", secrets.token_hex())
        )
