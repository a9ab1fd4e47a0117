"""Check watches because someone asked, without keeping them waiting for long."""

import logging
from collections.abc import Sequence
from threading import Thread

from sitesift.errors import SitesiftError
from sitesift.model.outcomes import CheckResult
from sitesift.model.watches import Watch
from sitesift.monitor.service import Service

log = logging.getLogger(__name__)

PATIENCE_SECONDS = 12.0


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
