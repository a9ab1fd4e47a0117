import pytest

from sitesift.importers import import_files
from sitesift.service import Service


class Database:
    """A database to import into."""

    def __init__(self, service):
        self.service = service

    def import_files(self, *contents, name="file", web=False, **how):
        files = {
            "again-" * at + name: data.encode() if isinstance(data, str) else data
            for at, data in enumerate(contents)
        }
        self.report = import_files(self.service.for_the_web() if web else self.service, files, **how)
        return self.report

    def options(self, *contents, **how):
        """Those of the one watch that the files bring."""
        self.import_files(*contents, **how)
        return self.watch.options

    def check(self):
        [result] = self.service.check(self.service.to_check(everything=True))
        return result

    @property
    def watches(self):
        return self.service.watches.search()

    @property
    def watch(self):
        [watch] = self.watches
        return watch

    @property
    def noted(self):
        return [note.setting for item in self.report.watches for note in item.notes]

    @property
    def events(self):
        return self.service.events.search(watch_id=self.watch.id)[::-1]


@pytest.fixture
def db():
    with Service.open() as service:
        yield Database(service)


@pytest.fixture
def other_db(tmp_path):
    with Service.open(tmp_path / "elsewhere.db") as service:
        yield Database(service)
