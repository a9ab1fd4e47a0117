"""What "main content only" leaves out."""

import turbohtml


def clutter(tree: turbohtml.Document) -> list[turbohtml.Element]:
    """The parts of a page around its main content."""
    landmarks = tree.select("nav, header, footer, aside")
    return [part for part in landmarks if part.tag == "nav" or not part.closest("main, article")]
