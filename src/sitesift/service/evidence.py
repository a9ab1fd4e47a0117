"""A stored version as files that can be handed to someone else, and checked with sha256sum."""

import json
import mimetypes
import zipfile
from hashlib import sha256
from io import BytesIO

from sitesift.model.history import Version
from sitesift.model.times import timestamp
from sitesift.model.urls import without_credentials
from sitesift.model.watches import Watch
from sitesift.service import Service


def evidence_files(service: Service, watch: Watch, version: Version) -> dict[str, bytes]:
    """By name: the page's exact bytes, any screenshot, the facts of the fetch, and the checksums of those."""
    reply = service.history.read(version, screenshot=True)
    media_type = reply.page.content_type.partition(";")[0].strip().lower()
    page_name = f"page{mimetypes.guess_extension(media_type) or '.bin'}"
    facts = {
        "file": page_name,
        "sha256": reply.page.digest,
        "size": len(reply.page.body),
        "url": version.page_url or watch.url,
        "final_url": without_credentials(reply.page.address),
        "fetched_at": timestamp(reply.fetched_at),
        "status": reply.status,
        "headers": dict(reply.headers),
    }
    files = {page_name: reply.page.body, "fetch.json": json.dumps(facts, indent=2).encode() + b"\n"}
    if reply.screenshot:
        files["screenshot.png" if reply.screenshot.startswith(b"\x89PNG") else "screenshot.jpg"] = (
            reply.screenshot
        )
    sums = "".join(f"{sha256(data).hexdigest()}  {name}\n" for name, data in files.items())
    return files | {"SHA256SUMS": sums.encode()}


def evidence_zip(service: Service, watch: Watch, version: Version) -> bytes:
    buffer = BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in evidence_files(service, watch, version).items():
            archive.writestr(name, data)
    return buffer.getvalue()
