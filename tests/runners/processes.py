"""Real worker processes, and what tests of any runner need."""

import os
import subprocess
import sys
import time
from datetime import timedelta

from sitesift.model.options import WatchOptions
from sitesift.model.times import now
from sitesift.service.internal import store_of

TIMEOUT = 120  # Seconds. Only a test that fails waits so long.


def wait_until(condition, seconds=TIMEOUT):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.1)
    return value


def watch(service, urls, **options):
    """Add watches that are due now, and return their ids."""
    return [added.watch.id for added in service.watches.add(urls, WatchOptions.from_json(options))]


def make_due(service, ids, ago=timedelta()):
    store_of(service).watches.reschedule(dict.fromkeys(ids, now() - ago))


def checked(service, ids):
    return all(found.checked_at for found in service.watches.get_many(ids))


def nothing_due(service):
    return not store_of(service).backlog.oldest(now(), 1)


class Worker:
    def __init__(self, database, log, settings, program):
        environment = os.environ | {
            f"SITESIFT_{name.upper()}": str(value) for name, value in settings.items()
        }
        self._log = log
        with log.open("wb") as output:
            self.process = subprocess.Popen(
                [sys.executable, *program, "worker"],
                env=environment | {"SITESIFT_DB": database},
                stdout=output,
                stderr=output,
            )

    @property
    def output(self):
        return self._log.read_text()

    @property
    def has_led(self):
        return "scheduling for all workers" in self.output

    def has_started(self):
        assert self.process.poll() is None, self.output
        return "working for" in self.output

    def stop(self):
        """Send SIGTERM, and return the exit status."""
        self.process.terminate()
        return self.process.wait(TIMEOUT)


class WorkerPool:
    """As a context manager it leaves no worker running, and shows what each said if the test fails."""

    def __init__(self, database, folder):
        self._database = database
        self._folder = folder
        self.workers = []

    def start(self, count=1, program=("-m", "sitesift"), **settings):
        for _ in range(count):
            self.workers.append(
                Worker(self._database, self._folder / f"{len(self.workers)}.log", settings, program)
            )
        wait_until(lambda: all(worker.has_started() for worker in self.workers[-count:]))
        return self.workers[-count:]

    def leader(self):
        return wait_until(
            lambda: next((one for one in self.workers if one.has_led and one.process.poll() is None), None)
        )

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for worker in self.workers:
            worker.process.kill()
            worker.process.wait()
            print(worker.output[-3000:])
