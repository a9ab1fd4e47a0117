"""Write watches as the YAML that formats/own.py reads."""

from collections.abc import Sequence
from contextlib import nullcontext
from typing import Any

import yaml

from sitesift.check.options import EVERYTHING
from sitesift.importers.formats.own import FORMAT_VERSION
from sitesift.model.watches import Watch
from sitesift.service import Service
from sitesift.service.identities import key_from
from sitesift.service.placeholders import escaped

_HEADING = """\
# Edit this file, then run: sitesift import FILE
# An id ties an entry to its watch and its history. Leave it out of a new entry.
"""
_FIRST = ("name", "tags", "every")
_NEVER_FOLD = 1_000_000_000


class _Dumper(yaml.SafeDumper):
    def ignore_aliases(self, data: Any) -> bool:
        return True

    def represent_str(self, data: str) -> yaml.ScalarNode:
        # Other line breaks survive only as escapes.
        style = '"' if set(data) & set("\x85\u2028\u2029") else "|" if "\n" in data else None
        return self.represent_scalar("tag:yaml.org,2002:str", data, style)


_Dumper.add_representer(str, _Dumper.represent_str)


def export_watches(service: Service, watches: Sequence[Watch] | None = None, *, secrets: bool = False) -> str:
    """All watches and defaults, or some watches and the defaults that apply to them."""
    chosen = service.watches.search() if watches is None else sorted(watches, key=lambda watch: watch.id)
    identities = service.open_identities()
    used = {EVERYTHING, *(tag for watch in chosen for tag in watch.options.tags)}
    wrappers: dict[str, str] = {}
    with nullcontext() if secrets else service.transaction():  # The names of secrets are kept.
        placeholders = service.open_placeholders()
        hide = escaped if secrets else placeholders.hidden
        defaults = {
            tag: hide(options.to_json())
            for tag, options in sorted(service.defaults.all().items())
            if watches is None or tag in used
        }
        entries = [{"id": identities.id_of(watch)} | hide(_entry(watch, wrappers)) for watch in chosen]
        placeholders.save()

    head = {"sitesift": FORMAT_VERSION, "defaults": defaults.pop(EVERYTHING, None), "tags": defaults}
    parts = [_HEADING + _dump({name: value for name, value in head.items() if value})]
    parts.append("watches:\n" + "\n".join(_dump([entry]) for entry in entries))
    if wrappers:
        parts.append(_dump({"wrappers": wrappers}))
    return "\n".join(parts)


def _entry(watch: Watch, wrappers: dict[str, str]) -> dict[str, Any]:
    """Its wrapper goes into `wrappers`, to stand once at the end of the file, out of an editor's way."""
    options = watch.options.to_json()
    if wrapper := watch.options.wrapper:
        options["wrapper"] = key_from(wrapper)
        wrappers[options["wrapper"]] = wrapper
    first = {name: options[name] for name in _FIRST if name in options}
    return {"url": watch.url} | first | ({"paused": True} if watch.paused else {}) | options


def _dump(value: object) -> str:
    return yaml.dump(value, Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=_NEVER_FOLD)
