"""Lists of records: learn one from a few of its records or from none, and read it on other pages.

A `RecordPattern` finds the records, `slots_of` aligns them with each other, `match_columns` recognises
the slots, and a `ValueRule` reads a value out of each.
"""

from collections.abc import Mapping
from typing import Any

from sitesift.errors import InputError
from sitesift.extract.extractor import Extractor
from sitesift.extract.records import storage
from sitesift.extract.records.discovery import find_records
from sitesift.extract.records.learning import learn_records, teach_records
from sitesift.extract.records.wrapper import ListModel, RecordsWrapper

__all__ = ["find_records", "from_json", "learn_records", "teach_records"]


def from_json(data: Mapping[str, Any]) -> Extractor:
    try:
        return RecordsWrapper(
            storage.from_json(ListModel, {key: data.get(key) for key in ("fields", "layouts")})
        )
    except (TypeError, ValueError, OverflowError) as error:
        raise InputError(f"the wrapper is damaged ({error}): learn it again") from error
