"""Times, sizes and messages as a reader would say them. Templates use these as filters."""

import re
from datetime import datetime

from markupsafe import Markup

from sitesift.model.times import now, timestamp
from sitesift.render.summary import counted

_UNITS = (("day", 86400), ("hour", 3600), ("minute", 60))
_MAX_RELATIVE_DAYS = 14
# Errors advise flags of the command line. Here the same options have labels.
_CONTROLS = {
    "auth": "User and password",
    "browser": "Load it in a browser",
    "ca": "Certificates to trust",
    "cookies": "Cookies",
    "every": "Check every",
    "field": "Values to follow",
    "header": "Headers",
    "impersonate": "Connect as a browser does",
    "kinds": "Kinds of change that alert",
    "like": "The address of one item",
    "price": "Price and stock",
    "proxy": "Proxy",
    "site": "Watch the pages under this address too",
    "step": "Browser steps",
    "template": "Message template",
    "when": "Alert only when",
}
_FLAGS = re.compile(rf"(?<!\S)--({'|'.join(_CONTROLS)})\b")
_LISTING_COMMAND = re.compile(r"'sitesift (?:list|history|show \d+)' (?:shows|lists) .*")


def sentence(message: str) -> str:
    """An error message as a sentence, which names the app's controls in place of command-line flags."""
    message = _FLAGS.sub(lambda flag: f"“{_CONTROLS[flag[1]]}”", message)
    message = _LISTING_COMMAND.sub("it may have been removed", message)
    message = message.replace("with 'sitesift defaults --notify'", "under Settings")
    first = message.partition(" ")[0].rstrip(":,")
    start = message[:1].upper() if first.isalpha() and first != "sitesift" else message[:1]
    return start + message[1:] + ("" if message.endswith((".", "?", "!")) else ".")


def ago(moment: datetime) -> Markup:
    seconds = (now() - moment).total_seconds()
    span = next(
        (counted(round(abs(seconds) / size), unit) for unit, size in _UNITS if abs(seconds) >= size), ""
    )
    if abs(seconds) > _MAX_RELATIVE_DAYS * 86400:
        words = f"{moment.day} {moment:%b %Y}"
    elif seconds >= 0:
        words = f"{span} ago" if span else "just now"
    else:
        words = f"in {span or 'under a minute'}"
    return Markup(f'<time datetime="{timestamp(moment)}">{words}</time>')


def exact(moment: datetime) -> str:
    """A date and time in UTC. The browser rewrites it in the reader's zone, under `data-local`."""
    return f"{moment.day} {moment:%b %Y, %H:%M} UTC"


def size(count: int) -> str:
    return f"{round(count / 1e6, 1):g} MB" if count >= 1e6 else f"{max(count / 1e3, 1):.0f} kB"
