"""Load the scripts that run in a page."""

from pathlib import Path

_FOLDER = Path(__file__).parent


def page_script(*names: str) -> str:
    """A function for Playwright's `evaluate`: the `main` of these .js files, with the helpers of dom.js."""
    source = "\n".join((_FOLDER / f"{name}.js").read_text("utf-8") for name in ("dom", *names))
    return f"(...given) => {{\n{source}\nreturn main(...given);\n}}"
