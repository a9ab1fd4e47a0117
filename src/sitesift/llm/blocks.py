"""All of a page that a language model gets to see: the changed blocks, and their headings."""

import json
from collections.abc import Sequence
from typing import NamedTuple

from sitesift.model.changes import Change, Kind, Op
from sitesift.model.url_secrets import without_secrets, without_secrets_of
from sitesift.model.urls import is_on_the_web
from sitesift.notify.messages import WEB_ADDRESS
from sitesift.render.excerpts import WORD_MARKS
from sitesift.render.sections import rank

# Bytes go with tokens in any script. With the instructions these fit a context of 4,096 tokens, which is
# the default of local servers. Some cut a longer prompt in silence.
MAX_BYTES = 8000
MAX_BLOCKS = 100
_MAX_TRIED = 1000


class ChangedBlocks(NamedTuple):
    lines: list[str]  # A JSON object each, so that no text of a page can end its block.
    is_whole: bool  # No change is left out.


def changed_blocks(changes: Sequence[Change], url: str) -> ChangedBlocks:
    """The most important changes of content that fit, in the page's order. `url` is the watch's."""
    ranked = sorted(range(len(changes)), key=lambda at: rank(changes[at]), reverse=True)
    lines: dict[int, str] = {}
    room = MAX_BYTES
    for at in ranked[:_MAX_TRIED]:
        if len(lines) < MAX_BLOCKS and (block := _block(changes[at], url)):
            line = json.dumps(block, ensure_ascii=False)
            if (size := len(line.encode(errors="replace")) + 1) <= room:
                lines[at] = line
                room -= size
    return ChangedBlocks([lines[at] for at in sorted(lines)], len(lines) == len(changes))


def _block(change: Change, url: str) -> dict[str, str] | None:
    """None for a change that cannot be shown: of markup, of a link's address alone, or too long."""
    sides = change.old or "", change.new or ""
    if change.kind is not Kind.CONTENT or max(map(len, sides)) > MAX_BYTES:
        return None
    old, new = (_redacted(side, url) for side in sides)
    if change.op is not Op.CHANGED:
        block = {change.op.value: new or old}
    elif old == new:
        return None
    elif change.words and (old, new) == sides:
        block = {"edited": "".join(WORD_MARKS[op].format(text) for op, text in change.words)}
    else:
        block = {"before": old, "after": new}
    headings = {"heading": change.section or change.heading, "former heading": change.old_heading}
    # A site's changes have the URL of their page for a heading.
    shown = {key: _redacted(text, url) for key, text in headings.items() if text and not is_on_the_web(text)}
    return shown | block


def _redacted(text: str, url: str) -> str:
    return without_secrets(without_secrets_of(WEB_ADDRESS.sub("(a link)", text), url))
