"""Recognise a body that was cut off, is not of the page's kind, or only reports an error as data."""

import re
from collections.abc import Callable
from typing import Any

from sitesift.document import Document
from sitesift.document.formats import json
from sitesift.document.html.vocabulary import names_in
from sitesift.noise.soft_errors import wording
from sitesift.noise.soft_errors.wording import ErrorKind

_TAIL = 2048  # A PDF's end marker is within its last 1,024 bytes; trailers after HTML are seldom longer.
_MAX_ERROR_BODY = 4096
_CONTAINER = re.compile(rb"<(/?)(div|main|article|section|table|ul|ol|form|head|script|style)[\s>]")
_DATA_START = re.compile(rb"[\xef\xbb\xbf \t\r\n]*[{\[<]")
_OPEN_TAG_AT_END = re.compile(rb"<[a-z/][^<>]*$")
_XML_ERROR = re.compile(
    rb"\s*(?:<\?xml[^>]*>\s*)?<(?:\w+:)?(?:error(?:s|response)?\b|envelope\b.*:fault>)", re.S
)
# The keys of the JSON in which APIs report errors.
_ERROR_KEYS = names_in("error errors errormessage errorcode errmsg errcode exception fault")
_STATUS_KEYS = names_in("status statuscode code httpstatus cod")
_MESSAGE_KEYS = names_in("message msg detail title description reason errordescription")
_OTHER_KEYS = names_in("success ok type path timestamp requestid traceid instance documentationurl meta")
_ENVELOPE_KEYS = _ERROR_KEYS | _STATUS_KEYS | _MESSAGE_KEYS | _OTHER_KEYS


def body_error(document: Document, baseline: Callable[[], Document] | None) -> ErrorKind | None:
    page = document.page
    if not page.body or page.body.isspace():
        return ErrorKind.BLANK
    if _is_cut_off(document, baseline):
        return ErrorKind.CUT_OFF
    if document.format == "binary":
        is_unexpected = baseline().format != "binary" if baseline else "html" in page.content_type
        if is_unexpected:
            return ErrorKind.BINARY
    return ErrorKind.ERROR if _is_error_data(document, baseline) else None


def _is_cut_off(document: Document, baseline: Callable[[], Document] | None) -> bool:
    body = document.page.body
    if document.format == "html":
        return not _is_closed(body) and _html_stops_midway(body, baseline)
    if body.startswith(b"%PDF-"):
        return b"%%EOF" not in body[-_TAIL:] and (not baseline or b"%%EOF" in baseline().page.body[-_TAIL:])
    # JSON and XML that do not parse are read as text.
    if document.format != "text" or not _DATA_START.match(body, 0, _TAIL):
        return False
    if baseline is None:
        return "json" in document.page.content_type and not body.rstrip().endswith((b"}", b"]"))
    return baseline().format in ("json", "xml", "feed")


def _is_error_data(document: Document, baseline: Callable[[], Document] | None) -> bool:
    """Whether JSON or XML holds only an error. Not if the baseline had such keys, as health checks do."""
    body = document.page.body
    if len(body) > _MAX_ERROR_BODY:
        return False
    if _is_xml_error(body):
        return not (baseline and _is_xml_error(baseline().page.body))
    fields = _fields(document)
    if not fields or not fields.keys() <= _ENVELOPE_KEYS:
        return False
    codes = (str(fields[key]) for key in fields.keys() & _STATUS_KEYS)
    failed = not _ERROR_KEYS.isdisjoint(fields) or any(re.fullmatch(r"[45]\d\d", code) for code in codes)
    messages = (str(fields[key]) for key in fields.keys() & _MESSAGE_KEYS)
    if baseline is None:
        states_error = any(any(wording.phrases_as_clauses(text)) for text in messages)
        return failed or (states_error and "status" not in fields)
    usual = _fields(baseline())
    if usual and usual.keys() <= _ENVELOPE_KEYS:
        return False
    if _keeps_its_own_keys(document, baseline()):  # They are empty, and the message says why.
        signs = (sign for text in messages for sign in wording.phrases_as_clauses(text))
        return failed or any(sign.kind is not ErrorKind.NOT_FOUND for sign in signs)
    return failed or any(map(wording.is_suspicious, messages)) or fields.keys() - usual.keys() == {"message"}


def _is_closed(html: bytes) -> bool:
    tails = (html[-length:].lower() for length in (64, _TAIL, len(html) // 5 + 1))
    return any(b"</html" in tail or b"</body" in tail for tail in tails)


def _html_stops_midway(html: bytes, baseline: Callable[[], Document] | None) -> bool:
    """Whether HTML without its end tags was cut off. They are optional, so their absence is no proof."""
    lowered = html.lower().rstrip()
    if baseline is None:
        return b"<html" in lowered[:_TAIL] and bool(_OPEN_TAG_AT_END.search(lowered[-_TAIL:]))
    still_open = sum(-1 if slash else 1 for slash, _ in _CONTAINER.findall(lowered))
    ends_in_text = not lowered.endswith(b">") and b"<html" in lowered[:_TAIL]
    whole = baseline().page.body
    lost_its_end = whole.startswith(html) and len(whole) - len(html) > len(b"\r\n</body>\r\n</html>\r\n")
    return _is_closed(whole) and (still_open > 0 or ends_in_text or lost_its_end)


def _is_xml_error(body: bytes) -> bool:
    return bool(_XML_ERROR.match(body[:_MAX_ERROR_BODY].lower()))


def _keeps_its_own_keys(document: Document, baseline: Document) -> bool:
    kept = {name for name, value in _members(document).items() if value is not None}
    return not kept.isdisjoint(_members(baseline).keys() - _ENVELOPE_KEYS)


def _fields(document: Document) -> dict[str, Any]:
    """The members that hold something."""
    return {name: value for name, value in _members(document).items() if value and value != "0"}


def _members(document: Document) -> dict[str, Any]:
    """Those of a JSON object, under one spelling of their names."""
    data = json.load(document.source.text) if document.format == "json" else None
    members = data.items() if isinstance(data, dict) else ()
    return {re.sub("[_-]", "", name.lower()): value for name, value in members}
