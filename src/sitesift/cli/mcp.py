"""`sitesift mcp`: serve agents."""

from importlib.util import find_spec

import click

from sitesift.cli.database import open_service
from sitesift.cli.serve import log_to_terminal
from sitesift.errors import InputError, missing_extra


@click.command()
def mcp() -> None:
    """Run a Model Context Protocol server on standard input and output.

    An agent can then read pages, extract data, add watches and ask what changed. It has the web app's
    rights: no private addresses, no files, no secrets. Scheduled checks need 'sitesift serve' or cron.

    \b
    Example, as the command in an MCP client's settings:
      sitesift mcp
    """
    if not find_spec("mcp"):
        raise InputError(missing_extra("sitesift mcp", "mcp"))
    from sitesift.mcp import create_server

    log_to_terminal()
    create_server(open_service()).run()
