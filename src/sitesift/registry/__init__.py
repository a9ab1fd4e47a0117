"""Find a fetcher, a format, a filter or a target by its name, whether it is built in or a plug-in."""

from collections.abc import Callable, Container, Mapping
from typing import TYPE_CHECKING, Generic, TypeVar

from sitesift.errors import InputError

if TYPE_CHECKING:
    from sitesift.registry.plugin import Plugin

T = TypeVar("T")


class Registry(Generic[T]):
    """The implementations of one interface. A built-in one is found with no look at what is installed."""

    def __init__(
        self,
        kind: str,
        built_in: Mapping[str, T],
        *,
        group: str,
        method: str,
        adapt: "Callable[[Plugin], T]",
        reserved: Container[str] = (),
    ) -> None:
        """A plug-in is an entry point of `group` whose class has `method`. `adapt` gives it the interface.

        `reserved` are further names that mean something built in, and so cannot be a plug-in's.
        """
        self.kind, self.built_in, self.group = kind, built_in, group
        self._method, self._adapt, self._reserved = method, adapt, reserved

    def has_plugin(self, name: str) -> bool:
        """Whether one claims this name, which is not built in. It may be broken."""
        return bool(name and self._claims_to(name))

    def names(self) -> list[str]:
        return [*self.built_in, *self.plugin_names()]

    def plugin_names(self) -> list[str]:
        return sorted({plugin.name for plugin in self.plugins() if not self._is_taken(plugin.name)})

    def get(self, name: str) -> T:
        """InputError if nothing has the name, or several plug-ins do."""
        return self.built_in[name] if name in self.built_in else self._adapt(self.plugin(name))

    def plugin(self, name: str) -> "Plugin":
        """The one plug-in of this name, which is not imported yet."""
        match self._claims_to(name):
            case [plugin]:
                return plugin
            case []:
                raise InputError(
                    f"unknown {self.kind} {name!r}: install its plug-in, "
                    f"or choose from {', '.join(self.names())}"
                )
            case rivals:
                owners = " and ".join(plugin.distribution for plugin in rivals)
                raise InputError(f"the {self.kind} {name!r} is in both {owners}: uninstall one")

    def plugins(self) -> "list[Plugin]":
        """All that are installed, whether or not they work."""
        from sitesift.registry.discovery import plugins_in  # Slow to import.

        return plugins_in(self.group, self.kind, self._method)

    def check(self, plugin: "Plugin") -> None:
        """Import one of `plugins`. InputError says why it cannot be used."""
        if self._is_taken(plugin.name):
            raise InputError(f"{plugin} is never used, since that name is built in: uninstall it")
        self.plugin(plugin.name).load()

    def _claims_to(self, name: str) -> "list[Plugin]":
        return [] if self._is_taken(name) else [plugin for plugin in self.plugins() if plugin.name == name]

    def _is_taken(self, name: str) -> bool:
        return name in self.built_in or name in self._reserved


def split_choice(choice: str) -> tuple[str, str | None]:
    """The parts of NAME or NAME:ARGUMENT."""
    name, colon, argument = choice.partition(":")
    return name.strip().lower(), argument if colon else None


def split_options(choice: str) -> tuple[str, dict[str, str]]:
    """The parts of NAME or NAME:KEY=VALUE,KEY=VALUE."""
    name, argument = split_choice(choice)
    pairs = [pair.partition("=") for pair in argument.split(",")] if argument else []
    if not all(equals for _, equals, _ in pairs):
        raise InputError(f"{choice!r} has an option with no value: write {name}:KEY=VALUE,KEY=VALUE")
    return name, {key.strip(): value for key, _, value in pairs}
