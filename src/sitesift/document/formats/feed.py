"""RSS and Atom, by item."""

import re
from collections.abc import Iterator
from functools import partial

from lxml import etree
from turbohtml import escape, unescape

from sitesift.document.formats import html, xml
from sitesift.document.html.vocabulary import names_in
from sitesift.document.parsed import MalformedError, ParsedPage
from sitesift.document.segments import Block, Segments, Tag
from sitesift.document.text import normalise
from sitesift.document.urls import file_address, link_target
from sitesift.model.options import Scope
from sitesift.model.pages import Page

BODIES = ("description", "subtitle", "summary", "content", "encoded")
# Many feeds renew these at every build, or whenever somebody comments.
_IDLE = names_in(
    "pubDate updated published date modified guid id comments commentRss total statistics starRating"
)
_SLIP = re.compile(r"<!\[CDATA\[.*?(?:]]>|\Z)|(&#?\w+;|&)", re.DOTALL)
_CONTROLS = re.compile(r"[\0-\x08\x0b\x0c\x0e-\x1f]")


def read(source: ParsedPage, scope: Scope) -> Segments:
    root = parse(source)
    channel = next(root.iterchildren("channel"), root)
    title = title_of(channel) or None
    if scope.selects:
        segments = xml.read_parts(root, scope)
        segments.title = title
        return segments
    xml.drop(root, scope.ignore)
    blocks: list[Block] = []
    links: list[str] = []
    for entry in (channel, *root.iter("item", "entry")):
        name = title_of(entry)
        place = Block("", None, item=entry is not channel, start=len(links), end=len(links))
        blocks += [place._replace(text=name)] if name else []
        place = place._replace(heading=name or None, record_key=name or None)
        links.append(f'<link href="{link_target(link_of(entry))}">')
        blocks += [place._replace(text=text) for text in dict.fromkeys(_texts(entry, source.page, links))]
    return Segments(blocks, links, title, parse_tag=partial(Tag, "link"))


def parse(source: ParsedPage) -> xml.Element:
    try:
        return xml.parse(source)
    except MalformedError:
        return xml.parse(source, _mended)


def _mended(markup: str) -> str:
    """Feed readers pass over a bare `&`, HTML's entities and control characters, so many feeds have them."""
    markup = _CONTROLS.sub(" ", markup)
    return _SLIP.sub(lambda slip: escape(unescape(slip[1])) if slip[1] else slip[0], markup)


def title_of(entry: xml.Element) -> str:
    title = entry.find("title")
    return "" if title is None else normalise(unescape(xml.text_of(title)))


def link_of(entry: xml.Element) -> str:
    links = (link for link in entry.iterchildren("link") if link.get("rel", "alternate") == "alternate")
    return next((link.get("href") or xml.text_of(link) for link in links), "")


def _texts(entry: xml.Element, page: Page, links: list[str]) -> list[str]:
    """The links in its bodies are added to `links`."""
    texts = []
    is_item = entry.tag in ("item", "entry")
    for child in sorted(
        _details(entry) if is_item else entry.iterchildren(*BODIES), key=lambda child: str(child.tag)
    ):
        if address := child.get("url"):
            texts.append(normalise(f"[media] {file_address(address)}"))
        elif child.tag in BODIES:
            body = body_of(child, page)
            texts += [block.text for block in body.blocks]
            links += [tag.structure for tag in map(body.parse_tag, body.tag_sources) if tag.name == "a"]
        elif text := xml.text_of(child) or normalise(child.get("term", "")):
            texts.append(f"{child.tag!s}: {text}")
    if not texts and not title_of(entry):
        texts += filter(None, [link_target(link_of(entry))])
    return texts


def _details(entry: xml.Element) -> Iterator[xml.Element]:
    for child in entry.iterchildren(etree.Element):
        if child.tag in _IDLE or child.tag in ("title", "link"):
            continue
        if len(child) and child.tag not in BODIES and not child.get("url"):
            yield from _details(child)
        else:
            yield child


def body_of(body: xml.Element, page: Page) -> Segments:
    markup = etree.tostring(body, encoding="unicode", with_tail=False) if len(body) else body.text or ""
    if body.get("type") == "text" or not ("<" in markup or "&" in markup):
        return Segments([Block(text)] if (text := xml.text_of(body)) else [])
    return html.read(ParsedPage(Page.of_markup(markup, page.address)), Scope())
