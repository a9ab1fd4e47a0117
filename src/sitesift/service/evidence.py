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
from sitesift.service.history import History


class Evidence:
    def __init__(self, history: History) -> None:
        self._history = history

    def files(self, watch: Watch, version: Version) -> dict[str, bytes]:
        """By name: the page's exact bytes, any screenshot, the facts of the fetch, and their checksums."""
        result = self._history.read(version, screenshot=True)
        media_type = result.page.content_type.partition(";")[0].strip().lower()
        page_name = f"page{mimetypes.guess_extension(media_type) or '.bin'}"
        facts = {
            "file": page_name,
            "sha256": result.page.digest,
            "size": len(result.page.body),
            "url": version.page_url or watch.url,
            "final_url": without_credentials(result.page.address),
            "fetched_at": timestamp(result.fetched_at),
            "status": result.status,
            "headers": dict(result.headers),
        }
        files = {page_name: result.page.body, "fetch.json": json.dumps(facts, indent=2).encode() + b"\n"}
        if result.screenshot:
            files["screenshot.png" if result.screenshot.startswith(b"\x89PNG") else "screenshot.jpg"] = (
                result.screenshot
            )
        sums = "".join(f"{sha256(data).hexdigest()}  {name}\n" for name, data in files.items())
        return files | {"SHA256SUMS": sums.encode()}

    def zip(self, watch: Watch, version: Version) -> bytes:
        buffer = BytesIO()
        with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, data in self.files(watch, version).items():
                archive.writestr(name, data)
        return buffer.getvalue()
