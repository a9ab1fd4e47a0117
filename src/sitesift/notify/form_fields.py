"""A form that stands for a target's URL, and the rules for editing one that holds secrets."""

import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from typing import TypeAlias

from sitesift.errors import InputError
from sitesift.model.url_secrets import HIDDEN
from sitesift.notify.mail_addresses import addresses_in

FieldValues: TypeAlias = Mapping[str, str]


@dataclass(frozen=True, slots=True)
class TargetField:
    name: str
    label: str
    hint: str = ""
    example: str = ""
    required: bool = True
    secret: bool = False  # It is never shown again.
    masked: bool = False  # Nor while it is typed.
    choices: Mapping[str, str] = field(default_factory=dict)  # Their labels, by value.
    pattern: str = ""

    def read(self, typed: FieldValues) -> str:
        """A space at either end of a password is part of it. An error never repeats the value."""
        value = typed.get(self.name, "")
        value = value if self.name == "password" else value.strip()
        if self.required and not value:
            raise InputError(f"“{self.label}” is empty: fill it in")
        if self.choices and value not in self.choices:
            raise InputError(f"“{self.label}” is one of {', '.join(self.choices.values())}")
        if value and not re.match(self.pattern, value, re.IGNORECASE):
            raise InputError(f"“{self.label}” is mistyped: it should look like {self.example}")
        return value


@dataclass(frozen=True, slots=True)
class TargetForm:
    title: str
    fields: tuple[TargetField, ...]
    _build: Callable[[FieldValues], str]
    _parse: Callable[[str], FieldValues | None]  # None if the form cannot hold all that the URL says.
    _destination: Callable[[FieldValues], object] = lambda _: (
        None
    )  # Where the secrets go, if that is a choice.

    def url_from(self, typed: FieldValues) -> str:
        return self._build(self._read(typed))

    def holds(self, url: str) -> bool:
        with suppress(InputError, ValueError):
            return bool((typed := self._parse(url)) and self.url_from(typed))
        return False

    def shown(self, url: str) -> dict[str, str]:
        """The fields of a URL that it holds, with a placeholder for each secret."""
        stored = self._parse(url) or {}
        hidden = self._hidden(stored)
        return {each.name: HIDDEN if each in hidden else stored[each.name] for each in self.fields}

    def edited_url(self, url: str, typed: FieldValues) -> str:
        """`url` with what was typed over its fields as they are shown. Untouched, it keeps its spelling."""
        stored = self._parse(url) or {}
        hidden = self._hidden(stored)
        kept = [each for each in hidden if typed.get(each.name) == HIDDEN]
        for each in hidden:
            if each not in kept and HIDDEN in typed.get(each.name, ""):
                raise InputError(f"“{each.label}” still has {HIDDEN} in it: type all of it again")
        values = self._read({**typed} | {each.name: stored[each.name] for each in kept})
        # Pointing a target at a server of one's own would be a way to read its secrets.
        if kept and self._destination(values) != self._destination(stored):
            raise InputError(
                f"“{kept[0].label}” would go to another server, or by another way: type it again"
            )
        return url if values == stored else self._build(values)

    def _hidden(self, stored: FieldValues) -> list[TargetField]:
        """Some mail providers take one token as both the user and the password."""
        secrets = {stored[each.name] for each in self.fields if each.secret} - {""}
        return [each for each in self.fields if not each.choices and stored[each.name] in secrets]

    def _read(self, typed: FieldValues) -> dict[str, str]:
        return {each.name: each.read(typed) for each in self.fields}

    def name_from(self, typed: FieldValues) -> str:
        """For a target that is given no name."""
        recipients = ", ".join(address for _, address in addresses_in(typed.get("to", "")))
        return f"{self.title} to {recipients}" if recipients else self.title
