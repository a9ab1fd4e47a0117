"""Keep the top of a page, such as the newest entries of a change log."""

from collections.abc import Sequence

from sitesift.plugins import FilterPlugin, TextBlock


class FirstBlocks(FilterPlugin):
    def __init__(self, count: int) -> None:
        if count < 1:
            raise ValueError("keep at least one block, as in first:5")
        self.count = count

    def apply(self, blocks: Sequence[TextBlock]) -> Sequence[TextBlock]:
        return blocks[: self.count]
