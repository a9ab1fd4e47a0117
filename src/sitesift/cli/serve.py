"""The commands that keep running: `serve` and `worker`."""

import logging
import signal
import webbrowser
from threading import Event, Thread
from typing import TYPE_CHECKING

import click

from sitesift.cli.database import open_service
from sitesift.cli.output import echo_note, printable
from sitesift.settings import Settings

if TYPE_CHECKING:
    from sitesift.service import Service

DEFAULT_PORT = 8470
_STOP_SIGNALS = signal.SIGINT, signal.SIGTERM


@click.command()
@click.option(
    "--host", default="127.0.0.1", show_default=True, help="Any but loopback needs SITESIFT_PASSWORD."
)
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=DEFAULT_PORT,
    show_default=True,
    metavar="N",
    help="0 takes any free one.",
)
@click.option("--open", "open_browser", is_flag=True, help="Open the app in your browser.")
@click.option("--no-scheduler", is_flag=True, help="Leave the checks to cron or to workers.")
def serve(host: str, port: int, open_browser: bool, no_scheduler: bool) -> None:
    """Run the web app, the REST API and the scheduler in one process.

    Behind a reverse proxy, set SITESIFT_PUBLIC_URL to the address that people open, with any sub-path.

    \b
    Example:
      sitesift serve --open
    """
    run_server(open_service(), host.strip().strip("[]"), port, open_browser, scheduler=not no_scheduler)


def run_server(service: "Service", host: str, port: int, open_browser: bool, *, scheduler: bool) -> None:
    from sitesift.web import server

    def ready(url: str) -> None:
        echo_note(f"sitesift is at {url} (Ctrl-C stops it)")
        if open_browser:  # A browser in the terminal would wait for the server, and the server for it.
            Thread(target=webbrowser.open, args=(url,), daemon=True).start()

    log_to_terminal()
    server.serve(service, host=host, port=port, scheduler=scheduler, ready=ready)


def log_to_terminal() -> None:
    """Log alerts and errors, a line each. Libraries log only errors: their other lines may hold secrets."""
    handler = logging.StreamHandler()
    handler.setFormatter(_Printable("%(asctime)s %(message)s", "%Y-%m-%d %H:%M:%S"))
    logging.basicConfig(level=logging.ERROR, handlers=[handler])
    logging.getLogger("sitesift").setLevel(logging.INFO)


class _Printable(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return printable(super().format(record))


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
