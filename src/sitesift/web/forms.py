"""Read posted forms: their texts, their files, and the options of templates/options.html."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, fields
from pathlib import PureWindowsPath
from typing import Annotated, Any

from fastapi import Depends, Form, Request
from starlette.datastructures import ImmutableMultiDict, UploadFile

from sitesift.errors import InputError
from sitesift.model.options import Options, WatchOptions
from sitesift.service import describe_options

_TYPES = {option.name: option.type for option in fields(WatchOptions)}
# The lists that are shown as a ticked box for each item, and the name of those boxes.
KEPT_BOXES = {"notify": "kept_target", "regions": "kept_region", "ignore_regions": "kept_ignore_region"}
MAX_IMPORT_BYTES = 200_000_000  # A backup of another tool holds its history.


async def _texts(request: Request) -> ImmutableMultiDict[str, str]:
    async with request.form(max_files=0) as form:
        pairs = [(name, str(value).replace("\r\n", "\n")) for name, value in form.multi_items()]
        return ImmutableMultiDict(pairs)


PostedForm = Annotated[ImmutableMultiDict[str, str], Depends(_texts)]
Text = Annotated[str, Form()]


def shown_options(options: Options) -> dict[str, Any]:
    """The initial values of the controls: every option, with placeholders for secrets."""
    return vars(type(options)()) | describe_options(options)


def posted_options(form: PostedForm, before: Options) -> dict[str, Any]:
    """The options that the form sent. An unticked box sends nothing, so each has a blank hidden input."""
    changes = {name: _parsed(name, form.getlist(name)) for name in vars(before) if name in form}
    for name in KEPT_BOXES.keys() & vars(before):
        if name in form or KEPT_BOXES[name] in form:
            changes[name] = [*ticked(form, name, getattr(before, name)), *changes.get(name, ())]
    return changes


def ticked(form: PostedForm, name: str, items: Sequence[str]) -> list[str]:
    positions = form.getlist(KEPT_BOXES[name])
    return [item for position, item in enumerate(items) if str(position) in positions]


def as_posted(name: str, shown: Any) -> Any:
    """What the option's control sends if it is left as it is shown."""
    if isinstance(shown, Mapping):
        shown = [f"{key}: {value}" for key, value in shown.items()]
    if not isinstance(shown, list | tuple):
        shown = [] if shown is None or shown is False else [str(shown)]
    return _parsed(name, [re.sub(r"\r\n?", "\n", text) for text in shown])


def _parsed(name: str, values: list[str]) -> Any:
    kind, text = _TYPES[name], "\n".join(values)
    lines = [line for line in text.split("\n") if line.strip()]
    if kind is bool:
        return bool(lines)
    if name == "tags":
        return [tag for part in re.split("[,\n]", text) if (tag := " ".join(part.split()))]
    if kind == tuple[str, ...]:  # In a pattern, a space at either end means something.
        return lines if name in ("ignore_regex", "filters") else [line.strip() for line in lines]
    if kind == dict[str, str]:
        return dict(_pair(name, line, number) for number, line in enumerate(lines, 1))
    if kind is int and lines:
        return whole_number(name.replace("_", " "), text)
    value = text if name in ("body", "auth", "cookies", "ca", "template") else text.strip()
    return value if lines else None


def whole_number(name: str, text: str) -> int:
    digits = text.strip().replace(",", "")
    if not (digits.isdecimal() and len(digits) < 10):
        raise InputError(f"{name} is {text.strip()[:20]!r}: give a whole number")
    return int(digits)


def _pair(option: str, line: str, number: int) -> tuple[str, str]:
    name, colon, value = line.partition(":")
    if not colon:  # The line is not quoted: it may be a secret.
        item = option.removesuffix("s").replace("_", " ")
        raise InputError(f"{item} {number} has no colon: write each as Name: value")
    return name.strip(), value.strip()


@dataclass(frozen=True, slots=True)
class Upload:
    texts: ImmutableMultiDict[str, str]
    files: dict[str, bytes]


async def read_files(uploads: Iterable[UploadFile]) -> dict[str, bytes]:
    """The files' contents by base name. A repeated name gets a number."""
    files: dict[str, bytes] = {}
    for number, upload in enumerate(uploads, 1):
        path = PureWindowsPath(upload.filename or "file")
        name = f"{path.stem} ({number}){path.suffix}" if path.name in files else path.name
        files[name] = await upload.read()
    return files


async def _upload(request: Request) -> Upload:
    async with request.form() as form:
        sent = form.multi_items()
        texts = [(name, value.replace("\r\n", "\n")) for name, value in sent if isinstance(value, str)]
        chosen = (value for _, value in sent if isinstance(value, UploadFile) and value.filename)
        return Upload(ImmutableMultiDict(texts), await read_files(chosen))


Uploaded = Annotated[Upload, Depends(_upload)]
