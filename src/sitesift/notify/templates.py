"""Render users' message templates. The first line that a template writes is the title."""

import json
import logging
import subprocess
import sys
from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from sitesift.document.text import shorten
from sitesift.errors import InputError
from sitesift.model.changes import Change, Kind, Op
from sitesift.model.history import EventType
from sitesift.model.items import ItemChanges
from sitesift.model.notices import Notice
from sitesift.notify.composing import message_of
from sitesift.notify.cutting import cut
from sitesift.notify.markups import PlainText
from sitesift.notify.messages import (
    WEB_ADDRESS,
    Line,
    Message,
    Role,
    link_to,
    neutralised,
    neutralised_spans,
    unlinked,
)

MAX_TEMPLATE_CHARACTERS = 10_000
RENDER_SECONDS = 10
_MAX_DETAILS_CHARACTERS = 20_000  # Well within what a template may write.

_log = logging.getLogger(__name__)


def check_template(text: str) -> None:
    if len(text) > MAX_TEMPLATE_CHARACTERS:
        raise InputError(f"a template has {len(text):,} characters: the limit is {MAX_TEMPLATE_CHARACTERS:,}")
    sample = Notice(
        type=EventType.CHANGED,
        watch_id=1,
        name="Steel kettle",
        url="https://example.com/kettle",
        at=datetime(2026, 3, 9, 14, 5, tzinfo=UTC),
        summary="19.99 → 17.49",
        changes=(Change(Op.CHANGED, Kind.CONTENT, "19.99", "17.49"),),
    )
    if error := _rendered([(text, _values(sample, ""))])[0].get("error"):
        raise InputError(f"the template cannot be used: {shorten(neutralised(error), 300)}")


def messages_for(notices: Sequence[Notice], app_url: str = "") -> list[Message]:
    """A message for each notice: by its template if it has one that works, and else the usual one."""
    messages = [message_of(notice, app_url) for notice in notices]
    jobs = {
        index: (notice.template, _values(notice, app_url))
        for index, notice in enumerate(notices)
        if notice.template and notice.type is EventType.CHANGED
    }
    for index, result in zip(jobs, _rendered(list(jobs.values())) if jobs else [], strict=True):
        if text := result.get("text", "").encode(errors="replace").decode().strip():
            title, *written = text.splitlines()
            lines = (
                *(Line(Role.VERBATIM, (("kept", line),)) for line in written),
                *(Line.of(Role.TEXT, note) for note in notices[index].notes),
            )
            messages[index] = replace(messages[index], title=title, lines=lines, left_out=0)
        else:
            _log.warning(
                "the template of watch %d failed, so the plain message is sent", notices[index].watch_id
            )
    return messages


def _values(notice: Notice, app_url: str) -> dict[str, Any]:
    usual, data = message_of(replace(notice, notes=()), app_url), notice.to_json()
    names = ("name", "at", "summary", "fields", "previous_fields", "changes", "pages", "items", "tags")
    data["name"] = usual.url if notice.name == notice.url else notice.name
    data["items"] = (notice.items or ItemChanges()).to_json()
    values: dict[str, Any] = {name: _neutralised_values(data[name]) for name in names}
    for change, shown in zip(notice.changes, values["changes"], strict=True):
        shown["words"] = change.words and neutralised_spans(change.words)  # With the spaces between them.
        shown["url"] = link_to(change.url or "") or None
    details = _details(cut(usual, lambda shorter: len(_details(shorter)) <= _MAX_DETAILS_CHARACTERS))
    return values | {
        "id": notice.watch_id,
        "url": usual.url,
        "link": usual.link,
        "app_url": app_url,
        "title": usual.title,
        "details": details,
        "llm_summary": neutralised(unlinked(notice.llm.summary or "")) if notice.llm else "",
    }


def _details(message: Message) -> str:
    return "\n".join(PlainText().details(message))


def _neutralised_values(value: object) -> object:
    """What came from a page is made harmless here, so that a mention in the template itself still works."""
    if isinstance(value, dict):
        return {neutralised(name): _neutralised_values(item) for name, item in value.items()}
    if isinstance(value, list | tuple):
        return list(map(_neutralised_values, value))
    if not isinstance(value, str):
        return value
    # A zero-width space would break an address such as https://example.com/@123.
    return link_to(value) if WEB_ADDRESS.fullmatch(value) and "@" in value else neutralised(value)


def _rendered(jobs: Sequence[tuple[str, dict[str, Any]]]) -> list[dict[str, str]]:
    command = [sys.executable, "-P", str(Path(__file__).with_name("sandbox.py"))]
    try:
        done = subprocess.run(
            command, input=json.dumps(jobs).encode(), capture_output=True, timeout=RENDER_SECONDS, check=True
        )
    except subprocess.SubprocessError as error:
        # Its limit on CPU time ends it by a signal, and so with no status of its own.
        crashed = isinstance(error, subprocess.CalledProcessError) and error.returncode > 0
        return [{"error": "Python failed to run it" if crashed else "it takes too long"}] * len(jobs)
    except OSError as error:
        return [{"error": f"Python could not be started for it ({error.strerror})"}] * len(jobs)
    results: list[dict[str, str]] = json.loads(done.stdout)
    return results
