"""Drafts of wrappers: each is the steps taken on the workbench so far, and is kept in the database."""

import json
import secrets
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from datetime import datetime
from threading import RLock
from typing import NamedTuple, Self

from sitesift.cache import LruCache
from sitesift.errors import InputError, NotFoundError
from sitesift.model.options import FetchOptions
from sitesift.service import SavedWrappers, Service
from sitesift.web.workbench import storage
from sitesift.web.workbench.state import DraftState

MAX_DRAFTS = 20
MAX_DRAFT_BYTES = 30_000_000
MAX_UNDO_STEPS = 100
_MAX_OPEN_DRAFTS = 3  # Their parsed pages take ten times the pages' size.


@dataclass(frozen=True, slots=True)
class WrapperDraft:
    states: tuple[DraftState, ...]  # The present one is the last.
    unfolded: bool = False  # Whether the folded fields are shown too.
    saved_as: str = ""  # The saved wrapper that it may replace.
    watch_ids: tuple[int, ...] = ()  # The watches that it may update.
    revision: int = 0  # Every step and every undo raises it.
    id: str = field(default_factory=lambda: secrets.token_hex(12))

    @property
    def state(self) -> DraftState:
        return self.states[-1]

    def after(self, state: DraftState) -> Self:
        if state is self.state:
            return self
        return replace(self, states=(*self.states[-MAX_UNDO_STEPS:], state), revision=self.revision + 1)

    def undone(self) -> Self:
        if not self.states[1:]:
            raise InputError("there is nothing left to undo")
        return replace(self, states=self.states[:-1], revision=self.revision + 1)

    def new_names(self) -> dict[str, str]:
        """The name of each field that is on, by each name that it had before and that no field has now."""
        names = self.state.names
        former = {each.name: each.key for state in self.states for each in state.choices}
        keys = {key: key for key in names} | former
        return {old: names[key] for old, key in keys.items() if key in names and old not in names.values()}

    def saved(self, wrappers: SavedWrappers, name: str) -> Self:
        if name != self.saved_as and name in wrappers.names():
            raise InputError(f"another wrapper is saved as {name!r}: choose another name, or remove that one")
        wrappers.put(name, self.state.wrapper())
        return replace(self, saved_as=name)

    def fetch_options(self, service: Service, url: str) -> FetchOptions:
        """How to fetch `url` in the way that these pages were fetched."""
        watch = self.state.pages[0].preview.watch
        return service.pages.options_for(url, watch) if watch else FetchOptions()


class DraftSummary(NamedTuple):
    id: str
    changed_at: datetime
    title: str
    pages: int
    fields: int


class WrapperDrafts:
    """The MAX_DRAFTS drafts that were changed last."""

    def __init__(self, service: Service) -> None:
        self._clock = service.clock
        self._steps = service.open_blobs("draft", MAX_DRAFTS)
        # Pages are not saved again at each step, so they go with their draft rather than by their own age.
        self._pages = service.open_blobs("set of pages", MAX_DRAFTS + 1)
        self._open = LruCache[WrapperDraft](min(_MAX_OPEN_DRAFTS, MAX_DRAFTS))
        self._changing = RLock()

    def summaries(self) -> list[DraftSummary]:
        return [DraftSummary(name, saved_at, **about) for name, saved_at, about in self._steps.entries()]

    def get(self, draft_id: str) -> WrapperDraft:
        if draft := self._open.get(draft_id):
            return draft
        with self._changing:
            return self._open.get(draft_id) or self._open.put(draft_id, self._load(draft_id))

    def add(self, draft: WrapperDraft) -> WrapperDraft:
        with self._changing:
            self._save(draft, with_pages=True)
            return draft

    def change(self, draft_id: str, change: Callable[[WrapperDraft], WrapperDraft]) -> WrapperDraft:
        """Apply `change` under a lock, so that a quick click does not undo a slow one."""
        with self._changing:
            old = self.get(draft_id)
            if (new := change(old)) != old:
                self._save(new, with_pages=len(new.state.pages) > len(old.state.pages))
            return new

    def step(self, draft_id: str, step: Callable[[DraftState], DraftState]) -> WrapperDraft:
        return self.change(draft_id, lambda draft: draft.after(step(draft.state)))

    def remove(self, draft_id: str) -> bool:
        """Whether there was such a draft."""
        with self._changing:
            was_there = any(entry.name == draft_id for entry in self._steps.entries())
            self._open.pop(draft_id)
            self._steps.remove(draft_id)
            self._pages.remove(draft_id)
            return was_there

    def _save(self, draft: WrapperDraft, *, with_pages: bool) -> None:
        state = draft.state
        if with_pages:
            self._pages.put(draft.id, storage.dump_pages(state.pages))
        data = {name: getattr(draft, name) for name in ("unfolded", "saved_as", "watch_ids", "revision")}
        title = draft.saved_as or state.pages[0].source
        about = {"title": title, "pages": len(state.pages), "fields": len(state.names)}
        self._steps.put(draft.id, json.dumps(data | storage.states_to_json(draft.states)).encode(), about)
        self._open.put(draft.id, draft)
        if with_pages:  # Either store may have made room, and half a draft is none.
            steps, pages = ({each.name for each in blobs.entries()} for blobs in (self._steps, self._pages))
            for name in steps ^ pages:
                self.remove(name)

    def _load(self, draft_id: str) -> WrapperDraft:
        steps, pages = self._steps.get(draft_id), self._pages.get(draft_id)
        if steps is None or pages is None:
            raise NotFoundError("these pages have expired: give them again under Extract")
        data = json.loads(steps)
        states = storage.states_from_json(data, storage.load_pages(pages, self._clock))
        watch_ids = tuple(data["watch_ids"])
        return WrapperDraft(states, data["unfolded"], data["saved_as"], watch_ids, data["revision"], draft_id)
