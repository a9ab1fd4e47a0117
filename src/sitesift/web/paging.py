"""Cut a long list into pages."""

from dataclasses import dataclass
from typing import Annotated, Self

from fastapi import Query

PAGE_SIZE = 50
PageNumber = Annotated[int, Query(alias="page")]


@dataclass(frozen=True, slots=True)
class Paging:
    total: int
    number: int
    pages: int

    @classmethod
    def of(cls, total: int, wanted: int) -> Self:
        """A page past the end is the last one, as when its items were just removed."""
        pages = max(1, -(-total // PAGE_SIZE))
        return cls(total, min(max(wanted, 1), pages), pages)

    @property
    def offset(self) -> int:
        return (self.number - 1) * PAGE_SIZE
