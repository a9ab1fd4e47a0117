"""A state as the screen shows it."""

from dataclasses import dataclass
from typing import NamedTuple

from sitesift.extract.corrections import CellId, CellValue
from sitesift.extract.extractor import LocatedRow
from sitesift.extract.rows import unused_column
from sitesift.model.changes import Value
from sitesift.web.workbench.pages import locations
from sitesift.web.workbench.state import Choice, DraftState

MAX_ROWS_SHOWN = 300  # Shared between the pages, so that each can be corrected. The downloads have all.


class DraftCell(NamedTuple):
    key: str
    value: Value
    is_corrected: bool


class DraftRow(NamedTuple):
    id: CellId
    source: str
    cells: list[DraftCell]


@dataclass(frozen=True, slots=True)
class DraftView:
    state: DraftState

    @property
    def columns(self) -> list[str]:
        names = list(self.state.names.values())
        return [unused_column("source", names), *names]

    @property
    def choices(self) -> list[Choice]:
        return list(filter(self.state.is_offered, self.state.choices))

    @property
    def pages_look_like_lists(self) -> bool:
        """Half of them are enough, since a list's last page may be short."""
        return 2 * sum(page.looks_like_list for page in self.state.pages) >= len(self.state.pages)

    @property
    def total(self) -> int:
        return sum(len(reading.rows) for reading in self.state.readings())

    def rows(self) -> list[DraftRow]:
        """A page that the wrapper does not fit has an empty row, in which it can be taught."""
        state = self.state
        shown: list[DraftRow] = []
        blank = [] if state.of_records else [LocatedRow(0, 0, dict.fromkeys(state.names.values()), {})]
        for number, reading in enumerate(state.readings()):
            rows = reading.rows[: self._rows_a_page] if reading.fits else blank
            shown += (self._row(CellId(number, row.start), row) for row in rows)
        return shown

    def locations(self, choice: Choice) -> list[tuple[int, int, str, str]]:
        """Where a field's values stand: each as its page, its row, a selector and its text."""
        found = []
        rows_left = dict.fromkeys(range(len(self.state.pages)), self._rows_a_page)
        for cell, row, name in self.state.cells(choice):
            if rows_left[cell.page]:
                rows_left[cell.page] -= 1
                found += [(cell.page, cell.row, *spot) for spot in locations(row, name)]
        return found

    @property
    def _rows_a_page(self) -> int:
        return MAX_ROWS_SHOWN // len(self.state.pages)

    def _row(self, cell: CellId, row: LocatedRow) -> DraftRow:
        page, cells = self.state.pages[cell.page], []
        for key, name in self.state.names.items():
            given = self.state.choice(key).corrections.get(cell)
            is_corrected = given is not None and given.says(CellValue(row.data[name]))
            cells.append(DraftCell(key, page.absolute(row.data[name]), is_corrected))
        return DraftRow(cell, page.source, cells)
