"""The store behind a service, for the layers between it and the front ends: runners, importers, the demo."""

from sitesift.service import Service
from sitesift.store import Store


def store_of(service: Service) -> Store:
    return service._store
