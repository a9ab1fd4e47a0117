"""The `check` command."""

import sys
from collections import Counter
from typing import TYPE_CHECKING

import click

from sitesift.cli.changes import echo_changes, echo_signed
from sitesift.cli.database import open_service, selected_watches
from sitesift.cli.output import echo, echo_json, echo_note, local_time, progress_bar
from sitesift.model.items import ItemChanges
from sitesift.model.outcomes import CheckResult
from sitesift.render.items import first_item_lines
from sitesift.render.names import name_with_site
from sitesift.render.reviews import review_lines
from sitesift.render.summary import counted

if TYPE_CHECKING:
    from sitesift.service import Service

_MAX_CHANGES_SHOWN = 10


@click.command()
@click.argument("references", metavar="[WATCH]...", nargs=-1)
@click.option("--all", "everything", is_flag=True, help="Every watch that is not paused, due or not.")
@click.option("--tag", help="Every watch with this tag that is not paused.")
@click.option("--json", "as_json", is_flag=True, help="Print a line of JSON for each watch.")
def check(references: tuple[str, ...], everything: bool, tag: str | None, as_json: bool) -> None:
    """Check the due (or named, or all) watches once, and try every pending notification.

    The exit status is 0 if it ran, whatever it found. Run it from cron, or let `sitesift serve` do it.

    \b
    Example:
      sitesift check --all
    """
    service = open_service()
    tagged = [watch for watch in selected_watches(service, (), tag) if not watch.paused] if tag else []
    named = [*references, *(str(watch.id) for watch in tagged)]
    due = service.to_check(named, everything=everything) if named or not tag else []
    statuses: Counter[str] = Counter()
    # On a terminal the results themselves show the progress.
    with progress_bar("Checking", hidden=sys.stdout.isatty()) as advance:
        for result in service.check(due, parallel=True, details=as_json):
            statuses[result.status] += 1
            if as_json:
                echo_json(result.to_json())
            else:
                echo_result(result)
            advance(statuses.total(), len(due))
    if not due:
        echo_note(f"Every watch with the tag {tag} is paused." if tag else _why_nothing(service))
    elif len(due) > 1 and not as_json:
        counts = ", ".join(f"{count:,} {status}" for status, count in statuses.items())
        echo_note(f"Checked {statuses.total():,} watches: {counts}")
    if failing := service.notifications.count_failed():
        undelivered = counted(failing, "notification")
        echo_note(f"{undelivered} could not be sent and will be tried again: see 'sitesift notify pending'")
    if refused := service.notifications.count(set_aside=True):
        echo_note(f"{counted(refused, 'notification')} refused and set aside: see 'sitesift notify pending'")


def echo_result(result: CheckResult) -> None:
    label = "ALERT" if result.alert else result.status
    name = name_with_site(result.name, result.url)
    detail = result.error or "; ".join(filter(None, (result.summary, result.warning)))
    echo(f"{label:9} {result.id:>3}  {name}{': ' if detail else ''}{detail}")
    for line in review_lines(result.llm):
        echo(f"  {line}")
    if result.alert and result.items:
        _echo_items(result.id, result.items)
    elif result.alert and not result.fields:
        content = [change for change in result.changes if change.kind == result.kinds[0]]
        main = [change for change in content if not change.in_frame] or content
        if len(content) > 1 and (
            more := len(content) - len(main) + echo_changes(main, limit=_MAX_CHANGES_SHOWN)
        ):
            echo(f"… and {more:,} more: see 'sitesift compare {result.id}'")


def _echo_items(watch_id: int, items: ItemChanges) -> None:
    lines, more = first_item_lines(items, _MAX_CHANGES_SHOWN)
    for op, text, link in lines:
        echo_signed(op, "  ".join(filter(None, (text, link))))
    if more:
        echo(f"… and {more:,} more: see 'sitesift rows {watch_id} --history'")


def _why_nothing(service: "Service") -> str:
    if next_due := service.watches.next_due():
        return f"Nothing is due until {local_time(next_due)}. To check now, add --all."
    if service.watches.count():
        return "Every watch is paused or has no schedule: name one to check it, or see 'sitesift resume'."
    return "There are no watches yet: start with 'sitesift add URL'."
