"""Look at the app as on a phone."""

import pytest

expect = pytest.importorskip("playwright.sync_api").expect
expect.set_options(timeout=15_000)

PHONE = {"width": 390, "height": 664}
_IS_ON_TOP = """element => {
    const { left, right, top, bottom } = element.getBoundingClientRect();
    const isOurs = (y) => element.contains(document.elementFromPoint((left + right) / 2, y));
    return isOurs(top + 2) && isOurs(bottom - 2);
}"""


def is_in_view(locator):
    """Whether all of it comes on the screen, with nothing over it."""
    locator.page.wait_for_load_state()
    expect(locator).to_be_in_viewport(ratio=0.99)
    return locator.evaluate(_IS_ON_TOP)
