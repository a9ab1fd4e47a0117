"""Describe a region that someone pointed at, and find it again in another version of the page."""

import json

from sitesift.document.dom import Dom, Element
from sitesift.document.text import normalise, shorten

_MAX_LABEL_CHARACTERS = 90


def anchor_of(element: Element, dom: Dom) -> str:
    """The value for the options `regions` and `ignore_regions`."""
    label = shorten(normalise(element.to_text()), _MAX_LABEL_CHARACTERS)
    return json.dumps({"label": label, "path": element.css_path()})


def label_of(anchor: str) -> str:
    """How the region's text began when it was picked."""
    return str(json.loads(anchor)["label"])


def find_region(anchor: str, dom: Dom) -> Element | None:
    return dom.select_one(json.loads(anchor)["path"])
