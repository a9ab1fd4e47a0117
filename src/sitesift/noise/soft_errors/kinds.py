"""The kinds of soft error, and the evidence for one."""

from enum import Enum
from typing import NamedTuple


class ErrorKind(Enum):
    """What a server sent in place of the page, and what the user can do about it."""

    BOT_WALL = "a bot wall", "try --impersonate or --browser", "check less often, or try --proxy"
    CONSENT_WALL = "a consent wall", "accept it in a browser and pass its --cookies"
    LOGIN = "a login page", "log in with a browser and pass its --cookies"
    REDIRECT = "a page that only redirects", "watch the address that it leads to"
    APP_SHELL = "a page that its scripts fill", "try --browser", "add a --step that waits for it"
    PLACEHOLDER = "a parked or default page", "check that the site is still at this address"
    MAINTENANCE = "a maintenance notice", "wait for the site to return"
    NOT_FOUND = "a not-found page", "check the address"
    ERROR = "an error page", "check the address if this lasts"
    BLANK = "an empty page", "check the address if this lasts"
    CUT_OFF = "only the first part of the page", "check the connection if this lasts"
    BINARY = "binary data instead of a page", "check the address if this lasts"

    def __init__(self, description: str, advice: str, advice_in_browser: str = "") -> None:
        self.description = description
        self.advice = advice
        self.advice_in_browser = advice_in_browser or advice


class Sign(NamedTuple):
    """Evidence that a page is a soft error."""

    kind: ErrorKind
    phrase: str = ""  # From the lexicon, never from the page, so it is safe to show.
    certain: bool = False  # It counts on a page of any length.
