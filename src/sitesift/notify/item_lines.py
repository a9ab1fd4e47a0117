"""The lines of a message that tell of a list's items."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from sitesift.diffing.records import row_text, value_text
from sitesift.diffing.words import word_spans
from sitesift.document.links import absolute_url
from sitesift.document.urls import without_tracking
from sitesift.model.changes import Op, Record
from sitesift.model.items import ItemChanges
from sitesift.model.notices import ColumnUse, Notice
from sitesift.notify.messages import Detail, Line, Role, link_to, neutralised, neutralised_spans
from sitesift.render.items import percent_step
from sitesift.render.summary import counted

_MAX_DETAILS = 8  # Of a row, besides those that changed.
_FEW_ITEMS = 3
_LONG_VALUE = 60  # Characters. Of a longer one, only the edited words are marked.


def item_lines(notice: Notice, items: ItemChanges) -> Iterator[Line]:
    is_news = any(change.op is Op.REMOVED for change in notice.changes) or not (items.added or items.changed)
    # Otherwise they rolled off to make room for new items, or would bury the changed ones.
    are_named = is_news or (not items.added and len(items.removed) <= _FEW_ITEMS)
    removed = items.removed if are_named else ()
    groups = {
        "Changed": [_row(notice, item.data, item.previous) for item in items.changed],
        "New": [_row(notice, record) for record in items.added],
        "No longer listed": [replace(_row(notice, record), weight=-1) for record in removed],
    }
    for label, rows in groups.items():
        if rows:
            yield Line.of(Role.HEADING, label)
            yield from rows
    if items.removed and not are_named:
        yield replace(Line.of(Role.ASIDE, f"{counted(len(items.removed), 'item')} left the list."), weight=-1)


def changed_detail(name: str, was: str, now: str, *, is_comparable: bool = True) -> Detail:
    if max(len(was), len(now)) > _LONG_VALUE:
        return Detail(_label(name), neutralised_spans(word_spans(was, now)))
    remark = percent_step(was, now) if is_comparable else ""
    return Detail(_label(name), (("removed", neutralised(was)), ("added", neutralised(now))), remark)


def steady_detail(name: str, value: str) -> Detail:
    return Detail(_label(name), (("kept", neutralised(value)),))


def _label(name: str) -> str:
    return neutralised(name.replace("_", " "))


def _row(notice: Notice, record: Record, previous: Record | None = None) -> Line:
    uses = {name: notice.columns.get(name, "named") for name in (*record, *(previous or ()))}
    values = {name: value_text(value) for name, value in record.items() if value and uses[name] != "passing"}
    link = next((values.pop(name) for name in values if uses[name] == "link"), "")
    title = next(
        (values[name] for name in values if uses[name] == "title"), next(iter(values.values()), link)
    )
    url = without_tracking(link if link_to(link) else absolute_url(notice.url, link) or "")
    line = Line.of(Role.ROW, title or row_text(record), url)

    details = [Detail("link", (("kept", link_to(url)),), speaks_for_itself=True)] * bool(url and not line.url)
    moved = _moved(uses, record, previous) if previous else []
    for name in moved:
        details.append(
            changed_detail(name, value_text((previous or {}).get(name)), value_text(record.get(name)))
        )
    for name in [name for name in values if name not in moved and values[name] != title][:_MAX_DETAILS]:
        details.append(steady_detail(name, values[name])._replace(speaks_for_itself=uses[name] != "named"))
    return replace(line, details=tuple(details))


def _moved(uses: Mapping[str, ColumnUse], record: Record, previous: Record) -> list[str]:
    """The columns with a new value. Those that change by themselves count only where no other has."""
    moved = [name for name in uses if (record.get(name) or None) != (previous.get(name) or None)]
    return [name for name in moved if uses[name] in ("title", "obvious", "named")] or moved
