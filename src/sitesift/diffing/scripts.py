"""Tell that a page loads other scripts than it did, from a short hash of the earlier ones.

That is the commonest change of markup: most sites rename their scripts at each release.
"""

import re
from collections import Counter
from typing import NamedTuple
from zlib import crc32

from sitesift.document import Document
from sitesift.document.urls import file_address

_PATH = re.compile(r'script(?: (?!src=)[^=>]++="[^"]*+")*+ src="([^"?#]*+)')
_MAX_SCRIPTS = 200  # The hash is written at every check, so it must stay small.


class ScriptChanges(NamedTuple):
    gone: list[str]  # Digests.
    came: list[str]
    texts: list[str]  # Of those that came.


def scripts_hash(document: Document) -> str:
    """A digest of the number of scripts, and one of the path of each that the page loads."""
    return " ".join(map(_digest, _scripts(document)))


def script_changes(old_hash: str, new: Document) -> ScriptChanges:
    scripts = _scripts(new)
    digests = list(map(_digest, scripts))
    before, after = Counter(old_hash.split()), Counter(digests)
    came = sorted((after - before).elements())
    texts = [script for script, digest in zip(scripts, digests, strict=True) if digest in came]
    return ScriptChanges(sorted((before - after).elements()), came, texts)


def _scripts(document: Document) -> list[str]:
    tags = document.tag_sources if document.format == "html" else ()
    scripts = [tag for tag in tags if tag.startswith("script")]
    paths = [file_address(found[1]) for found in map(_PATH.match, scripts[:_MAX_SCRIPTS]) if found]
    return [f"{len(scripts)} scripts", *paths]


def _digest(script: str) -> str:
    return f"{crc32(script.encode(errors='replace')):x}"
