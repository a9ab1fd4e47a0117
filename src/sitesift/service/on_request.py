"""Add and check watches because someone asked, without keeping them waiting for long."""

import logging
from collections.abc import Sequence
from threading import Thread

from sitesift.errors import InputError, SitesiftError
from sitesift.model.options import WatchOptions
from sitesift.model.outcomes import CheckResult
from sitesift.model.watches import Watch
from sitesift.service import Service
from sitesift.service.watches import AddResult

log = logging.getLogger(__name__)

PATIENCE_SECONDS = 12.0


def add_one(service: Service, url: str, options: WatchOptions) -> tuple[Watch, AddResult]:
    """A bad URL or page raises, since there is no other to go on with."""
    [addition] = service.watches.add([url], options)
    if addition.watch is None:
        raise addition.error or InputError(addition.url)
    return addition.watch, addition


def check_now(service: Service, watches: Sequence[Watch]) -> list[CheckResult]:
    """The results that come in time. Slower checks, and their notifications, go on in the background."""
    results: list[CheckResult] = []

    def run() -> None:
        try:
            for result in service.check(service.to_check(watches)):
                results.append(result)
        except SitesiftError as error:
            log.error("%s", error)

    if watches:
        thread = Thread(target=run, name="sitesift-check", daemon=True)
        thread.start()
        thread.join(PATIENCE_SECONDS)
    return list(results)
