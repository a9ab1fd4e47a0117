"""The commands that look after the database: backup, restore, prune, copy-db and doctor."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from sitesift.cli.database import open_service
from sitesift.cli.output import echo, echo_error, echo_json, echo_note, progress_bar
from sitesift.errors import InputError
from sitesift.render.summary import counted
from sitesift.settings import Settings

if TYPE_CHECKING:
    from sitesift.service import Maintenance, Retention


@click.command()
@click.argument("file", type=click.Path(path_type=Path), default=".")
@click.option("--force", is_flag=True, help="Replace FILE if it exists.")
def backup(file: Path, force: bool) -> int:
    """Copy everything into one file, even while the server runs, and print its name.

    A folder, which by default is this one, gets a file named after the time. The backup holds your
    passwords and cookies, so only you can read it. The exit is 1 if it turns out to hold damage.

    \b
    Example:
      sitesift backup monday.db
    """
    maintenance = open_service().maintenance
    with progress_bar("Backing up") as advance:
        path, report = maintenance.backup(file, overwrite=force, progress=advance)
    echo(str(path))
    if report.problems:
        echo_error(f"the backup is too damaged to restore: {report.problems[0]}; run 'sitesift doctor'")
        return 1
    watches, versions = counted(report.watches, "watch", "watches"), counted(report.versions, "version")
    echo_note(f"Backed up and verified {watches} and {versions}.")
    return 0


@click.command()
@click.argument("file", type=click.Path(path_type=Path))
def restore(file: Path) -> None:
    """Verify a backup, then put it in the database's place. What was there is kept in a file.

    Stop the server and any workers first.

    \b
    Example:
      sitesift restore monday.db
    """
    from sitesift import service

    with progress_bar("Restoring") as advance:
        kept = service.restore(file, Settings.from_environment().db, advance)
    echo(f"Restored {file}." + (f" What it replaced is kept in {kept}" if kept else ""))


@click.command()
@click.option("--keep-days", type=int, metavar="N", help="Keep the versions of the last N days.")
@click.option("--keep-versions", type=int, metavar="N", help="Keep the newest N versions of each page.")
@click.option("--save", is_flag=True, help="Also prune so from now on, as checks run.")
@click.option("--forget", is_flag=True, help="Forget the saved policy, and drop nothing.")
@click.option("--dry-run", is_flag=True, help="Only say how many versions would go.")
def prune(keep_days: int | None, keep_versions: int | None, save: bool, forget: bool, dry_run: bool) -> int:
    """Drop old versions. With no numbers given, those of the saved policy apply.

    Given both numbers, a version stays if either keeps it. Pinned versions and those that a watch
    compares with always stay, as do the words of every change.

    \b
    Example:
      sitesift prune --keep-days 90 --keep-versions 10 --save
    """
    from sitesift.service import Retention

    given = Retention.of(keep_days, keep_versions)
    if forget and (given or save or dry_run):
        raise click.UsageError("--forget takes no other option.", click.get_current_context())
    maintenance = open_service().maintenance
    if forget:
        maintenance.set_retention(None)
        echo("Every version is kept from now on.")
        return 0
    retention = given or maintenance.retention()
    if retention is None:
        raise InputError("no policy is saved: say what to keep with --keep-days or --keep-versions")
    if given and not dry_run:  # Said and not asked: a script that runs at a terminal must not wait.
        echo_note(f"This will drop {counted(maintenance.versions_to_drop(given), 'version')} for good.")
    if save and not dry_run:
        maintenance.set_retention(retention)
        echo_note("The policy is saved, and applies as checks run.")
    return _prune(maintenance, retention, dry_run)


@click.command("copy-db")
@click.argument("target")
def copy_db(target: str) -> None:
    """Copy the whole database into an empty one, given as a URL or a file. The original stays as it is.

    Stop the server first: what it writes during the copy is left behind.

    \b
    Example:
      sitesift copy-db postgresql://sitesift@db.example.com/sitesift
    """
    if not target.strip():
        raise InputError("the target is blank: give a database's URL, or a file")
    maintenance = open_service().maintenance
    with progress_bar("Copying") as advance:
        location = maintenance.copy_to(target, advance)
    echo(f"Copied everything to {location}. Set SITESIFT_DB to use it.")


def _prune(maintenance: "Maintenance", retention: "Retention", dry_run: bool) -> int:
    with progress_bar("Pruning") as advance:
        pruned = maintenance.prune(retention, dry_run=dry_run, progress=advance)
    dropped = counted(pruned.versions, "version")
    echo(f"{'Would drop' if dry_run else 'Dropped'} {dropped}, keeping {retention}.")
    for watch_id in pruned.damaged_watches:
        echo_error(
            f"watch {watch_id} was left as it is, as a version of it is damaged: run 'sitesift doctor'"
        )
    return 1 if pruned.damaged_watches else 0


@click.command()
@click.option("--json", "as_json", is_flag=True, help="Print a line of JSON for each finding.")
def doctor(as_json: bool) -> int:
    """Check the settings, the database, every stored version's checksum, the plug-ins and the browser.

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
            echo(f"{diagnostic.status:8}{diagnostic.subject:16}{diagnostic.detail}")
    return int(any(diagnostic.status == "problem" for diagnostic in diagnostics))
