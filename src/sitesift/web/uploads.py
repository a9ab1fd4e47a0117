"""Read a form that carries files. The route's `max_body_size` bounds them."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import PureWindowsPath
from typing import Annotated

from fastapi import Depends, Request
from starlette.datastructures import ImmutableMultiDict, UploadFile

MAX_IMPORT_BYTES = 200_000_000  # A backup of another tool holds its history.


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
