"""Decide what a language model is to read of a change alert. No I/O."""

from collections.abc import Iterator, Sequence

from sitesift.check.inputs import CheckInput
from sitesift.model.changes import MAY_HAVE_CHANGED, Change, Kind, Op, Record
from sitesift.model.history import Event
from sitesift.model.options import WatchOptions
from sitesift.model.reviews import ReviewRequest
from sitesift.render.fields import field_movements
from sitesift.rules.conditions import field_key
from sitesift.rules.parser import rule_of


def review_request(
    url: str, options: WatchOptions, event: Event, news: Sequence[Change], since_alert: Sequence[Change]
) -> ReviewRequest | None:
    """None unless the change alerts, and its watch asks for a review.

    `since_alert` is what the watch's rule has added up. The rule counts anew from this change even if it is
    set aside, so the model must have seen all of that.
    """
    if not (event.alert and options.uses_llm):
        return None
    changes = [*_field_steps(event.previous_fields, event.fields), *news]
    shown = {(change.old, change.new) for change in changes}
    changes += [change for change in since_alert if options.about and (change.old, change.new) not in shown]
    return ReviewRequest(
        watch_id=event.watch_id,
        at=event.at,
        url=url,
        about=options.about,
        summarize=options.summarize,
        changes=tuple(changes),
        is_whole=_is_all_in(news, event),
    )


def field_steps_since_alert(check: CheckInput) -> list[Change]:
    """How the fields that the watch's rule names had moved before this check, with no alert."""
    rule, state = rule_of(check.options.when), check.state
    named = set(map(field_key, rule.fields if rule else ()))
    fields = {name: value for name, value in state.fields.items() if field_key(name) in named}
    return list(_field_steps(state.alerted_fields, fields))


def _field_steps(old: Record, new: Record) -> Iterator[Change]:
    """The fields that moved, as changes of text. A note tells of one that is gone, and is never set aside."""
    for name, was, now, _ in field_movements(old, new):
        if new[name] is not None:
            yield Change(Op.CHANGED, Kind.CONTENT, was, now, heading=name)


def _is_all_in(news: Sequence[Change], event: Event) -> bool:
    """False if the alert is also about a screenshot, a damaged baseline, or a site's page with no quote."""
    if event.visual or any((change.new or "").startswith(MAY_HAVE_CHANGED) for change in news):
        return False
    quoted = {change.heading for change in news}  # A site's changes have the URL of their page there.
    return all(quoted.issuperset(urls) for urls in event.pages.values())
