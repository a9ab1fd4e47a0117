"""Every error that sitesift raises on purpose. A message is one line: the cause, and what to do."""


class SitesiftError(Exception):
    """The root of all errors below."""


class InputError(SitesiftError, ValueError):
    """An argument, a setting or a file cannot be used as given."""


class NotFoundError(SitesiftError, LookupError):
    """No such watch, version or event."""


class PageError(SitesiftError):
    """A page cannot be read: it is past a limit, or it is not the page that was asked for."""


class MismatchError(PageError):
    """A page is of another template than the wrapper's."""


class FetchError(SitesiftError):
    """A request brought back no usable page."""

    def __init__(self, message: str, *, status: int | None = None, retry_after: float | None = None) -> None:
        super().__init__(message)
        self.status = status
        self.retry_after = retry_after  # Seconds that the server asked us to stay away.
        self.cookies: str | None = None  # The jar afterwards, as in `FetchResult`.

    @property
    def gone(self) -> bool:
        return self.status in (404, 410)


class DeliveryError(SitesiftError):
    """A notification did not reach its target."""


class LanguageModelError(SitesiftError):
    """A language model gave no answer that can be used, or could not be asked."""


class StoreError(SitesiftError):
    """The database cannot be opened, read or written."""


def missing_extra(feature: str, extra: str) -> str:
    """The message for a feature whose optional package is not installed."""
    return f"{feature} needs an optional package: pip install 'sitesift[{extra}]'"
