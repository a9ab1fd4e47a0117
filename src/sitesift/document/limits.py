"""Refuse pages far past anything real."""

from sitesift.errors import PageError
from sitesift.model.pages import MAX_PAGE_BYTES, Page
from sitesift.model.urls import without_credentials

MAX_DATA_DEPTH = 200  # Of JSON and XML.
# Browsers set whatever lies deeper than 512 levels side by side. A page that forgets to close a tag in
# each of its rows gets there, so only a great many such elements are refused.
HTML_DEPTH = 512
MAX_TOO_DEEP_ELEMENTS = 5_000
MAX_SCRIPT_DATA = 10_000  # Objects and arrays in the scripts of one page. Most pages have under 100.
MAX_SCRIPT_TOKENS = 500_000  # Of a page's JavaScript, searched for data: about a second's work.


def refusal(page: Page, cause: str) -> PageError:
    return PageError(f"{without_credentials(page.address) or 'the page'} {cause}")


def too_deep(page: Page, levels: int) -> PageError:
    return refusal(page, f"is nested more than {levels} levels deep, which is the limit")


def check_size(page: Page) -> None:
    if len(page.body) > MAX_PAGE_BYTES:
        raise refusal(page, f"is larger than the limit of {MAX_PAGE_BYTES // 1_000_000} MB")
