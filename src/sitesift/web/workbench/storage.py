"""A draft's pages and states as JSON. Pages are written once, and states at every step."""

import json
from base64 import b64decode, b64encode
from collections.abc import Mapping, Sequence
from typing import Any

from sitesift.extract.corrections import CellId, CellValue
from sitesift.model.options import WatchOptions
from sitesift.model.pages import Page
from sitesift.model.times import Clock
from sitesift.model.watches import Watch
from sitesift.web.previews import Preview
from sitesift.web.workbench.pages import DraftPage
from sitesift.web.workbench.state import Choice, DraftState


def dump_pages(pages: Sequence[DraftPage]) -> bytes:
    return json.dumps([_page_json(page.preview) for page in pages]).encode()


def load_pages(data: bytes, clock: Clock) -> dict[str, DraftPage]:
    """By the ids of their previews."""
    return {each["id"]: DraftPage(_preview(each, clock)) for each in json.loads(data)}


def states_to_json(states: Sequence[DraftState]) -> dict[str, Any]:
    """Most steps leave the wrapper as it is, so each different one is written once."""
    texts = {text: number for number, text in enumerate(dict.fromkeys(state.text for state in states))}
    return {
        "wrappers": list(texts),
        "states": [
            {
                "pages": [page.preview.id for page in state.pages],
                "wrapper": texts[state.text],
                "choices": list(map(_choice_json, state.choices)),
                "combine": state.combine,
                "rows": state.rows,
                "step": state.step,
            }
            for state in states
        ],
    }


def states_from_json(data: Mapping[str, Any], pages: Mapping[str, DraftPage]) -> tuple[DraftState, ...]:
    return tuple(
        DraftState(
            tuple(pages[name] for name in state["pages"]),
            data["wrappers"][state["wrapper"]],
            tuple(map(_choice, state["choices"])),
            state["combine"],
            state["rows"],
            state["step"],
        )
        for state in data["states"]
    )


def _page_json(preview: Preview) -> dict[str, Any]:
    page, watch = preview.page, preview.watch
    return {
        "id": preview.id,
        "body": b64encode(page.body).decode(),
        "address": page.address,
        "content_type": page.content_type,
        "encoding": page.encoding,
        "fetched": watch and {"url": watch.url, "options": watch.options.to_json()},
    }


def _preview(data: Mapping[str, Any], clock: Clock) -> Preview:
    page = Page(b64decode(data["body"]), data["address"], data["content_type"], data["encoding"])
    watch = None
    if fetched := data["fetched"]:
        options = WatchOptions.from_json(fetched["options"])
        watch = Watch(url=fetched["url"], options=options, created_at=clock(), next_check_at=clock())
    return Preview(page, watch, data["id"])


def _choice_json(choice: Choice) -> dict[str, Any]:
    plain = {name: getattr(choice, name) for name in ("key", "name", "on", "found", "folded")}
    return plain | {"corrections": list(choice.corrections.items())}


def _choice(data: dict[str, Any]) -> Choice:
    corrections = {CellId(*cell): CellValue(*value) for cell, value in data["corrections"]}
    return Choice(data["key"], data["name"], data["on"], data["found"], data["folded"], corrections)
