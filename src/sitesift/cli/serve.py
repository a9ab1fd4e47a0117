"""The `serve` command."""

import logging
import webbrowser
from threading import Thread

import click

from sitesift.cli.database import open_service
from sitesift.cli.output import echo_note, printable

DEFAULT_PORT = 8470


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
    from sitesift.web import server

    def ready(url: str) -> None:
        echo_note(f"sitesift is at {url} (Ctrl-C stops it)")
        if open_browser:  # A browser in the terminal would wait for the server, and the server for it.
            Thread(target=webbrowser.open, args=(url,), daemon=True).start()

    log_to_terminal()
    server.serve(
        open_service(), host=host.strip().strip("[]"), port=port, scheduler=not no_scheduler, ready=ready
    )


def log_to_terminal() -> None:
    """Log alerts and errors, a line each. Libraries log only errors: their other lines may hold secrets."""
    handler = logging.StreamHandler()
    handler.setFormatter(_Printable("%(asctime)s %(message)s", "%Y-%m-%d %H:%M:%S"))
    logging.basicConfig(level=logging.ERROR, handlers=[handler])
    logging.getLogger("sitesift").setLevel(logging.INFO)


class _Printable(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return printable(super().format(record))
