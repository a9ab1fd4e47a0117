"""The stored versions of watches: list, read, pin, compare and export them."""

import json
import mimetypes
import zipfile
from contextlib import suppress
from dataclasses import replace
from hashlib import sha256
from io import BytesIO

from sitesift.check.options import effective_options
from sitesift.diffing.importance import rated
from sitesift.document import Document, read
from sitesift.document.imported import read_alike
from sitesift.document.parsed import ParsedPage
from sitesift.errors import InputError, NotFoundError, SitesiftError
from sitesift.model.changes import Diff, Kind
from sitesift.model.history import Version
from sitesift.model.pages import FetchResult
from sitesift.model.times import timestamp
from sitesift.model.urls import without_credentials
from sitesift.model.visual import VisualDiff
from sitesift.model.watches import Watch
from sitesift.noise.masking import FilteredDiff, Sample
from sitesift.render.names import name_with_site
from sitesift.settings import Settings
from sitesift.store import Store


class History:
    def __init__(self, store: Store, settings: Settings) -> None:
        self._store = store
        self._settings = settings

    def versions(
        self, watch: Watch, *, page_url: str | None = None, limit: int | None = None, offset: int = 0
    ) -> list[Version]:
        """Newest first. `page_url` picks one page of a site."""
        return self._store.versions.of_watch(watch.id, page_url=page_url, limit=limit, offset=offset)

    def version(self, watch: Watch, version_id: int | None = None) -> Version:
        """The newest, unless one is named."""
        if version_id is None:
            if newest := self.versions(watch, limit=1):
                return newest[0]
            if watch.options.gather:
                raise NotFoundError(
                    f"watch {watch.id} keeps no pages: see 'sitesift rows {watch.id} --history'"
                )
            raise NotFoundError(f"watch {watch.id} has no version yet: run 'sitesift check {watch.id}'")
        version = self._store.versions.get(version_id)
        if version.watch_id != watch.id:
            raise NotFoundError(
                f"watch {watch.id} has no version {version_id}: 'sitesift history' lists them"
            )
        return version

    def pair(
        self, watch: Watch, old_id: int | None = None, new_id: int | None = None
    ) -> tuple[Version, Version]:
        """Two versions to compare: by default the newest, and the one of that page before it."""
        new = self.version(watch, new_id)
        if old_id is not None:
            return self.version(watch, old_id), new
        earlier = (version for version in self.versions(watch, page_url=new.page_url) if version.id < new.id)
        if old := next(earlier, None):
            return old, new
        raise InputError(f"version {new.id} is the first of its page, so there is none to compare it with")

    def read(self, version: Version, *, screenshot: bool = False) -> FetchResult:
        """The exact bytes, with the time, the final URL and the headers."""
        return self._store.versions.read(version.id, screenshot=screenshot)

    def hashed(self, version: Version) -> Version:
        """The version with a hash for each kind of change. They are computed on first use, and saved."""
        if Kind.STRUCTURAL not in version.hashes:
            with suppress(SitesiftError):  # Neither damage nor a locked database may stop a listing.
                hashes = read(self.read(version).page, version.scope).hashes
                if version.hashes.get("content") != hashes["bytes"]:  # The first release's placeholder.
                    hashes = {**hashes, **version.hashes}
                version = replace(version, hashes={name: hashes[name] for name in (*map(str, Kind), "bytes")})
                self._store.versions.note_hashes(version.id, version.hashes)
        return version

    def pin(self, version: Version, pinned: bool = True) -> None:
        self._store.versions.pin(version.id, pinned)

    def compare(self, watch: Watch, old: Version, new: Version) -> tuple[Diff, Document, Document]:
        """The changes of every kind that `filtered_diff` finds, and the two documents."""
        diff = self.filtered_diff(watch, old, new)
        before, after = diff.comparison.old, diff.comparison.new
        return Diff(rated(diff.changes(), before, after), before.hashes, after.hashes), before, after

    def screenshot(self, version: Version) -> bytes:
        if image := self.read(version, screenshot=True).screenshot:
            return image
        raise NotFoundError(f"version {version.id} has no screenshot: only the option 'browser' takes them")

    def compare_screenshots(self, watch: Watch, old: Version, new: Version) -> VisualDiff:
        """Within the watch's scope as it is today."""
        from sitesift.diffing.visual import compare_screenshots, scoped_screenshots  # Few commands need it.

        pages = [(ParsedPage(self.read(each).page), self.screenshot(each)) for each in (old, new)]
        scope = effective_options(watch, self._store.defaults.all(), self._settings).options
        return compare_screenshots(*scoped_screenshots(pages, scope))

    def labels(self, watch: Watch, old: Version, new: Version) -> tuple[str, str]:
        """What a report calls two versions."""
        name = name_with_site(watch.shown_name, watch.url)
        was, now = (f"{name}, version {each.id} of {timestamp(each.fetched_at)}" for each in (old, new))
        return was, now

    def redline(self, watch: Watch, old: Version, new: Version) -> str:
        """The whole text with its changes marked, as one file of HTML."""
        from sitesift.render.report import redline_of  # Slow to import.

        diff, before, after = self.compare(watch, old, new)
        return redline_of(before, after, diff.changes, labels=self.labels(watch, old, new))

    def filtered_diff(self, watch: Watch, old: Version, new: Version) -> FilteredDiff:
        """The diff as a check would see it today: within the watch's scope, and less clocks and masks."""
        fetches = self.read(old), self.read(new)
        scope = effective_options(watch, self._store.defaults.all(), self._settings).options
        documents = read_alike([fetched.page for fetched in fetches], scope)
        before, after = map(Sample, documents, (fetched.server_time for fetched in fetches))
        states = self._store.pages.states(watch.id) if new.page_url else {}
        page = states.get(new.page_url, watch.page)
        return FilteredDiff(before, after, page.masks)

    def evidence_files(self, watch: Watch, version: Version) -> dict[str, bytes]:
        """By name: the page's exact bytes, any screenshot, the facts of the fetch, and their checksums."""
        result = self.read(version, screenshot=True)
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
            suffix = "png" if result.screenshot.startswith(b"\x89PNG") else "jpg"
            files[f"screenshot.{suffix}"] = result.screenshot
        sums = "".join(f"{sha256(data).hexdigest()}  {name}\n" for name, data in files.items())
        return files | {"SHA256SUMS": sums.encode()}

    def evidence_zip(self, watch: Watch, version: Version) -> bytes:
        buffer = BytesIO()
        with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, data in self.evidence_files(watch, version).items():
                archive.writestr(name, data)
        return buffer.getvalue()
