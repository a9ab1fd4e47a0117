"""Open the database for a command. The service is slow to import, so `--help` does without it."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

import click

from sitesift.errors import InputError
from sitesift.model.watches import Watch

if TYPE_CHECKING:
    from sitesift.service import Service


def open_service() -> "Service":
    """Open the service, which is closed when the command ends."""
    from sitesift.service import Service

    return click.get_current_context().with_resource(Service.open())


def selected_watches(service: "Service", references: Iterable[str], tag: str | None) -> list[Watch]:
    """The named watches and those with the tag. Raises if any is not found, before a command acts."""
    named = [service.watches.get(reference) for reference in references]
    tagged = service.watches.search(tag=tag) if tag else []
    if tag and not tagged:
        raise InputError(f"no watch has the tag {tag!r}: 'sitesift list' shows the tags")
    if not named and not tagged:
        raise InputError("name a watch by its id, URL or name, or give --tag")
    return list({watch.id: watch for watch in (*named, *tagged)}.values())
