"""The `doctor` command."""

import click

from sitesift.cli.output import echo, echo_json, progress_bar


@click.command()
@click.option("--json", "as_json", is_flag=True, help="Print a line of JSON for each finding.")
def doctor(as_json: bool) -> int:
    """Check the settings, the database, every stored version's checksum, and the browser.

    The exit status is 1 if there is a problem.

    \b
    Example:
      sitesift doctor
    """
    from sitesift.service import diagnose

    with progress_bar("Verifying") as advance:
        diagnostics = list(diagnose(advance))
    for diagnostic in diagnostics:
        if as_json:
            echo_json(diagnostic._asdict())
        else:
            echo(f"{diagnostic.status:8}{diagnostic.subject:14}{diagnostic.detail}")
    return int(any(diagnostic.status == "problem" for diagnostic in diagnostics))
