"""Cut a long list into pages."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, Literal, Self, TypeVar

from fastapi import Query

PAGE_SIZE = 50
PageNumber = Annotated[int, Query(alias="page")]
Order = Literal["ascending", "descending"]

Item = TypeVar("Item")


@dataclass(frozen=True, slots=True)
class Paging:
    number: int
    has_next: bool
    total: int | None = None  # Of items, and of pages, if they were counted.
    pages: int | None = None

    @classmethod
    def of(cls, total: int, wanted: int) -> Self:
        """Paging for a list of known length. A page past the end becomes the last one."""
        pages = max(1, -(-total // PAGE_SIZE))
        number = min(max(wanted, 1), pages)
        return cls(number, number < pages, total, pages)

    @classmethod
    def uncounted(cls, search: Callable[..., list[Item]], wanted: int) -> tuple[Self, list[Item]]:
        """Paging and items for a list that is too long to count. A page past the end becomes the first."""
        number = max(wanted, 1)
        found = search(limit=PAGE_SIZE + 1, offset=(number - 1) * PAGE_SIZE)
        if not found and number > 1:
            return cls.uncounted(search, 1)
        return cls(number, len(found) > PAGE_SIZE), found[:PAGE_SIZE]

    @property
    def offset(self) -> int:
        return (self.number - 1) * PAGE_SIZE
