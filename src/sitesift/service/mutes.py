"""What mutes a watch. Unmuting the watch itself does not lift a mute that it inherits."""

from collections.abc import Mapping
from dataclasses import dataclass

from sitesift.check.options import EVERYTHING
from sitesift.model.options import Defaults
from sitesift.model.watches import Watch


@dataclass(frozen=True, slots=True)
class Mute:
    """False if nothing mutes the watch."""

    own: bool
    tags: tuple[str, ...]
    by_defaults: bool  # Those for every watch.

    def __bool__(self) -> bool:
        return self.own or bool(self.inherited_from)

    @property
    def inherited_from(self) -> str:
        """Words to follow "muted by". Empty if the watch inherits no mute."""
        tags = [f"the tag “{tag}”" for tag in self.tags]
        return " and ".join([*tags, "the settings for all watches"] if self.by_defaults else tags)


def mute_of(watch: Watch, defaults: Mapping[str, Defaults]) -> Mute:
    muted = {tag for tag, options in defaults.items() if options.muted}
    tags = tuple(tag for tag in watch.options.tags if tag in muted)
    return Mute(watch.options.muted, tags, EVERYTHING in muted)
