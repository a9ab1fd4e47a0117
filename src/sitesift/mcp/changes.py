"""The tools that tell what has changed."""

from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime
from reprlib import repr as brief
from typing import Annotated, Any

from pydantic import Field

from sitesift.errors import InputError, NotFoundError
from sitesift.mcp.answers import MAX_ENTRIES, Offset, list_answer, present, text_answer, without_secrets_in
from sitesift.model.history import Event, EventType
from sitesift.model.outcomes import CheckResult
from sitesift.model.times import timestamp
from sitesift.model.url_secrets import without_secrets
from sitesift.model.watches import Watch
from sitesift.render.excerpts import plain_excerpt
from sitesift.render.items import item_lines
from sitesift.render.sections import by_section
from sitesift.rules.durations import parse_duration
from sitesift.service import Service

_MAX_PAGES_COMPARED = 20  # Of a site's. All that changed are named.
_MAX_OVERDUE_SECONDS = 600
_OVERDUE = "Checks are overdue, so changes may be missing: use check_watch, or have 'sitesift serve' started."


class ChangeTools:
    def __init__(self, service: Service) -> None:
        self._service = service

    def list_changes(
        self,
        since: Annotated[
            str | None, Field(description="An ISO 8601 time (UTC unless it says), or how long ago: 2h, 7d.")
        ] = None,
        watch: Annotated[int | None, Field(description="Only this watch, by its id.")] = None,
        tag: str | None = None,
        alerts_only: Annotated[bool, Field(description="False adds what raised no alert.")] = True,
        offset: Offset = 0,
    ) -> str:
        """What has happened to watched pages, newest first, in a line each. read_change has the whole of one.

        A watch that broke or recovered is listed too.
        """
        service, now = self._service, self._service.clock()
        filters: dict[str, Any] = {
            "since": _moment(since, now) if since else None,
            "watch_id": None if watch is None else service.watches.get(watch).id,
            "tag": tag,
            "alerts_only": alerts_only,
        }
        found = service.events.with_watches(
            service.events.search(limit=MAX_ENTRIES, offset=offset, **filters)
        )
        entries = (_described(service.events.completed(event), owner) for event, owner in found)
        note = _OVERDUE if service.watches.seconds_overdue() > _MAX_OVERDUE_SECONDS else None
        total = service.events.count(**filters)
        return list_answer("changes", entries, offset, total, {}, now=timestamp(now), note=note)

    def read_change(self, change: Annotated[int, Field(description="Its id.")], offset: Offset = 0) -> str:
        """All of one change, the most important first. Words are marked [-removed-] or {+added+}."""
        event = self._service.events.completed(self._service.events.get(change))
        watch, note, lines = self._service.watches.get(event.watch_id), None, list(_value_lines(event))
        try:
            if event.pages:
                lines += self._site_lines(event, watch)
            elif event.type is EventType.CHANGED and not lines:
                lines += self._text_lines(watch, event.old_version_id, event.new_version_id)
        except NotFoundError:
            note = "Its versions are not all kept, so some of its text is missing."
        text = without_secrets_in("\n".join(lines), watch.url)
        return text_answer("diff", text, offset, _described(event, watch), note=note)

    def _site_lines(self, event: Event, watch: Watch) -> Iterator[str]:
        for url in event.pages.get("changed", [])[:_MAX_PAGES_COMPARED]:
            versions = self._service.history.versions(watch, page_url=url)
            new, old, *_ = [*(each.id for each in versions if each.fetched_at <= event.at), None, None]
            yield f"# {url}"
            yield from self._text_lines(watch, old, new)

    def _text_lines(self, watch: Watch, old_id: int | None, new_id: int | None) -> Iterator[str]:
        if not (old_id and new_id):
            raise NotFoundError
        history = self._service.history
        diff, *_ = history.compare(watch, *history.pair(watch, old_id, new_id))
        wanted = [change for change in diff.changes if change.kind in watch.options.kinds]
        for section in by_section(wanted or diff.changes):
            place = " (outside the main content)" if section.in_frame else ""
            yield f"@ {section.title or 'no heading'}{place}"
            yield from (f"{change.op}: {plain_excerpt(change)}" for change in section.changes)


def findings_of(change: Event | CheckResult) -> dict[str, Any]:
    """What the language model and the screenshot found, which may be why it did or did not alert."""
    llm, visual = change.llm, change.visual
    return present({"llm": llm and present(llm.to_json()), "visual": visual and visual.to_json()})


def _value_lines(event: Event) -> Iterator[str]:
    """What an event holds by itself: its fields, its items, or its site's pages."""
    for name, value in event.fields.items():
        if event.previous_fields and value != event.previous_fields.get(name):
            yield f"changed: {name} [-{event.previous_fields.get(name) or ''}-]{{+{value or ''}+}}"
    if event.items:
        yield from (f"{op}: {line} {link}".strip() for op, line, link in item_lines(event.items))
    yield from (f"{op}: {url}" for op, urls in event.pages.items() for url in urls)


def _described(event: Event, watch: Watch) -> dict[str, Any]:
    entry = {
        "id": event.id,
        "at": timestamp(event.at),
        "type": event.type.value,
        "alert": event.alert,
        "watch": watch.id,
        "name": watch.shown_name,
        "url": without_secrets(watch.url),
        "summary": event.summary,
        **findings_of(event),
    }
    return present(without_secrets_in(entry, watch.url))


def _moment(typed: str, now: datetime) -> datetime:
    with suppress(ValueError, OverflowError):
        moment = datetime.fromisoformat(typed.strip())
        return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)
    try:
        return now - parse_duration(typed.strip().removesuffix(" ago"))
    except InputError:
        raise InputError(
            f"{brief(typed)} is no time: give one such as {timestamp(now)}, or up to a year ago, as in 7d"
        ) from None
