"""The `demo` command."""

import os
import shlex
from collections.abc import Iterator
from contextlib import chdir, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

import click

from sitesift.cli.output import echo, echo_note, echo_styled
from sitesift.cli.serve import run_server

if TYPE_CHECKING:
    from sitesift.demo.shop import Shop


@click.command()
@click.option(
    "--serve", "serve_app", is_flag=True, help="Open the web app on the shop, with a week of history."
)
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=0,
    metavar="N",
    help="For --serve. By default, a free one.",
)
def demo(serve_app: bool, port: int) -> None:
    """Take a guided tour, against a small shop that is served on this machine.

    It needs no network, and leaves your own watches alone.

    \b
    Example:
      sitesift demo --serve
    """
    from sitesift.demo.shop import open_shop

    with (
        open_shop() as shop,
        TemporaryDirectory() as scratch,
        chdir(scratch),
        _settings_for(shop, Path(scratch)),
    ):
        if serve_app:
            _serve(shop, port)
        else:
            _tour(shop)


def _tour(shop: "Shop") -> None:
    _narrate(f"A made-up shop is open at {shop.url}. Follow a price, a document and a list.")
    _run("add", f"{shop.url}/kettle", "--field", "price=19.99")
    _run("add", f"{shop.url}/terms", "--main-content")
    _run("add", f"{shop.url}/news", "--items")
    _run("check")
    _narrate("A clock, a visitor counter and a form token differ at every fetch. None of them is a change.")
    _run("check", "--all")
    shop.day += 1
    _narrate("A day passes.")
    _run("check", "--all")
    _narrate("Every version is kept, and any two can be compared.")
    _run("compare", "Terms of sale")
    _narrate("Show it a value on one page, and it finds that value on others.")
    _run("learn", f"{shop.url}/jug", "--field", "name=Milk jug", "--field", "price=9.75", "-o", "shop.json")
    _run("extract", "shop.json", f"{shop.url}/teapot", f"{shop.url}/cezve")
    _narrate("Or show it nothing, and get the whole catalogue as a table.")
    _run("gather", f"{shop.url}/catalogue")
    _narrate(
        "Next: 'sitesift demo --serve' shows the web app, and 'sitesift add URL' watches a page of yours."
    )


def _serve(shop: "Shop", port: int) -> None:
    from sitesift.demo.history import SECONDS_A_DAY, days_passing, seed
    from sitesift.service import Service

    with Service.open() as service:
        seed(service, shop)
        echo_note(
            f"The made-up shop is at {shop.url}, where a day passes every {SECONDS_A_DAY // 60} minutes."
        )
        echo_note("Nothing here is kept. For watches of your own, run 'sitesift serve'.")
        with days_passing(shop):
            run_server(service, "127.0.0.1", port, open_browser=os.isatty(2), scheduler=True)


def _narrate(text: str) -> None:
    echo_styled(click.style(f"\n# {text}", bold=True))


def _run(*arguments: str) -> None:
    echo(f"$ sitesift {shlex.join(arguments)}")
    group = click.get_current_context().find_root().command
    if group.main(arguments, "sitesift", standalone_mode=False) == 2:
        raise click.ClickException("the tour could not go on: see the line above")


@contextmanager
def _settings_for(shop: "Shop", scratch: Path) -> Iterator[None]:
    """Replace the user's settings with the demo's. There are no delays, since the shop is ours."""
    before = dict(os.environ)
    for name in before:
        if name.startswith("SITESIFT_"):
            del os.environ[name]
    os.environ.update(
        SITESIFT_DB=str(scratch / "demo.db"),
        SITESIFT_ALLOW_PRIVATE=shop.address,
        SITESIFT_HOST_DELAY="0",
        SITESIFT_CONFIRM_DELAY="0",
        no_proxy=",".join(filter(None, [before.get("no_proxy") or before.get("NO_PROXY"), "127.0.0.1"])),
    )
    try:
        yield
    finally:
        os.environ.clear()
        os.environ.update(before)
