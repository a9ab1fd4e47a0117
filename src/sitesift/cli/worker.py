"""The `worker` command."""

import logging
import signal
from importlib.util import find_spec
from threading import Event

import click

from sitesift.cli.opening import open_service
from sitesift.cli.serve import log_to_terminal
from sitesift.errors import InputError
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

    _require_postgres()
    from sitesift.runners.worker import run

    service = open_service()
    log_to_terminal()
    for library in "procrastinate", "psycopg":  # They would repeat each failure that we report, at length.
        logging.getLogger(library).setLevel(logging.CRITICAL)
    asyncio.run(run(service, _stop_on_a_signal()))


def _require_postgres() -> None:
    from sitesift.store.locations import database_url

    if database_url(Settings.from_environment().db).get_backend_name() != "postgresql":
        raise InputError(
            "workers need PostgreSQL: set SITESIFT_DB to a postgresql:// URL ('sitesift copy-db' moves your "
            "watches there), or run 'sitesift serve', which checks by itself"
        )
    if not all(map(find_spec, ("procrastinate", "psycopg"))):
        raise InputError("workers need an optional package: pip install 'sitesift[postgres]'")


def _stop_on_a_signal() -> Event:
    stop = Event()

    def on_signal(*_: object) -> None:
        for number in _STOP_SIGNALS:
            signal.signal(number, signal.SIG_DFL)
        stop.set()

    for number in _STOP_SIGNALS:
        signal.signal(number, on_signal)
    return stop
