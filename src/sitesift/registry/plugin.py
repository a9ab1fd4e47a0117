"""One installed plug-in. Whatever its code does wrong becomes one line that names it."""

import inspect
import logging
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import Future, wait
from contextlib import contextmanager
from contextvars import copy_context
from importlib.metadata import EntryPoint
from threading import Thread
from typing import Any, TypeVar

from sitesift.errors import InputError, SitesiftError
from sitesift.registry.arguments import fitted, parameters_of

T = TypeVar("T")

log = logging.getLogger(__name__)

_MAX_REASON_LENGTH = 300


class Plugin:
    """The methods that take `scrub` pass an error's text through it, to take the secrets out."""

    def __init__(self, kind: str, entry: EntryPoint, distribution: str, method: str) -> None:
        self.kind, self.name, self.distribution = kind, entry.name.lower(), distribution
        self._entry, self._method = entry, method
        self._loaded: tuple[type, dict[str, inspect.Parameter]] | None = None

    def __str__(self) -> str:
        return f"the {self.kind} {self.name!r} of {self.distribution}"

    def load(self) -> tuple[type, dict[str, inspect.Parameter]]:
        """Its class, and that one's parameters. InputError if it cannot be imported, or is of no use."""
        if self._loaded is None:
            with self.blamed(InputError, verb="cannot be loaded"):
                found = self._entry.load()
                method = getattr(found, self._method, None)
                if not (isinstance(found, type) and callable(method)):
                    raise ValueError(f"{self._entry.value} is no class with a method {self._method}()")
                if inspect.iscoroutinefunction(method) or inspect.isasyncgenfunction(method):
                    raise ValueError(f"its {self._method}() must not be async")
                self._loaded = found, parameters_of(found)
        return self._loaded

    def create(
        self,
        argument: str | None = None,
        options: Mapping[str, str] | None = None,
        scrub: Callable[[str], str] = str,
    ) -> Any:
        """An instance. InputError if there can be none with this argument or these options."""
        constructor, parameters = self.load()
        try:
            positional, named = fitted(parameters, argument, options or {})
        except InputError as error:
            raise InputError(f"{self} {error}") from None
        with self.blamed(InputError, scrub, "cannot be set up"):
            return constructor(*positional, **named)

    def check_web_safe(self) -> None:
        """InputError unless its author vouches that it can be given to people who are not the owner."""
        if getattr(self.load()[0], "web_safe", False) is not True:
            raise InputError(f"{self} is for the owner alone, so use the command line or Python")

    @contextmanager
    def blamed(
        self, failure: type[SitesiftError], scrub: Callable[[str], str] = str, verb: str = "failed"
    ) -> Iterator[None]:
        """Turn whatever the block raises into a `failure` of this plug-in."""
        try:
            yield
        except KeyboardInterrupt:
            raise
        except BaseException as error:
            log.debug("%s %s", self, verb, exc_info=error)
            raise failure(f"{self} {verb}: {_reason(error, scrub)}") from None

    def start(self, work: Callable[[], T]) -> Future[T]:
        """Run `work` in a thread of its own, which holds up neither a pool nor the exit if it hangs."""
        future: Future[T] = Future()
        future.set_running_or_notify_cancel()

        def run() -> None:
            try:
                future.set_result(work())
            except BaseException as error:  # noqa: BLE001  The future hands it on.
                future.set_exception(error)

        Thread(target=copy_context().run, args=[run], name=f"sitesift-{self.name}", daemon=True).start()
        return future

    def run(
        self,
        work: Callable[[], T],
        seconds: float,
        failure: type[SitesiftError],
        scrub: Callable[[str], str] = str,
    ) -> T:
        """The result of `work`, or a `failure` if it raises or takes longer than this."""
        if not wait([future := self.start(work)], seconds).done:
            raise failure(f"{self} took over {seconds:g} s")
        with self.blamed(failure, scrub):
            return future.result()


def check_done(result: object) -> None:
    """Raise if what a method returned, which should be None, shows that its work was not done."""
    if result is False or inspect.isgenerator(result) or inspect.isawaitable(result):
        raise ValueError(f"it returned {type(result).__name__}, where it must do its work or raise")


def _reason(error: BaseException, scrub: Callable[[str], str]) -> str:
    text = "".join(filter(str.isprintable, " ".join(scrub(str(error)).split())))[:_MAX_REASON_LENGTH]
    is_for_users = text and (type(error) is ValueError or isinstance(error, SitesiftError))
    return text if is_for_users else ": ".join(filter(None, (type(error).__name__, text)))
