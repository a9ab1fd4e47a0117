"""Put ${NAME} in the place of secrets, and secrets back in the place of ${NAME}."""

import re
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from hashlib import sha256
from itertools import count
from typing import Any

from sitesift.model import url_secrets
from sitesift.store import Store

_NAMES = "importers.secrets"  # From a placeholder's name to the digest of what it stands for.
_PLACEHOLDER = re.compile(r"\$(\$?)\{([A-Za-z_][A-Za-z0-9_]*)\}")  # $${NAME} is the text ${NAME}.
_WHOLE = re.compile(r"(.+)", re.DOTALL)
_IN_QUERY = re.compile(
    r"[?&;](?:[\w.-]{0,40}(?:token|secret|passw(?:or)?d|signature|api[_-]?key|access[_-]?key)"
    r"|key|auth|pass|pwd|sig)=([^&#]+)",
    re.IGNORECASE,
)
# For each option that can hold a secret, where in its text that is.
_SECRETS = {
    **dict.fromkeys(("headers", "body", "auth", "proxy", "cookies", "notify", "fetcher_options"), _WHOLE),
    "url": _IN_QUERY,
    "steps": re.compile(
        r"""\A\s*type\s+(?:"[^"]*"|'[^']*'|(?:\[[^\]]*\]|[^\s\[])++)\s+(.+)""", re.IGNORECASE | re.DOTALL
    ),
}
_PUBLIC_HEADERS = (
    "accept",
    "accept-encoding",
    "accept-language",
    "cache-control",
    "content-type",
    "user-agent",
)


def with_secrets_elided(url: str) -> str:
    elided = "".join("…" if secret else piece for piece, secret in _pieces("url", "", url))
    return url_secrets.without_secrets(elided).replace(url_secrets.HIDDEN, "…")


def is_placeholder(text: str) -> bool:
    return bool(_PLACEHOLDER.fullmatch(text))


def escaped(values: Mapping[str, Any]) -> dict[str, Any]:
    """`values` with their secrets left in, and any literal ${NAME} escaped."""
    return _rewritten(values, lambda option, key, texts: list(map(_escape, texts)))


class Placeholders:
    """A secret keeps its name for good, and has one name however many watches use it."""

    def __init__(self, store: Store, environment: Mapping[str, str]) -> None:
        self._key_values = store.key_values
        self._environment = environment
        self._digests = store.key_values.items(_NAMES)
        self._names = {digest: name for name, digest in self._digests.items()}
        self._new: dict[str, str] = {}
        self.unset: dict[str, None] = {}  # The names that `filled` found no value for, in order.

    def hidden(self, values: Mapping[str, Any]) -> dict[str, Any]:
        return _rewritten(values, lambda *slot: [self._hide(slot[0], slot[1], text) for text in slot[2]])

    def filled(self, values: Mapping[str, Any], stored: Mapping[str, Any]) -> dict[str, Any]:
        """Fill placeholders from the environment, or else from the same option (only) in `stored`."""
        return _rewritten(values, partial(self._fill, stored))

    def save(self) -> None:
        for name, digest in self._new.items():
            self._key_values.put(_NAMES, name, digest)

    def _hide(self, option: str, key: str, text: str) -> str:
        words = f"{option.removesuffix('s')} {key}" if key else option
        stem = re.sub(r"[^A-Z0-9]+", "_", words.upper())
        return "".join(
            f"${{{self._name_for(stem, piece)}}}" if secret else _escape(piece)
            for piece, secret in _pieces(option, key, text)
        )

    def _name_for(self, stem: str, secret: str) -> str:
        if (digest := _digest(secret)) not in self._names:
            name = next(name for number in count(1) if (name := f"{stem}_{number}") not in self._digests)
            self._names[digest] = name
            self._digests[name] = self._new[name] = digest
        return self._names[digest]

    def _fill(self, stored: Mapping[str, Any], option: str, key: str, texts: list[str]) -> list[str]:
        value = stored.get(option, {}).get(key) if key else stored.get(option)
        former = value if isinstance(value, list) else [value] if isinstance(value, str) else []
        kept = {_digest(piece): piece for text in former for piece, _ in _pieces(option, key, text)}
        filled = [self._expand(text, {}) for text in texts]
        for position, text in enumerate(texts):
            # A stored secret comes back only as it was, or a file could move it to where it is shown.
            if filled[position] is None and (
                (again := self._expand(text, kept)) in former or option == "url"
            ):
                filled[position] = again
        for position, text in enumerate(texts):
            if filled[position] is None:  # A name of the user's own may stand for any part of the value.
                same_place = former[position] if len(former) == len(texts) else None
                if same_place and same_place not in filled and _fits(text, same_place):
                    filled[position] = same_place
                else:
                    self.unset |= {name: None for name in _names_in(text) if not self._environment.get(name)}
        return [text or "" for text in filled]

    def _expand(self, text: str, kept: Mapping[str, str]) -> str | None:
        values = {name: self._value(name, kept) for name in _names_in(text)}
        if not all(values.values()):
            return None
        digests = {name: _digest(value) for name, value in values.items()}
        self._new |= {name: digest for name, digest in digests.items() if digest != self._digests.get(name)}
        return _PLACEHOLDER.sub(lambda found: found[0][1:] if found[1] else values[found[2]], text)

    def _value(self, name: str, kept: Mapping[str, str]) -> str:
        return self._environment.get(name) or kept.get(self._digests.get(name, ""), "")


def _rewritten(
    values: Mapping[str, Any], rewrite: Callable[[str, str, list[str]], list[str]]
) -> dict[str, Any]:
    """`rewrite` is given each option that can hold secrets, the key if it is a mapping, and the texts."""
    result = dict(values)
    for option in (name for name in values if name in _SECRETS):
        match values[option]:
            case dict(named):
                result[option] = {key: rewrite(option, key, [text])[0] for key, text in named.items() if key}
            case list(texts):
                result[option] = rewrite(option, "", texts)
            case str(text):
                [result[option]] = rewrite(option, "", [text])
    return result


def _pieces(option: str, key: str, text: str) -> Iterator[tuple[str, bool]]:
    """The text in parts, each with whether it is a secret."""
    end = 0
    if not (option == "headers" and key.lower() in _PUBLIC_HEADERS):
        for start, stop in _secret_spans(option, text):
            if start >= end:
                yield text[end:start], False
                yield text[start:stop], True
                end = stop
    yield text[end:], False


def _secret_spans(option: str, text: str) -> list[tuple[int, int]]:
    """Of a URL, also the parameters that screens hide. The longest comes first of those that start alike."""
    if option == "steps" and text.lstrip().lower().startswith("goto"):
        option = "url"
    spans = [found.span(1) for found in _SECRETS[option].finditer(text)]
    if option == "url":
        spans += [value.span() for _, value in url_secrets.secret_parameters(text)]
    return sorted(spans, key=lambda span: (span[0], -span[1]))


def _fits(template: str, text: str) -> bool:
    """Whether `text` is `template` with something in the place of each placeholder."""
    first, *middle, last = _PLACEHOLDER.split(template)[::3]
    return text.startswith(first) and text.endswith(last) and all(part in text for part in middle)


def _names_in(text: str) -> list[str]:
    return [name for escape, name in _PLACEHOLDER.findall(text) if not escape]


def _escape(text: str) -> str:
    return _PLACEHOLDER.sub(r"$\g<0>", text)


def _digest(secret: str) -> str:
    return sha256(secret.encode(errors="replace")).hexdigest()
