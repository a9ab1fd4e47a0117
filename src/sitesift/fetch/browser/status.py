"""Say whether a browser can be started."""

from sitesift.blocking import wait_for
from sitesift.fetch.failures import needing_extra
from sitesift.settings import Settings


def browser_version(settings: Settings) -> str:
    """Start the browser and stop it again. FetchError says what is missing."""
    with needing_extra("--browser", "browser"):
        from sitesift.fetch.browser.chromium import Chromium

    async def ask() -> str:
        chromium = Chromium(settings.chromium)
        try:
            return f"Chromium {(await chromium.running()).version}"
        finally:
            await chromium.close()

    return wait_for(ask())
