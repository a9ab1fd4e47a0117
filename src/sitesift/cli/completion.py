"""The `completion` command."""

import click
from click.shell_completion import get_completion_class

from sitesift.cli.output import echo


@click.command()
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish"]))
@click.pass_context
def completion(context: click.Context, shell: str) -> None:
    """Print the script that completes sitesift's commands and flags in a shell.

    \b
    Example, for ~/.bashrc:
      eval "$(sitesift completion bash)"
    """
    completer = get_completion_class(shell)
    assert completer
    echo(completer(context.find_root().command, {}, "sitesift", "_SITESIFT_COMPLETE").source())
