"""Edit and clone watches from options that were shown with their secrets hidden."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from sitesift.errors import InputError
from sitesift.model.outcomes import NewWatch
from sitesift.model.watches import Watch
from sitesift.service import Service
from sitesift.service.redaction import unhidden
from sitesift.service.serializers import describe_options
from sitesift.service.trust import check_no_trust_is_borrowed, same_server
from sitesift.service.validation import split_credentials, tidied

_SENT_TO_THE_SITE = ("auth", "body", "cookies", "headers", "steps")


def edit_as_shown(service: Service, watch: Watch, url: str | None, changes: Mapping[str, Any]) -> Watch:
    _check(service, watch, url, changes)
    return service.watches.edit(watch, url, unhidden(watch.options, changes))


def clone(service: Service, watch: Watch, url: str | None, changes: Mapping[str, Any]) -> Watch:
    """A new watch with no history. What the owner trusted in the first stays trusted."""
    _check(service, watch, url, changes)
    options = tidied(watch.options.changed(unhidden(watch.options, changes)))
    url, options = split_credentials(url or watch.url, options)
    service.watches.vet(options, watch.options.notify)
    if url == watch.url:
        copy = Watch(url=url, options=options, created_at=service.clock(), next_check_at=service.clock())
    else:
        copy = service.watches.unstored(url, options)
    kept = (address for address in watch.trusted if address in (url, options.proxy, *options.notify))
    [(stored, is_new)] = service.store.watches.add([NewWatch(replace(copy, trusted=(*copy.trusted, *kept)))])
    if not is_new:
        raise InputError(f"watch {stored.id} has that URL and those options already: change something")
    return stored


def _check(service: Service, watch: Watch, url: str | None, changes: Mapping[str, Any]) -> None:
    before = watch.options
    url, after = split_credentials(url or watch.url, before)[0], before.changed(unhidden(before, changes))
    check_no_trust_is_borrowed(watch, url, after, service.policy)
    if same_server(url, watch.url) and after.proxy in (None, before.proxy):
        return
    # Pointing a watch at a server of one's own would be a way to read its secrets.
    typed = before.changed({**describe_options(before), **changes})
    if kept := [name for name in _SENT_TO_THE_SITE if getattr(typed, name) != getattr(after, name)]:
        raise InputError(f"the watch's hidden {kept[0]} would go to another server: retype or clear it")
