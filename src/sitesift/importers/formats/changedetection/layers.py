"""A watch's settings, over those of its tags, over those of the installation."""

import re
from fnmatch import fnmatchcase
from typing import Any

from sitesift.importers import loose
from sitesift.importers.formats.changedetection.backup import Backup

_INHERIT: tuple[object, ...] = (None, "", [], "system", "System default")
JINJA = re.compile(r"\{[{%]")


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

    def added_up(self, name: str) -> list[str]:
        values = [
            *(layer.get(name) for layer in (self.watch, *self.tags)),
            self.application.get(f"global_{name}"),
        ]
        return list(dict.fromkeys(text for value in values for text in loose.texts(value)))


def _applies(tag: dict[str, Any], url: str) -> bool:
    pattern = loose.text(tag.get("url_match_pattern")).strip().lower()
    return fnmatchcase(url, pattern) if re.search(r"[*?\[]", pattern) else bool(pattern) and pattern in url
