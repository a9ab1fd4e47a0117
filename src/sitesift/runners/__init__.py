"""The schedulers: a loop in one process, or workers on a queue."""

from importlib.util import find_spec

from sitesift.errors import InputError
from sitesift.store.database import database_url


def require_postgres(location: str) -> None:
    """Raise unless workers can run on that database. Call it before importing `worker`."""
    if database_url(location).get_backend_name() != "postgresql":
        raise InputError(
            "workers need PostgreSQL: set SITESIFT_DB to a postgresql:// URL ('sitesift copy-db' moves your "
            "watches there), or run 'sitesift serve', which checks by itself"
        )
    if not all(map(find_spec, ("procrastinate", "psycopg"))):
        raise InputError("workers need an optional package: pip install 'sitesift[postgres]'")
