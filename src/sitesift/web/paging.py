"""Cut a long list into pages."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, Self, TypeVar

from fastapi import Query

PAGE_SIZE = 50
PageNumber = Annotated[int, Query(alias="page")]

Item = TypeVar("Item")


@dataclass(frozen=True, slots=True)
class Paging:
    number: int
    has_next: bool
    total: int | None = None  # Of items, and of pages, if they were counted.
    pages: int | None = None

    @classmethod
    def of(cls, total: int, wanted: int) -> Self:
        """A page past the end is the last one, as when its items were just removed."""
        pages = max(1, -(-total // PAGE_SIZE))
        number = min(max(wanted, 1), pages)
        return cls(number, number < pages, total, pages)

    @classmethod
    def uncounted(cls, search: Callable[..., list[Item]], wanted: int) -> tuple[Self, list[Item]]:
        """For a list that only grows, and so gets slow to count. A page past its end is the first."""
        number = max(wanted, 1)
        found = search(limit=PAGE_SIZE + 1, offset=(number - 1) * PAGE_SIZE)
        if not found and number > 1:
            return cls.uncounted(search, 1)
        return cls(number, len(found) > PAGE_SIZE), found[:PAGE_SIZE]

    @property
    def offset(self) -> int:
        return (self.number - 1) * PAGE_SIZE
