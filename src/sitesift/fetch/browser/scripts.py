"""Load the scripts that run in a page."""

from pathlib import Path

_FOLDER = Path(__file__).parent


def page_script(name: str) -> str:
    """A function for Playwright's `evaluate`: the `main` of `name`.js, with the helpers of dom.js."""
    helpers, source = ((_FOLDER / f"{each}.js").read_text("utf-8") for each in ("dom", name))
    return f"(...given) => {{\n{helpers}\n{source}\nreturn main(...given);\n}}"
