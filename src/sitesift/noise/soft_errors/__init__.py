"""Tell a reply that is not the page asked for from a page that changed."""

from collections.abc import Callable
from functools import cache

from sitesift.document import Document
from sitesift.noise.soft_errors.bodies import is_cut_off, is_error_data, is_junk
from sitesift.noise.soft_errors.kinds import Trouble
from sitesift.noise.soft_errors.pages import SoftErrorDetector

# What the server sent, what to do about it, and what to do instead if the browser is in use already.
_MESSAGES = {
    Trouble.BOT_WALL: ("a bot wall", "try --impersonate or --browser", "check less often, or try --proxy"),
    Trouble.CONSENT_WALL: ("a consent wall", "accept it in a browser and pass its --cookies", ""),
    Trouble.LOGIN: ("a login page", "log in with a browser and pass its --cookies", ""),
    Trouble.REDIRECT: ("a page that only redirects", "watch the address that it leads to", ""),
    Trouble.APP_SHELL: ("a page that its scripts fill", "try --browser", "add a --step that waits for it"),
    Trouble.BLANK: ("an empty page", "check the address if this lasts", ""),
    Trouble.PLACEHOLDER: ("a parked or default page", "check that the site is still at this address", ""),
    Trouble.MAINTENANCE: ("a maintenance notice", "wait for the site to return", ""),
    Trouble.NOT_FOUND: ("a not-found page", "check the address", ""),
    Trouble.ERROR: ("an error page", "check the address if this lasts", ""),
    Trouble.CUT_OFF: ("only the first part of the page", "check the connection if this lasts", ""),
    Trouble.JUNK: ("binary data instead of a page", "check the address if this lasts", ""),
}


def soft_error(
    document: Document,
    baseline: Callable[[], Document] | None,
    *,
    requested_url: str,
    browser: bool,
    changed: bool = False,
    shell_suffices: bool = False,
) -> str | None:
    """One line if this is no real page.

    `baseline` is called only on suspicion, and is None at a first check. `changed` says that the content is
    known to differ from the baseline's, which is suspicion enough: an error may sit deep in the site's frame.
    """
    baseline = cache(baseline) if baseline else None
    trouble, phrase = _trouble_with_the_body(document, baseline), ""
    if trouble in (None, Trouble.CUT_OFF) and document.format in ("html", "text"):
        sign = SoftErrorDetector(document, baseline, requested_url).sign(changed=changed)
        # Many a stand-in is sloppy markup, and the start of many a page looks blank.
        if sign and (trouble is None or sign.phrase):
            trouble, phrase = sign.trouble, sign.phrase
    if trouble is None or (trouble is Trouble.APP_SHELL and shell_suffices):
        return None
    what, advice, advice_in_browser = _MESSAGES[trouble]
    quoted = f' ("{phrase}")' if phrase else ""
    return f"the server sent {what}{quoted}: {(browser and advice_in_browser) or advice}"


def _trouble_with_the_body(document: Document, baseline: Callable[[], Document] | None) -> Trouble | None:
    if not document.page.body or document.page.body.isspace():
        return Trouble.BLANK
    if is_cut_off(document, baseline):
        return Trouble.CUT_OFF
    if is_junk(document, baseline):
        return Trouble.JUNK
    return Trouble.ERROR if is_error_data(document, baseline) else None
