"""The limits of an import. All of a file's history is in memory at once."""

from sitesift.errors import InputError

MAX_FILE_BYTES = 500_000_000
MAX_TEXT_BYTES = 50_000_000  # Of a text file, or of one member of an archive.
MAX_UNPACKED_BYTES = 1_000_000_000
MAX_MEMBERS = 200_000
MAX_VERSIONS = 200_000
MAX_WATCHES = 50_000
MAX_CELLS = 5_000_000
MAX_DEPTH = 50
MAX_ALIASED_CHARACTERS = 10_000_000


def check_limit(amount: int, limit: int, what: str) -> None:
    if amount > limit:
        raise InputError(f"it has over {limit:,} {what}, which is the limit: import it in parts")
