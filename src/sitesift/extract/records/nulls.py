"""Learn from a record that is said to lack a field which the wrapper reads there."""

from dataclasses import replace

from sitesift.document.parsed import ParsedPage
from sitesift.extract.records.cuts import plain
from sitesift.extract.records.layouts import Cell, Layout
from sitesift.extract.records.wrapper import Field, Lessons, RecordsWrapper
from sitesift.model.changes import Record


def with_nulls(wrapper: RecordsWrapper, page: ParsedPage, records: list[Record]) -> RecordsWrapper:
    """The other records may well have the field, so only what looks like the mistake is refused."""
    rows = [row for row, _ in wrapper.rows(page)]
    fields = {field.name: field for field in wrapper.lessons.fields}
    for record in records:
        row = next((row for row in rows if _is_row_of(record, row)), {})
        for name, value in record.items():
            if name in row and not value:
                fields[name] = _refusing(fields[name], row[name], wrapper.lessons)
            elif value in fields[name].wrong_texts:  # A later lesson takes an earlier one back.
                kept = tuple(text for text in fields[name].wrong_texts if text != value)
                fields[name] = replace(fields[name], wrong_texts=kept)
    return RecordsWrapper(replace(wrapper.lessons, fields=tuple(fields.values())))


def _is_row_of(record: Record, row: dict[str, Cell]) -> bool:
    given = {name: value if isinstance(value, str) else value[0] for name, value in record.items() if value}
    return bool(given) and all(
        name in row and plain(row[name].value) == plain(text) for name, text in given.items()
    )


def _refusing(field: Field, mistake: Cell, lessons: Lessons) -> Field:
    usual = {name for layout in lessons.layouts for name in _names_read(layout, field)}
    strange = [name for node in mistake.nodes for name in node.classes if name not in usual]
    texts, names = (*field.wrong_texts, mistake.value), dict.fromkeys((*field.wrong_names, *strange))
    return replace(field, wrong_texts=texts, wrong_names=tuple(names))


def _names_read(layout: Layout, field: Field) -> list[str]:
    """The classes of the elements that the layout was taught to read the field from."""
    reader = layout.readers.get(field.name)
    rules = reader.rules if reader and not reader.heading else ()
    return [name for rule in rules for name in (rule.each_name, *layout.columns[rule.column].names)]
