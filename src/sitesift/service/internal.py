"""Access to a service's store, for the runners, the importers and the demo. Front ends may not import it."""

from sitesift.service import Service
from sitesift.store import Store


def store_of(service: Service) -> Store:
    return service._store
