"""The `sitesift` command. A command's module is imported only when that command runs."""

import gc
import os
import sys
from importlib import import_module
from io import TextIOWrapper
from typing import NamedTuple

import click

from sitesift.cli.output import echo_error
from sitesift.errors import SitesiftError

EXIT_ERROR = 2
EXIT_INTERRUPTED = 130


class CommandEntry(NamedTuple):
    path: str  # module:name, in this package
    summary: str


SECTIONS = {
    "Start": {
        "demo": CommandEntry("demo:demo", "Take a guided tour, on a small site served on this machine."),
        "serve": CommandEntry("serve:serve", "Run the web app, the API and the scheduler."),
        "mcp": CommandEntry("mcp:mcp", "Let an AI agent read and watch pages, over MCP."),
    },
    "Compare and extract": {
        "diff": CommandEntry("diff:diff", "Show what differs between two pages."),
        "read": CommandEntry("read:read", "Tell what pages hold: their text, their product, their list."),
        "learn": CommandEntry("learn:learn", "Write a wrapper from example values, or from similar pages."),
        "extract": CommandEntry("extract:extract", "Run a wrapper on pages and print a table."),
        "gather": CommandEntry("gather:gather", "Follow an index page's items and print one table."),
        "wrapper": CommandEntry("wrapper:wrapper", "Show or edit a wrapper."),
    },
    "Watch": {
        "add": CommandEntry("watches:add", "Start watching pages."),
        "check": CommandEntry("check:check", "Check the watches that are due, and send what is pending."),
        "list": CommandEntry("watches:list_watches", "List the watches."),
        "show": CommandEntry("watches:show", "Show one watch, and what it ignores."),
        "history": CommandEntry("history:history", "List a watch's changes and versions."),
        "rows": CommandEntry("rows:rows", "Print the data that watches have found, now or over time."),
        "compare": CommandEntry("history:compare", "Show what differs between two stored versions."),
        "evidence": CommandEntry(
            "history:evidence", "Write out a stored version, with its time and checksum."
        ),
        "pin": CommandEntry("history:pin", "Keep a version for good, and compare with it."),
        "edit": CommandEntry("watches:edit", "Change a watch's options."),
        "unmask": CommandEntry("watches:unmask", "Stop ignoring noise that a watch has learned."),
        "pause": CommandEntry("watches:pause", "Stop checking watches for now."),
        "resume": CommandEntry("watches:resume", "Check paused watches again."),
        "remove": CommandEntry("watches:remove", "Delete watches and their history."),
        "defaults": CommandEntry(
            "defaults:defaults", "Set targets and ignores for a tag, or for everything."
        ),
        "notify": CommandEntry("notify:notify", "Send a test, or see and send what is undelivered."),
    },
    "Keep and move": {
        "import": CommandEntry("transfer:import_file", "Bring in watches from a file or another tool."),
        "export": CommandEntry("transfer:export", "Write the watches as YAML, or their history as a table."),
        "backup": CommandEntry("maintenance:backup", "Copy everything into one file."),
        "restore": CommandEntry("maintenance:restore", "Put a backup in the database's place."),
        "prune": CommandEntry("maintenance:prune", "Drop old versions."),
        "copy-db": CommandEntry("maintenance:copy_db", "Copy the database into another, such as PostgreSQL."),
        "doctor": CommandEntry("maintenance:doctor", "Check the database, the browser and the settings."),
        "worker": CommandEntry("serve:worker", "Run one more checking process, on PostgreSQL."),
        "completion": CommandEntry("completion:completion", "Print a script for shell completion."),
    },
}
COMMANDS = {name: entry for commands in SECTIONS.values() for name, entry in commands.items()}


class _LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        module, _, name = COMMANDS[cmd_name].path.partition(":")
        command: click.Command = getattr(import_module(f"sitesift.cli.{module}"), name)
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for title, commands in SECTIONS.items():
            with formatter.section(title):
                formatter.write_dl([(name, entry.summary) for name, entry in commands.items()])


@click.group(
    cls=_LazyGroup, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100}
)
@click.version_option(package_name="sitesift")
def sitesift() -> None:
    """Watch web pages and pull data out of them, with no selectors to write.

    \b
    Example:
      sitesift add https://example.com/kettle --field price=19.99
      sitesift check
    """


def run(arguments: list[str]) -> int:
    """Run a command line and return its exit status. An error is one line, never a traceback."""
    try:
        return sitesift.main(arguments, "sitesift", standalone_mode=False) or 0
    except click.exceptions.NoArgsIsHelpError as error:
        click.echo(error.format_message())
        return 0
    except click.UsageError as error:
        command = error.ctx.command_path if error.ctx else "sitesift"
        echo_error(f"{error.format_message()} See '{command} --help'.")
    except click.ClickException as error:
        echo_error(error.format_message())
    except SitesiftError as error:
        echo_error(str(error))
    except click.Abort:
        return EXIT_INTERRUPTED
    except OSError as error:
        echo_error(f"{error.filename}: {error.strerror}" if error.filename else str(error))
    return EXIT_ERROR


def main() -> None:
    # Reading a page makes many objects and hardly any cycles. Looking for those took a third of the time.
    gc.set_threshold(50_000)
    if isinstance(sys.stdout, TextIOWrapper):  # A page may hold characters that its encoding lacks.
        sys.stdout.reconfigure(errors="replace")
    status = run(sys.argv[1:])
    try:
        sys.stdout.flush()
    except BrokenPipeError:  # The reader has left, and Python would flush again on its way out.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    gc.freeze()  # Else Python searches all that is left for cycles on its way out, for a tenth of a second.
    sys.exit(status)
