"""An iCalendar file (RFC 5545) as a line for each event, without the stamps that are new at each download."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from sitesift.plugins import FormatPlugin, RawPage, TextBlock

_EVENT = re.compile(r"^BEGIN:VEVENT\r?$(.*?)^END:VEVENT", re.MULTILINE | re.DOTALL)
_ALARM = re.compile(r"^BEGIN:VALARM.*?^END:VALARM", re.MULTILINE | re.DOTALL)
_PROPERTY = re.compile(r'^([A-Z-]+)(?:;(?:"[^"]*"|[^":\n])*)?:(.*?)\r?$', re.MULTILINE)


@dataclass
class CalendarFormat(FormatPlugin):
    descriptions: bool = False

    def read(self, page: RawPage) -> Iterator[TextBlock]:
        if "END:VCALENDAR" not in page.text:
            raise ValueError("this is no calendar, or it was cut off")
        unfolded = _ALARM.sub("", re.sub(r"\r?\n[ \t]", "", page.text))
        events = [dict(_PROPERTY.findall(event)) for event in _EVENT.findall(unfolded)]
        for event in sorted(events, key=lambda event: event.get("DTSTART", "")):
            title = _text(event.get("SUMMARY", ""))
            parts = _time(event.get("DTSTART", "")), title, _text(event.get("LOCATION", ""))
            yield TextBlock(" | ".join(filter(None, parts)))
            if self.descriptions:
                yield TextBlock(_text(event.get("DESCRIPTION", "")), heading=title)


def _time(value: str) -> str:
    dated = re.sub(r"^(\d{4})(\d\d)(\d\d)", r"\1-\2-\3", value)
    return re.sub(r"T(\d\d)(\d\d)\d\d", r" \1:\2", dated).replace("Z", " UTC")


def _text(value: str) -> str:
    return re.sub(r"\\(.)", lambda escape: " " if escape[1] in "nN" else escape[1], value)
