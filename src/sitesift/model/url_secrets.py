"""Hide the secrets of a URL on screens and in feeds: its login, and parameters such as tokens."""

import re
from collections.abc import Iterator
from functools import lru_cache
from urllib.parse import quote, unquote

from sitesift.model.urls import without_credentials

HIDDEN = "(hidden)"

_NAME = re.compile(r"(?<=[?&;#])([\w.%\[\]-]{1,60})=")
# A full stop or a bracket at its end belongs to the sentence around the URL.
_VALUE = re.compile(r"(?!\(hidden\))[^&#\s<>\"“”]*[^&#\s<>\"“”'.,:;)]")
_SECRET_NAME = re.compile(
    r"(?<!page)(?<!next)(?<!continuation)token|secret|passw(?:or)?d|passphrase|passcode|^(?:pass|pwd?|jwt|bearer)$"
    r"|(?:api|access|app|auth|client|consumer|feed|license|private|rss|subscription|user|pass)key|credentials?$"
    r"|signature$|^(?:auth|authorization|hmac)$|sess(?:ion)?(?:id|key)"
)
# These may as well name a product or a sort order, so their value must look random too.
_DOUBTFUL_NAME = re.compile(r"(?:key|sig|sid|session|code|hash|ticket|appid|access)$")
_MIN_RANDOM_LENGTH = 10


def without_secrets(text: str) -> str:
    """A URL, or a text with URLs in it, with no login and with a placeholder for each secret parameter."""
    text = without_credentials(text)
    for _, value in reversed(list(_secret_parameters(text))):
        text = text[: value.start()] + HIDDEN + text[value.end() :]
    return text


def without_secrets_of(text: str, url: str) -> str:
    """A page's text or link, less what it repeats of the secrets of `url`. Its other links still work."""
    for name, value in _secrets(url):
        text = text.replace(f"{name}={value}", f"{name}={HIDDEN}")
        if _looks_random(value):  # Else it may be a word of any text.
            for spelling in (value, unquote(value), quote(value, safe=""), quote(unquote(value), safe="")):
                text = text.replace(spelling, HIDDEN)
    return text


def with_secrets_of(typed: str, url: str) -> str:
    """`typed`, with each placeholder replaced by the value that its parameter has in `url`."""
    for name, value in _secrets(url):
        if placeholder := re.search(rf"[?&;#]{re.escape(name)}=({re.escape(HIDDEN)})", typed):
            typed = typed[: placeholder.start(1)] + value + typed[placeholder.end(1) :]
    return typed


@lru_cache(maxsize=256)
def _secrets(url: str) -> list[tuple[str, str]]:
    return [(name, value[0]) for name, value in _secret_parameters(url)]


def _secret_parameters(text: str) -> Iterator[tuple[str, re.Match[str]]]:
    """The name and the value of each. One may stand in another's value, as in ?next=/feed?token=a."""
    position = 0
    while name := _NAME.search(text, position):
        position, letters = name.end(), re.sub("[^a-z]", "", unquote(name[1]).lower())
        is_sure = _SECRET_NAME.search(letters)
        value = (is_sure or _DOUBTFUL_NAME.search(letters)) and _VALUE.match(text, position)
        if value and (is_sure or _looks_random(value[0])):
            position = value.end()
            yield name[1], value


def _looks_random(value: str) -> bool:
    """Long, and with a digit or with capitals among its small letters."""
    return len(value) >= _MIN_RANDOM_LENGTH and bool(re.search(r"\d|[a-z][A-Z]", value))
