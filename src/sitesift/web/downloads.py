"""Responses that a browser saves as a file, and never shows as a page of the app."""

import re
from collections.abc import Iterable, Sequence
from io import BytesIO
from typing import Annotated
from urllib.parse import quote

from fastapi import Response
from pydantic import AfterValidator
from pydantic_core import PydanticCustomError

from sitesift.extract import dump
from sitesift.extract.extractor import Extractor
from sitesift.tables import TABLE_FORMATS, write_table
from sitesift.tables.cells import Row

BUILT_IN_DOWNLOADS = ("csv", "xlsx", "json", "jsonl")


def _offered(name: str) -> str:
    """A plug-in is taken by its name alone: its options are the owner's to give."""
    if name in BUILT_IN_DOWNLOADS or TABLE_FORMATS.has_plugin(name):
        return name
    offered = ", ".join([*BUILT_IN_DOWNLOADS, *TABLE_FORMATS.plugin_names()])
    raise PydanticCustomError("table_format", "choose from {offered}", {"offered": offered})


TableFormat = Annotated[str, AfterValidator(_offered)]


def download(data: bytes, name: str, media_type: str = "application/octet-stream") -> Response:
    name = re.sub(r"[^\w.-]+", "-", name)
    headers = {
        "Content-Disposition": f"attachment; filename*=UTF-8''{quote(name)}",
        "Content-Security-Policy": "sandbox; default-src 'none'",
    }
    return Response(data, media_type=media_type, headers=headers)


def screenshot_download(image: bytes, name: str) -> Response:
    kind = "png" if image.startswith(b"\x89PNG") else "jpeg"
    return download(image, f"{name}.{kind}", f"image/{kind}")


def table_download(
    name: str, format_name: TableFormat, columns: Sequence[str], rows: Iterable[Row]
) -> Response:
    """A table as a file called `name`, plus the format's extension."""
    write_table(buffer := BytesIO(), format_name, columns, rows)
    return download(buffer.getvalue(), f"{name}.{format_name}", TABLE_FORMATS.get(format_name).media_type)


def wrapper_download(name: str, wrapper: Extractor) -> Response:
    return download(dump(wrapper).encode(), f"{name}.json", "application/json")
