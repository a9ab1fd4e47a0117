"""The inbox as an Atom feed (RFC 4287): of everything, of a tag, or of a watch."""

import re
from collections.abc import Iterator
from uuid import NAMESPACE_URL, uuid5
from xml.etree.ElementTree import Element, SubElement, tostring

from fastapi import APIRouter, Request, Response

from sitesift.model.history import Event
from sitesift.model.times import timestamp
from sitesift.model.watches import Watch
from sitesift.render.fields import displayed_fields
from sitesift.tables.cells import as_text
from sitesift.web.context import WebService, full_link
from sitesift.web.formatting import event_path

router = APIRouter()

MAX_ENTRIES = 100
_MAX_PAGES_NAMED = 20
# XML 1.0 cannot spell these, not even as references.
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


@router.get("/feeds/changes.atom")
def changes(
    request: Request, service: WebService, tag: str | None = None, watch: int | None = None
) -> Response:
    subject = tag if watch is None else service.watches.get(watch).name
    events = service.events.search(watch_id=watch, tag=tag or None, alerts_only=True, limit=MAX_ENTRIES)

    feed = Element("feed", xmlns="http://www.w3.org/2005/Atom")
    _write(
        feed,
        id=full_link(request, "/feeds/changes.atom", tag=tag, watch=watch),
        title=f"sitesift: {subject or 'all changes'}",
        updated=timestamp(events[0].at if events else service.clock()),
    )
    _write(SubElement(feed, "author"), name="sitesift")
    SubElement(feed, "link", href=full_link(request, "/" if watch is None else f"/watches/{watch}"))
    feed.extend(_entry(request, *item) for item in service.events.with_watches(events))
    xml = _NOT_XML.sub("\ufffd", tostring(feed, encoding="unicode"))
    return Response(f'<?xml version="1.0" encoding="utf-8"?>\n{xml}', media_type="application/atom+xml")


def _entry(request: Request, event: Event, watch: Watch) -> Element:
    """An event as an Atom entry. It is all plain text, so a feed reader shows no markup from the page."""
    entry = Element("entry")
    _write(
        entry,
        # The same wherever the app is reached, so that a move shows no entry twice.
        id=uuid5(NAMESPACE_URL, f"sitesift:{event.id}:{event.at.timestamp()}").urn,
        title=f"{watch.name}: {event.summary}",
        updated=timestamp(event.at),
        content="\n".join(_lines(watch, event)),
    )
    SubElement(entry, "link", href=full_link(request, event_path(event)))
    SubElement(entry, "link", rel="related", href=watch.url)
    for tag in watch.options.tags:
        SubElement(entry, "category", term=tag)
    return entry


def _lines(watch: Watch, event: Event) -> Iterator[str]:
    yield event.summary
    yield from (
        f"{name}: {as_text(value)}" for name, value in displayed_fields(event.fields).items() if value
    )
    yield from (f"{what}: {url}" for what, urls in event.pages.items() for url in urls[:_MAX_PAGES_NAMED])
    yield watch.url


def _write(parent: Element, **texts: str) -> None:
    for name, text in texts.items():
        SubElement(parent, name).text = text
