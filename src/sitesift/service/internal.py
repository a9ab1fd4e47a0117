"""Access to a service's store, for the runners and the demo alone."""

from sitesift.service import Service
from sitesift.store import Store


def store_of(service: Service) -> Store:
    return service._store
