"""The files in a backup, and the settings that each watch inherits from them.

In the old layout all is in url-watches.json. In the new one, each watch and tag has a folder.
"""

import posixpath
import re
from contextlib import suppress
from fnmatch import fnmatchcase
from typing import Any

from sitesift.document.decoding import decode_file
from sitesift.errors import InputError
from sitesift.importers import loose
from sitesift.importers.entries import Entry, Snapshot
from sitesift.importers.limits import MAX_VERSIONS, MAX_WATCHES, check_limit
from sitesift.importers.sources import ImportFile, ZipReader, load_json
from sitesift.model.pages import MAX_PAGE_BYTES

_NEW, _OLD = "changedetection.json", "url-watches.json"
_INHERIT: tuple[object, ...] = (None, "", [], "system", "System default")
JINJA = re.compile(r"\{[{%]")


def settings_file(archive: ZipReader) -> str | None:
    """An upgraded installation has both, and the old one is stale. People also zip the whole folder."""
    found = [name for name in archive.members if posixpath.basename(name) in (_NEW, _OLD)]
    return min(found, key=lambda name: (name.count("/"), name.endswith(_OLD)), default=None)


class Backup:
    def __init__(self, source: ImportFile) -> None:
        self._archive = source.archive
        self._versions = 0
        path = settings_file(source.archive) if source.archive else None
        self._root, name = posixpath.split(path or "")
        data = loose.mapping(load_json(self.text(name)) if name else source.document)
        self.settings = loose.mapping(data.get("settings"))
        self.application = loose.mapping(self.settings.get("application"))
        self.requests = loose.mapping(self.settings.get("requests"))
        self.tags = self._each(self.application.get("tags"), "tag.json")
        watches = self._each(data.get("watching"), "watch.json")
        check_limit(len(watches), MAX_WATCHES, "watches")
        by_age = sorted(watches.items(), key=lambda pair: loose.number(pair[1].get("date_created")))
        self.watches = dict(by_age)

    def text(self, path: str) -> str:
        """Empty if there is no such file."""
        member = self._member(path)
        return decode_file(self._archive.read(member)) if self._archive and member else ""

    def json(self, path: str) -> dict[str, Any]:
        """Empty if it is missing or damaged."""
        text = self.text(path)
        with suppress(InputError):
            return loose.mapping(load_json(text))
        return {}

    def history(self, entry: Entry, uuid: str, processor: str) -> list[Snapshot]:
        # The tool's own upgrade leaves the index of a price watch under its old name.
        indexes = (self.text(f"{uuid}/{name}.txt") for name in (f"history-{processor}", "history"))
        lines = list(dict.fromkeys(line for index in indexes for line in index.splitlines() if line.strip()))
        self._versions += len(lines)
        check_limit(self._versions, MAX_VERSIONS, "versions")
        snapshots = []
        for seconds, _, path in (line.strip().partition(",") for line in lines):
            at, data = loose.moment(seconds), self._snapshot(uuid, re.split(r"[/\\]", path)[-1])
            if at and data is not None:
                snapshots.append(Snapshot(at, data.decode(errors="replace")))
        if lost := len(lines) - len(snapshots):
            entry.note("history", f"{lost:,} of its versions are missing, damaged, too large or no text")
        return snapshots

    def _snapshot(self, uuid: str, name: str) -> bytes | None:
        plain = f"{uuid}/{name.removesuffix('.br')}"
        if self._archive is None or not plain.endswith(".txt"):
            return None
        if member := self._member(f"{plain}.br"):
            return self._archive.read_brotli(member, MAX_PAGE_BYTES)
        if (member := self._member(plain)) and self._archive.members[member].file_size <= MAX_PAGE_BYTES:
            return self._archive.read(member)
        return None

    def _member(self, path: str) -> str | None:
        name = posixpath.join(self._root, path)
        return name if self._archive and name in self._archive.members else None

    def _each(self, listed: object, file_name: str) -> dict[str, dict[str, Any]]:
        """Watches or tags by UUID: those in the settings, and those in files of their own."""
        found = {uuid: loose.mapping(value) for uuid, value in loose.mapping(listed).items()}
        for member in sorted(self._archive.members if self._archive else ()):
            uuid = posixpath.basename(posixpath.dirname(member))
            if member == posixpath.join(self._root, uuid, file_name):
                found[uuid] = self.json(f"{uuid}/{file_name}")
        return found


class Layers:
    def __init__(self, uuid: str, watch: dict[str, Any], backup: Backup) -> None:
        self.uuid = uuid
        self.watch = watch
        self.application = backup.application
        url = loose.text(watch.get("url")).lower()
        matching = [key for key, tag in backup.tags.items() if _applies(tag, url)]
        keys = dict.fromkeys([*loose.texts(watch.get("tags")), *matching])
        self.tags = [backup.tags[key] for key in keys if key in backup.tags]
        # The oldest versions name a watch's tags in one text.
        named = [] if self.tags else loose.text(watch.get("tag")).split(",")
        self.tag_titles = sorted(loose.texts([*(tag.get("title") for tag in self.tags), *named]))

    def first(self, name: str) -> Any:
        """The watch's value, or else a tag's, or else the global one."""
        values = (layer.get(name) for layer in (self.watch, *self.tags, self.application))
        return next((value for value in values if value not in _INHERIT), None)

    def combined(self, name: str) -> list[str]:
        values = [
            *(layer.get(name) for layer in (self.watch, *self.tags)),
            self.application.get(f"global_{name}"),
        ]
        return list(dict.fromkeys(text for value in values for text in loose.texts(value)))


def _applies(tag: dict[str, Any], url: str) -> bool:
    pattern = loose.text(tag.get("url_match_pattern")).strip().lower()
    return fnmatchcase(url, pattern) if re.search(r"[*?\[]", pattern) else bool(pattern) and pattern in url
