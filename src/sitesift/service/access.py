"""Authentication: the password, sessions and tokens. Only their hashes are stored."""

import hashlib
import hmac
import json
import secrets
from dataclasses import dataclass
from datetime import datetime, timedelta
from enum import StrEnum
from unicodedata import normalize

from sitesift.errors import InputError, NotFoundError
from sitesift.model.times import Clock, timestamp
from sitesift.service.validation import MAX_NAME_LENGTH
from sitesift.store import Store

SESSION_LIFE = timedelta(days=30)
_PASSWORD, _SESSIONS, _TOKENS = "access.password", "access.sessions", "access.tokens"


class TokenScope(StrEnum):
    """What a token grants access to."""

    API = "api"  # The API, the metrics and the feeds.
    FEEDS = "feeds"


@dataclass(frozen=True, slots=True)
class Token:
    id: str  # The hash of the secret, which is shown once and never kept.
    name: str
    scope: TokenScope
    created_at: datetime


class AccessTokens:
    def __init__(self, store: Store, clock: Clock) -> None:
        self._key_values = store.key_values
        self._clock = clock

    def make(self, name: str, scope: TokenScope) -> str:
        """Store a new token, and return its secret."""
        if not 0 < len(name := " ".join(name.split())) <= MAX_NAME_LENGTH:
            raise InputError(f"a token needs a name of 1 to {MAX_NAME_LENGTH} characters: say what it is for")
        secret = f"sitesift_{secrets.token_urlsafe(32)}"
        facts = {"name": name, "reach": scope, "created_at": timestamp(self._clock())}
        self._key_values.put(_TOKENS, _digest(secret), json.dumps(facts))
        return secret

    def all(self) -> list[Token]:
        tokens = (_token(*item) for item in self._key_values.items(_TOKENS).items())
        return sorted(tokens, key=lambda token: token.created_at)

    def grants(self, secret: str, scope: TokenScope) -> bool:
        stored = self._key_values.get(_TOKENS, key := _digest(secret))
        return stored is not None and _token(key, stored).scope in (scope, TokenScope.API)

    def revoke(self, token_id: str) -> None:
        if self._key_values.get(_TOKENS, token_id) is None:
            raise NotFoundError("there is no such token: it may have been revoked already")
        self._key_values.remove(_TOKENS, token_id)


class Sessions:
    """Logins with the password of the settings. All of them end when it is changed."""

    def __init__(self, store: Store, clock: Clock, password: str) -> None:
        self._key_values = store.key_values
        self._clock = clock
        self._hashed = self._key_values.get(_PASSWORD, "scrypt") or ""
        if not self._hashed or not self._is_password(password):
            self._hashed = _scrypt(password, secrets.token_hex(16))
            with store.transaction():
                self._key_values.remove(_SESSIONS)
                self._key_values.put(_PASSWORD, "scrypt", self._hashed)

    def begin(self, password: str) -> str | None:
        """The secret of a new session, or None for a wrong password."""
        if not self._is_password(password):
            return None
        for key, ends_at in self._key_values.items(_SESSIONS).items():
            if datetime.fromisoformat(ends_at) <= self._clock():
                self._key_values.remove(_SESSIONS, key)
        secret = secrets.token_urlsafe(32)
        self._key_values.put(_SESSIONS, _digest(secret), timestamp(self._clock() + SESSION_LIFE))
        return secret

    def is_open(self, secret: str) -> bool:
        ends_at = self._key_values.get(_SESSIONS, _digest(secret))
        return ends_at is not None and self._clock() < datetime.fromisoformat(ends_at)

    def end(self, secret: str) -> None:
        self._key_values.remove(_SESSIONS, _digest(secret))

    def _is_password(self, password: str) -> bool:
        return hmac.compare_digest(_scrypt(password, self._hashed.partition("$")[0]), self._hashed)


def _scrypt(password: str, salt: str) -> str:
    typed = normalize("NFKC", password.strip()).encode(errors="replace")
    # Of OWASP's equally strong settings, the one for 16 MB, which a small machine can spare.
    return f"{salt}${hashlib.scrypt(typed, salt=salt.encode(), n=2**14, r=8, p=5).hex()}"


def _digest(secret: str) -> str:
    """The stored form of a token or session. They are random and long, so a fast hash is enough."""
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


def _token(key: str, stored: str) -> Token:
    facts = json.loads(stored)
    return Token(key, facts["name"], TokenScope(facts["reach"]), datetime.fromisoformat(facts["created_at"]))
