"""The `worker` command."""

import logging
import signal
from threading import Event

import click

from sitesift.cli.database import open_service
from sitesift.cli.serve import log_to_terminal
from sitesift.settings import Settings

_STOP_SIGNALS = signal.SIGINT, signal.SIGTERM


@click.command()
def worker() -> None:
    """Check watches and send notifications, together with any other workers on the same database.

    Run one for each core, on any machines that reach PostgreSQL, and start the web app with
    --no-scheduler. Ctrl-C or SIGTERM lets the checks under way finish; a second one ends it at once.

    \b
    Example:
      SITESIFT_DB=postgresql://sitesift@db.example.com/sitesift sitesift worker
    """
    import asyncio

    from sitesift.runners import require_postgres

    require_postgres(Settings.from_environment().db)
    from sitesift.runners.worker import run

    service = open_service()
    log_to_terminal()
    for library in "procrastinate", "psycopg":  # They would repeat each failure that we report, at length.
        logging.getLogger(library).setLevel(logging.CRITICAL)
    asyncio.run(run(service, _stop_on_a_signal()))


def _stop_on_a_signal() -> Event:
    stop = Event()

    def on_signal(*_: object) -> None:
        for number in _STOP_SIGNALS:
            signal.signal(number, signal.SIG_DFL)
        stop.set()

    for number in _STOP_SIGNALS:
        signal.signal(number, on_signal)
    return stop
