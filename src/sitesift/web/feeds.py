"""Atom feeds (RFC 4287): of the inbox, and of a watch's items.

They are all plain text, so a feed reader shows no markup from a page.
"""

import re
from collections.abc import Iterable, Iterator
from datetime import datetime
from uuid import NAMESPACE_URL, uuid5
from xml.etree.ElementTree import Element, SubElement, tostring

from fastapi import APIRouter, Request, Response

from sitesift.model.history import Event
from sitesift.model.items import Row
from sitesift.model.times import timestamp
from sitesift.model.url_secrets import without_secrets, without_secrets_of
from sitesift.model.urls import without_credentials
from sitesift.model.watches import Watch
from sitesift.render.fields import displayed_fields
from sitesift.render.items import first_item_lines
from sitesift.render.names import name_with_site
from sitesift.render.reviews import labelled_summary
from sitesift.service import RowTable
from sitesift.tables.cells import as_text
from sitesift.web.context import WebService, full_link
from sitesift.web.formatting import event_path

router = APIRouter()

MAX_ENTRIES = 100
MAX_ITEMS = 500  # One check of a catalogue may bring many.
_MAX_NAMED = 20  # Of the pages or items of one alert.
# XML 1.0 cannot spell these, not even as references.
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


@router.get("/feeds/changes.atom")
def changes(
    request: Request, service: WebService, tag: str | None = None, watch: int | None = None
) -> Response:
    subject = tag if watch is None else service.watches.get(watch).shown_name
    events = service.events.search(watch_id=watch, tag=tag or None, alerts_only=True, limit=MAX_ENTRIES)
    return _feed(
        (
            _redacted(_entry(request, event, owner), owner)
            for event, owner in service.reviews.settled(service.events.with_watches(events))
        ),
        feed_id=full_link(request, "/feeds/changes.atom", tag=tag, watch=watch),
        title=f"sitesift: {subject or 'all changes'}",
        link=full_link(request, "/" if watch is None else f"/watches/{watch}"),
        updated=events[0].at if events else service.clock(),
    )


@router.get("/feeds/items.atom")
def items(request: Request, service: WebService, watch: int) -> Response:
    followed = service.watches.get(watch)
    table = service.rows.latest_items(followed, MAX_ITEMS)
    return _feed(
        (_redacted(_item_entry(followed, table, row), followed) for _, row in table.rows),
        feed_id=full_link(request, "/feeds/items.atom", watch=watch),
        title=name_with_site(followed.shown_name, followed.url),
        link=without_secrets(followed.url),
        updated=max((row.at for _, row in table.rows), default=followed.created_at),
    )


def _feed(entries: Iterable[Element], *, feed_id: str, title: str, link: str, updated: datetime) -> Response:
    feed = Element("feed", xmlns="http://www.w3.org/2005/Atom")
    _write(feed, id=feed_id, title=title, updated=timestamp(updated))
    _write(SubElement(feed, "author"), name="sitesift")
    SubElement(feed, "link", href=link)
    feed.extend(entries)
    xml = _NOT_XML.sub("\ufffd", tostring(feed, encoding="unicode"))
    return Response(f'<?xml version="1.0" encoding="utf-8"?>\n{xml}', media_type="application/atom+xml")


def _item_entry(watch: Watch, table: RowTable, row: Row) -> Element:
    entry, title, link = Element("entry"), table.columns.name_of(row.data), table.link_of(row)
    values = {name: as_text(value) for name in table.fields if (value := row.data.get(name))}
    _write(
        entry,
        id=uuid5(NAMESPACE_URL, ascii(("sitesift", watch.id, watch.created_at.timestamp(), row.key))).urn,
        title=title,
        published=timestamp(row.first_seen_at),
        updated=timestamp(row.at),
        content="\n".join(f"{name}: {text}" for name, text in values.items() if text not in (title, link)),
    )
    SubElement(entry, "link", href=without_credentials(link or watch.url))
    return entry


def _entry(request: Request, event: Event, watch: Watch) -> Element:
    entry = Element("entry")
    _write(
        entry,
        # The same wherever the app is reached, so that a move shows no entry twice.
        id=uuid5(NAMESPACE_URL, f"sitesift:{event.id}:{event.at.timestamp()}").urn,
        title=f"{name_with_site(watch.shown_name, watch.url)}: {without_secrets(event.summary)}",
        updated=timestamp(event.at),
        content="\n".join(_lines(watch, event)),
    )
    SubElement(entry, "link", href=full_link(request, event_path(event)))
    SubElement(entry, "link", rel="related", href=watch.url)
    for tag in watch.options.tags:
        SubElement(entry, "category", term=tag)
    return entry


def _lines(watch: Watch, event: Event) -> Iterator[str]:
    if opening := labelled_summary(event.llm):
        yield opening
    yield without_secrets(event.summary)
    yield from (
        f"{name}: {as_text(value)}" for name, value in displayed_fields(event.fields).items() if value
    )
    if event.items:
        lines, more = first_item_lines(event.items, _MAX_NAMED)
        yield from (f"{op}: {text} {link}".rstrip() for op, text, link in lines)
        yield from [f"… and {more:,} more"] if more else []
    yield from (f"{what}: {url}" for what, urls in event.pages.items() for url in urls[:_MAX_NAMED])
    yield watch.url


def _redacted(entry: Element, watch: Watch) -> Element:
    """A feed's reader may be someone else's service. Items' links often repeat the watch's token."""
    for element in entry:
        if element.text and element.tag in ("title", "content"):
            element.text = without_secrets_of(element.text, watch.url)
        if href := element.get("href"):
            element.set("href", without_secrets_of(href, watch.url))
    return entry


def _write(parent: Element, **texts: str) -> None:
    for name, text in texts.items():
        SubElement(parent, name).text = text
