"""E-mail addresses as people type them. Apprise's own reader drops or alters what it does not expect."""

import re
from typing import Literal, TypeAlias

from apprise.utils.parse import is_email, parse_emails

# As Apprise keeps one: the name, if there is one, and the address.
NamedAddress: TypeAlias = tuple[str | Literal[False], str]

_ENTRY = re.compile(r'(?:"([^"]*)"|([^<>@,;"]*))\s*<([^<>]*)>|([^\s,;]+)')


def addresses_in(text: str) -> list[NamedAddress]:
    """Those of a list, each once. Empty if Apprise would not read every one of them as it is meant."""
    names: dict[str, str] = {}
    for quoted, name, bracketed, bare in _ENTRY.findall(text):
        address = (bracketed or bare).strip().removeprefix("mailto:")
        names.setdefault(address, (quoted or name).strip())
    # A name is only an ornament, so one that Apprise would stumble over is left out.
    entries: list[NamedAddress] = [
        (name if name and _as_read([(name, address)]) == [(name, address)] else False, address)
        for address, name in names.items()
    ]
    return entries if _as_read(entries) == entries else []


def spelled(entries: list[NamedAddress]) -> str:
    return ", ".join(f"{name} <{address}>" if name else address for name, address in entries)


def with_apostrophe(entry: NamedAddress, source: str) -> NamedAddress:
    """Apprise reads o'neil@example.com as a person called o, whose address is neil@example.com."""
    name, address = entry
    whole = f"{name}'{address}"
    return (False, whole) if name and whole in source else entry


def _as_read(entries: list[NamedAddress]) -> list[NamedAddress]:
    source = spelled(entries)
    found = filter(None, map(is_email, parse_emails(source)))  # type: ignore[no-untyped-call]
    return [with_apostrophe((each["name"] or False, each["full_email"]), source) for each in found]
