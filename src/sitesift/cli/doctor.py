"""The `doctor` command."""

import click

from sitesift.cli.output import say, say_json
from sitesift.cli.progress import progress_bar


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
        symptoms = list(diagnose(advance))
    for symptom in symptoms:
        if as_json:
            say_json(symptom._asdict())
        else:
            say(f"{symptom.status:8}{symptom.subject:14}{symptom.detail}")
    return int(any(symptom.status == "problem" for symptom in symptoms))
