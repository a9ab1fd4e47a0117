"""The `notify` commands."""

import click

from sitesift.cli.database import open_service
from sitesift.cli.output import echo, echo_error, echo_json, echo_note, echo_table, local_time
from sitesift.errors import DeliveryError, InputError
from sitesift.model.notices import OutboxMessage
from sitesift.render.summary import counted


@click.group()
def notify() -> None:
    """Send a test, or see and send what is undelivered.

    \b
    Example:
      sitesift notify test ntfy://my-topic
    """


@notify.command()
@click.argument("urls", metavar="[URL]...", nargs=-1)
@click.option("--watch", "reference", metavar="WATCH", help="Every target of this watch, inherited ones too.")
def test(urls: tuple[str, ...], reference: str | None) -> int:
    """Send a test message: to the URLs, to a watch's targets, or else to those of all watches.

    \b
    Example:
      sitesift notify test --watch 3
    """
    service = open_service()
    targets = list(map(service.notifications.target, urls))
    if reference:
        targets += service.notifications.targets_of(service.watches.get(reference))
    elif not urls:
        targets = service.notifications.default_targets()
    if not targets:
        raise InputError(
            "there is no target to test: give a URL, or set one with 'sitesift defaults --notify URL'"
        )
    status = 0
    for target in dict.fromkeys(targets):
        try:
            target.send_test()
        except DeliveryError as error:
            echo_error(str(error))
            status = 2
        else:
            echo(f"Sent a test to {target}")
    return status


@notify.command()
@click.option("--json", "as_json", is_flag=True, help="Print a line of JSON for each notification.")
def pending(as_json: bool) -> None:
    """List the notifications that have not been delivered yet, and why.

    `sitesift check` tries them again, unless they are held or set aside.

    \b
    Example:
      sitesift notify pending
    """
    from sitesift.service import describe_message

    messages = open_service().notifications.pending()
    if as_json:
        for message in messages:
            echo_json(describe_message(message))
    elif messages:
        rows = (
            describe_message(message)
            | {
                "target": f"{message.target_name}: {message.target} {message.recipient}".strip(),
                "why": _why(message),
            }
            for message in messages
        )
        echo_table(["id", "name", "summary", "target", "attempts", "why"], rows)
        if any(message.set_aside for message in messages):
            echo_note(
                "What is set aside waits for 'sitesift notify resend ID' or 'sitesift notify discard ID'."
            )
    else:
        echo_note("Everything has been delivered.")


def _why(message: OutboxMessage) -> str:
    if message.set_aside:
        return f"set aside: {message.error}"
    return message.error or (f"held until {local_time(message.held_until)}" if message.held_until else "new")


@notify.command()
def retry() -> None:
    """Try every pending notification now, even those held for a digest or quiet hours.

    Those that are set aside wait for `sitesift notify resend`.

    \b
    Example:
      sitesift notify retry
    """
    from sitesift.blocking import wait_for

    notifications = open_service().notifications
    delivered = wait_for(notifications.deliver(waiting_too=True, held_too=True))
    echo(f"Delivered {counted(delivered, 'notification')}")
    if failed := notifications.count_failed():
        raise DeliveryError(
            f"{counted(failed, 'notification')} could not be sent: see 'sitesift notify pending'"
        )


@notify.command()
@click.argument("ids", metavar="[ID]...", nargs=-1, type=int)
@click.option("--all", "everything", is_flag=True, help="Every notification that is set aside.")
def resend(ids: tuple[int, ...], everything: bool) -> None:
    """Send notifications that were set aside because their target kept refusing them.

    \b
    Example:
      sitesift notify resend 12
    """
    from sitesift.blocking import wait_for

    if bool(ids) == everything:
        raise InputError("give either the ids that 'sitesift notify pending' shows, or --all")
    echo(f"Delivered {counted(wait_for(open_service().notifications.resend(ids)), 'notification')}")


@notify.command()
@click.argument("ids", metavar="ID...", nargs=-1, required=True, type=int)
def discard(ids: tuple[int, ...]) -> None:
    """Give up on pending notifications. The changes stay in the history.

    \b
    Example:
      sitesift notify discard 12 13
    """
    open_service().notifications.discard(ids)
    echo(f"Discarded {counted(len(set(ids)), 'notification')}")
