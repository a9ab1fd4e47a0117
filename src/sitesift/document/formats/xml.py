"""XML, by element: a block for each text or set of attributes, named by its path."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from typing import Any, TypeAlias

from lxml import etree
from turbohtml.convert import css_to_xpath

from sitesift.document.formats.json import NAMING_KEYS
from sitesift.document.limits import MAX_DATA_DEPTH, too_deep
from sitesift.document.parsed import MalformedError, ParsedPage
from sitesift.document.segments import Block, Segments, with_record_digest
from sitesift.document.selectors import bad_selector, is_json_path, is_xpath, without_prefixes
from sitesift.document.text import normalise
from sitesift.model.options import Scope

Element: TypeAlias = etree._Element
_DECLARATION = re.compile(r"\s*<\?xml\s[^>]*>")
_NAMES = (*NAMING_KEYS, "loc", "guid")
_DROPPED = "sitesift-dropped"


def read(source: ParsedPage, scope: Scope) -> Segments:
    return read_parts(parse(source), scope)


def parse(source: ParsedPage, mend: Callable[[str], str] = str) -> Element:
    """The root, with namespaces dropped from all names: their prefixes are a matter of spelling."""
    # Only entities that the document defines are resolved, and libxml2 bounds how far they may expand.
    parser = etree.XMLParser(
        resolve_entities="internal", no_network=True, remove_comments=True, remove_pis=True, encoding="utf-8"
    )
    try:
        root = etree.fromstring(mend(_DECLARATION.sub("", source.text, 1)).encode(errors="replace"), parser)
    except etree.XMLSyntaxError as error:
        if "Excessive depth" in str(error):
            raise too_deep(source.page, MAX_DATA_DEPTH) from None
        raise MalformedError from error
    if root.xpath(f"boolean({'/*' * (MAX_DATA_DEPTH + 1)})"):
        raise too_deep(source.page, MAX_DATA_DEPTH)
    for element in root.iter(etree.Element):
        element.tag = str(element.tag).rpartition("}")[2]
        for name in [str(name) for name in element.attrib if "}" in str(name)]:
            element.set(name.rpartition("}")[2], element.attrib.pop(name))
    return root


def read_parts(root: Element, scope: Scope) -> Segments:
    selected = _select(root, scope.select) if scope.selects else [root]
    drop(root, scope.ignore)
    blocks = []
    for part in selected:
        if not isinstance(part, Element):
            blocks += [Block(text)] if (text := normalise(str(part))) else []
        else:
            blocks += _blocks(part, Block("", field_key=str(part.tag)))
    return Segments(blocks, matched=bool(selected))


def drop(root: Element, selectors: Iterable[str]) -> None:
    for part in _select(root, selectors):
        if isinstance(part, Element):
            part.clear(keep_tail=True)
            part.tag = _DROPPED
        elif getattr(part, "is_attribute", False):
            part.getparent().attrib.pop(part.attrname, None)
        elif getattr(part, "is_text", False):
            part.getparent().text = None


def text_of(element: Element) -> str:
    return normalise("".join(map(str, element.itertext())))


def _select(root: Element, selectors: Iterable[str]) -> list[Any]:
    found: list[Any] = []
    for selector in (selector.strip() for selector in selectors if not is_json_path(selector)):
        try:
            path = without_prefixes(selector) if is_xpath(selector) else css_to_xpath(selector)
            result = root.xpath(path)
            if not result and not is_xpath(selector):  # CSS was translated for HTML, in lower case.
                result = _in_any_case(root, path)
        except (etree.XPathError, ValueError, NotImplementedError) as error:
            raise bad_selector(selector, error) from None
        found += result if isinstance(result, list) else [result]
    return found


def _in_any_case(root: Element, path: str) -> list[Element]:
    elements = list(root.iter(etree.Element))
    names = [element.tag for element in elements]
    for element in elements:
        element.tag = str(element.tag).lower()
    found: list[Element] = root.xpath(path)
    for element, name in zip(elements, names, strict=True):
        element.tag = name
    return found


def _blocks(element: Element, place: Block) -> Iterator[Block]:
    """`place` is the block that `element` would be, but for its text."""
    if element.tag == _DROPPED:
        return
    is_mixed = any(text and not text.isspace() for text in (element.text, *(child.tail for child in element)))
    text = text_of(element) if is_mixed else ""
    if text or element.attrib or (not len(element) and element.getparent() is not None):
        label = _label(element)
        yield place._replace(text=normalise(f"{label}: {text}" if text else label))
    if is_mixed:
        marked = (inner for inner in element.iterdescendants(etree.Element) if inner.attrib)
        yield from (place._replace(text=normalise(_label(inner))) for inner in marked)
    elif len(element):
        yield from _children(element, place)


def _children(element: Element, place: Block) -> Iterator[Block]:
    named = [(child, _name(child)) for child in element.iterchildren(etree.Element)]
    counts = Counter((child.tag, name) for child, name in named)
    for child, name in named:
        inner = place._replace(field_key=f"{place.field_key}/{child.tag!s}")
        if name:
            inner = inner._replace(heading=name, item=True, record_key=f"{place.record_key or ''}/{name}")
        blocks = _blocks(child, inner)
        yield from (
            with_record_digest(blocks, inner.record_key)
            if len(child) and counts[child.tag, name] > 1
            else blocks
        )


def _label(element: Element) -> str:
    return " ".join([str(element.tag), *(f'{name}="{value}"' for name, value in sorted(element.items()))])


def _name(element: Element) -> str | None:
    if not len(element) and not element.attrib:
        return None
    values = {str(child.tag): child.text for child in element[:20]} | dict(element.items())
    return next(filter(None, (normalise(values.get(key) or "") for key in _NAMES)), None)
