"""Hide the secrets of a URL on screens and in feeds: its login, and tokens in its parameters or its path."""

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

_HOST_AND_PATH = re.compile(r"(?<=://)([^/?#\s<>\"“”]+)(/[^?#\s<>\"“”]*)")
_LONG_SEGMENT = re.compile(r"(?<=/)[A-Za-z0-9][\w:-]{14,}[\w-]=*", re.ASCII)
# Articles and products have long random ids too, so the address must be of a kind that carries a token.
_HAS_TOKEN = re.compile(
    r"[/.](?:feeds?|rss2?|atom|ical|ics|webcal|calendars?|(?:web)?hooks?|private|secrets?|tokens?"
    r"|(?:api[_-]?)?keys?|auth|shared?|bot\d+)(?:[/.:]|$)|/private-|\.xml$",
    re.IGNORECASE,
)
_SWITCH = re.compile(r"\d(?=[A-Za-z])|[A-Za-z](?=\d)|[a-z](?=[A-Z])")
_MIN_SWITCHES = 4  # A slug has few: its hyphens stand between the words and the numbers.


def without_secrets(text: str) -> str:
    """A URL, or a text with URLs in it, with no login and with a placeholder for each secret."""
    text = without_credentials(text)
    for _, value in reversed(list(secret_parameters(text))):
        text = text[: value.start()] + HIDDEN + text[value.end() :]
    for token in reversed(list(_path_tokens(text))):
        text = text[: token.start()] + HIDDEN + text[token.end() :]
    return text


def without_secrets_of(text: str, url: str) -> str:
    """A page's text or link, less what it repeats of the secrets of `url`. Its other links still work."""
    for prefix, value in _secrets(url):
        text = re.sub(rf"(?<={re.escape(prefix)}){re.escape(value)}(?!\w)", HIDDEN, text)
        if _looks_random(value):  # Else it may be a word of any text.
            for spelling in (value, unquote(value), quote(value, safe=""), quote(unquote(value), safe="")):
                text = text.replace(spelling, HIDDEN)
    return text


def with_secrets_of(typed: str, url: str) -> str:
    """`typed`, with each placeholder replaced by the secret that has its place in `url`."""
    for prefix, value in _secrets(url):
        start = "" if prefix == "/" else "[?&;#]"
        if placeholder := re.search(f"{start}{re.escape(prefix)}({re.escape(HIDDEN)})", typed):
            typed = typed[: placeholder.start(1)] + value + typed[placeholder.end(1) :]
    return typed


def has_placeholder(url: str) -> bool:
    return f"={HIDDEN}" in url or f"/{HIDDEN}" in url


def secret_parameters(text: str) -> Iterator[tuple[str, re.Match[str]]]:
    """The name and the value of each. One may stand in another's value, as in ?next=/feed?token=a."""
    position = 0
    while name := _NAME.search(text, position):
        position, letters = name.end(), re.sub("[^a-z]", "", unquote(name[1]).lower())
        is_sure = _SECRET_NAME.search(letters)
        value = (is_sure or _DOUBTFUL_NAME.search(letters)) and _VALUE.match(text, position)
        if value and (is_sure or _looks_random(value[0])):
            position = value.end()
            yield name[1], value


@lru_cache(maxsize=256)
def _secrets(url: str) -> list[tuple[str, str]]:
    """Each secret, after what leads up to it: a slash, or its parameter's name and "="."""
    in_path = [("/", token[0]) for token in _path_tokens(url)]
    return in_path + [(f"{name}=", value[0]) for name, value in secret_parameters(url)]


def _path_tokens(text: str) -> Iterator[re.Match[str]]:
    for url in _HOST_AND_PATH.finditer(text):
        if _HAS_TOKEN.search(f"/{url[0]}".rstrip("'.,:;)")):
            yield from (each for each in _LONG_SEGMENT.finditer(text, *url.span(2)) if _is_token(each[0]))


def _is_token(segment: str) -> bool:
    return any(map(str.isdigit, segment)) and len(_SWITCH.findall(segment)) >= _MIN_SWITCHES


def _looks_random(value: str) -> bool:
    """Long, and with a digit or with capitals among its small letters."""
    return len(value) >= _MIN_RANDOM_LENGTH and bool(re.search(r"\d|[a-z][A-Z]", value))
