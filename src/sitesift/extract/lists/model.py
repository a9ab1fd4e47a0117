"""A list of a page, whatever the page's format."""

from abc import ABC, abstractmethod

from sitesift.model.changes import Record

ROLES = ("title", "url", "price", "date")


class ItemList(ABC):
    """Its heading and its items are read on first use."""

    is_main = False  # Whether it is what the page is for.

    @property
    @abstractmethod
    def heading(self) -> str | None:
        """What a person would call it."""

    @property
    @abstractmethod
    def items(self) -> list[Record]:
        """All have the same keys: those of `ROLES` that the list has, and then any others."""
