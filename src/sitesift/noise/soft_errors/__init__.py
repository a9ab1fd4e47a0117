"""Recognise soft errors: replies with a status of success that are not the page that was asked for."""

from collections.abc import Callable
from functools import cache

from sitesift.document import Document
from sitesift.noise.soft_errors.bodies import body_error
from sitesift.noise.soft_errors.pages import ErrorPageDetector
from sitesift.noise.soft_errors.wording import ErrorKind

OVERRULE = "If it is the real page, use --any-page"


def soft_error(
    document: Document,
    baseline: Callable[[], Document] | None,
    *,
    requested_url: str,
    browser: bool,
    changed: bool = False,
    shell_suffices: bool = False,
) -> str | None:
    """A one-line message if the document is a soft error.

    `baseline` is called only on suspicion, and is None at a first check. `changed` says that the content is
    known to differ from the baseline's, which is suspicion enough: an error may sit deep in the site's frame.
    """
    baseline = cache(baseline) if baseline else None
    kind, quoted = body_error(document, baseline), ""
    if kind in (None, ErrorKind.CUT_OFF) and document.format in ("html", "text"):
        sign = ErrorPageDetector(document, baseline, requested_url).detect(changed=changed)
        # An error page with sloppy markup looks cut off, and a page that was cut off early looks blank.
        if sign and (kind is None or sign.phrase):
            kind, quoted = sign.kind, sign.phrase and f' ("{sign.phrase}")'
    if kind is None or (kind is ErrorKind.APP_SHELL and shell_suffices):
        return None
    advice = kind.advice_in_browser if browser else kind.advice
    return f"the server sent {kind.description}{quoted}: {advice}. {OVERRULE}"
