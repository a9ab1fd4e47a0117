"""Which rows a request asks for, in the app or through the API."""

from dataclasses import dataclass
from typing import Annotated

from fastapi import Depends, Query

from sitesift.model.url_secrets import without_secrets
from sitesift.model.watches import Watch
from sitesift.service import RowTable, Service
from sitesift.web.context import WebService
from sitesift.web.paging import Order


@dataclass(frozen=True, slots=True)
class RowQuery:
    watches: list[Watch]
    tag: str | None = None
    history: bool = False
    keys: list[str] | None = None
    text: str = ""
    sort: str | None = None
    order: Order = "ascending"

    @property
    def file_name(self) -> str:
        owner = f"watch-{self.watches[0].id}" if len(self.watches) == 1 else self.tag or "watches"
        return f"{owner}-rows{'-history' * self.history}"

    @property
    def parameters(self) -> dict[str, object]:
        """Those of a link to the same rows."""
        named = [watch.id for watch in self.watches if self.tag not in watch.options.tags]
        chosen = {"watch": named, "tag": self.tag, "history": self.history or None, "key": self.keys}
        return chosen | {"q": self.text, "sort": self.sort, "order": self.sort and self.order}

    def table(self, service: Service) -> RowTable:
        urls = {without_secrets(watch.url): watch.url for watch in self.watches}  # A watch's own row's key.
        keys = self.keys and [urls.get(key, key) for key in self.keys]
        table = service.rows.table(self.watches, history=self.history, keys=keys)
        table = table.containing(self.text) if self.text else table
        return table.sorted_by(self.sort, self.order == "descending") if self.sort else table


def _asked(
    service: WebService,
    watch: Annotated[list[int] | None, Query()] = None,
    tag: str | None = None,
    history: bool = False,
    key: Annotated[list[str] | None, Query()] = None,
    q: str = "",
    sort: str | None = None,
    order: Order = "ascending",
) -> RowQuery:
    watches = service.rows.chosen(map(service.watches.get, watch or ()), tag)
    return RowQuery(watches, tag, history, key, q.strip(), sort, order)


AskedRows = Annotated[RowQuery, Depends(_asked)]
