"""Edit and clone watches from options that were shown with their secrets hidden."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any
from urllib.parse import urlsplit

from sitesift.errors import InputError
from sitesift.model.options import Options
from sitesift.model.outcomes import NewWatch
from sitesift.model.times import now
from sitesift.model.urls import web_url
from sitesift.model.watches import Watch
from sitesift.monitor.descriptions import HIDDEN, describe_options
from sitesift.monitor.service import Service
from sitesift.monitor.validation import split_credentials, tidied

_SENT_TO_THE_SITE = ("auth", "body", "cookies", "headers", "steps")


def unhidden(before: Options, changes: Mapping[str, Any]) -> dict[str, Any]:
    """The changes, with whatever still reads as `describe_options` showed it put back as it was."""
    real, shown = before.to_json(), describe_options(before)
    return {
        name: _restored(value, shown[name], real[name]) if shown.get(name) != real.get(name) else value
        for name, value in changes.items()
    }


def edit_as_shown(service: Service, watch: Watch, url: str | None, changes: Mapping[str, Any]) -> Watch:
    _keep_secrets_home(watch, url, changes)
    return service.watches.edit(watch, url, unhidden(watch.options, changes))


def clone(service: Service, watch: Watch, url: str | None, changes: Mapping[str, Any]) -> Watch:
    """A new watch with no history. What the owner trusted in the first stays trusted."""
    _keep_secrets_home(watch, url, changes)
    options = tidied(watch.options.changed(unhidden(watch.options, changes)))
    url, options = split_credentials(url or watch.url, options)
    service.watches.vet(options, watch.options.notify)
    if url == watch.url:
        copy = Watch(url=url, options=options, created_at=now(), next_check_at=now())
    else:
        copy = service.watches.unstored(url, options)
    kept = (address for address in watch.trusted if address in (url, options.proxy, *options.notify))
    [(stored, is_new)] = service.store.watches.add([NewWatch(replace(copy, trusted=(*copy.trusted, *kept)))])
    if not is_new:
        raise InputError(f"watch {stored.id} has that URL and those options already: change something")
    return stored


def _restored(value: Any, shown: Any, real: Any) -> Any:
    if value == shown:
        return real
    if isinstance(value, dict) and isinstance(real, dict):
        return {name: real.get(name, item) if item == HIDDEN else item for name, item in value.items()}
    if isinstance(value, list) and isinstance(real, list):
        unused = list(zip(shown, real, strict=True))  # Several may read alike, and keep their order.
        return [_take(unused, item) for item in value]
    return value


def _take(unused: list[tuple[str, str]], item: str) -> str:
    at = next((at for at, (shown, _) in enumerate(unused) if shown == item), None)
    return item if at is None else unused.pop(at)[1]


def _keep_secrets_home(watch: Watch, url: str | None, changes: Mapping[str, Any]) -> None:
    """Pointing a watch at a server of one's own would be a way to read its secrets."""
    before = watch.options
    after = before.changed(unhidden(before, changes))
    moved = url and urlsplit(web_url(url))[:2] != urlsplit(watch.url)[:2]
    if not (moved or after.proxy not in (None, before.proxy)):
        return
    typed = before.changed({**describe_options(before), **changes})
    if kept := [name for name in _SENT_TO_THE_SITE if getattr(typed, name) != getattr(after, name)]:
        raise InputError(f"the watch's hidden {kept[0]} would go to another server: retype or clear it")
