"""Any other file, by its hash."""

from sitesift.document.parsed import ParsedPage, image_type
from sitesift.document.segments import Block, Segments
from sitesift.model.options import Scope


def read(source: ParsedPage, scope: Scope) -> Segments:
    body = source.page.body
    name = "image" if image_type(body) else "file"
    text = f"[{name}] {len(body):,} bytes, SHA-256 {source.page.digest[:16]}"
    return Segments([Block(text, field_key="file")])
